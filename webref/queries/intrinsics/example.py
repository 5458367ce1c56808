"""An intrinsic's example, chosen among the modules that compiled."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from webref.model.intrinsics.compiled import Compilation, Compiled
from webref.model.intrinsics.intrinsic import Intrinsic
from webref.queries.compiled.code import command, processor_words

_TYPE = re.compile(r"(?:\([^()]*\)|[^, ]| (?=\S)(?<!, ))+")  # of those in an instance's label


class ExampleUse(Struct):
    processors: list[str]  # for which it compiled
    command: str


def with_working_example(
    fact: Intrinsic, compiled: Sequence[Compiled]
) -> tuple[Intrinsic, ExampleUse | None]:
    """The catalog's instance stays where it compiles. Otherwise the first that does takes its place."""
    by_source: dict[str, list[Compilation]] = defaultdict(list)
    for each in (each for found in compiled for each in found.compilations if each.error is None):
        by_source[each.source].append(each)
    if not by_source:
        return fact, None
    source = min(by_source, key=lambda source: source.partition("\n")[0] != fact.declaration)
    uses = by_source[source]
    types = _TYPE.findall(uses[0].instance)
    parameters = tuple(
        replace(each, instance=text) for each, text in zip(fact.type_parameters, types, strict=False)
    )
    fact = replace(fact, declaration=source.partition("\n")[0], example=source, type_parameters=parameters)
    return fact, ExampleUse(list(map(processor_words, uses)), command(uses[-1]))
