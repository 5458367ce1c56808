"""What each processor is sold as, and its vendor's documents."""

from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.processors.availability import Availability
from webref.catalog.targets.known import target_hooks
from webref.model.descriptions.passages import Hardware


def derive(context: Context) -> Iterator[Hardware]:
    yield from context.shared(hardware).values()


def hardware(context: Context) -> dict[str, Hardware]:
    generations = {name: each.family for name, each in context.shared(Availability).processors.items()}
    return {each.name: each for each in context.shared(target_hooks).hardware(context, generations)}
