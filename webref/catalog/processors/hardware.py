"""What each processor is sold as, and its vendor's documents."""

from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.processors.availability import Availability
from webref.catalog.targets.known import target_hooks
from webref.model.descriptions.passages import Hardware
from webref.model.facts import Notice


def derive(context: Context) -> Iterator[Hardware | Notice]:
    yield from context.shared(_described)


def hardware(context: Context) -> dict[str, Hardware]:
    return {each.name: each for each in context.shared(_described) if isinstance(each, Hardware)}


def _described(context: Context) -> list[Hardware | Notice]:
    return list(context.shared(target_hooks).hardware(context, context.shared(Availability).processors))
