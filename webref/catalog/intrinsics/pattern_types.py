"""The types with which each intrinsic's patterns match it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.instructions.patterns import read_patterns
from webref.catalog.intrinsics.names import ir_names
from webref.model.intrinsics.compiled import PatternTypes, TypedPattern

_VALUE_TYPE = re.compile(r"(?<![$\w])(?:(?:nx)?v\d+)?(?:i|f|bf)\d+\b")


def derive(context: Context) -> Iterator[PatternTypes]:
    names = context.shared(ir_names)
    found: dict[str, dict[tuple[str, ...], dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for pattern in context.shared(read_patterns):
        field = pattern.record.field("PatternToMatch") or pattern.record.field("Pattern")
        for match in pattern.matches:
            if field and match.is_whole and match.operation in names:
                types = tuple(dict.fromkeys(_VALUE_TYPE.findall(field.value)))
                found[names[match.operation]][types][pattern.instructions[0]] = None
    for name, by_types in found.items():
        patterns = tuple(TypedPattern(types, tuple(records)) for types, records in by_types.items())
        yield PatternTypes(unit=context.unit.name, name=name, patterns=patterns)
