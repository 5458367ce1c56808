"""Clang's requirements on features, such as `sve2|sme` or `avx512vl,avx512bw`."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from webref.model.intrinsics import FEATURE_NAME
from webref.model.processors import Condition

_TOKEN = re.compile(rf"{FEATURE_NAME.pattern}|[,|()]")


@lru_cache(maxsize=4096)
def parse_requirement(text: str) -> Condition:
    """As in Clang, a comma is "and", and binds more tightly than a bar. An empty text always holds."""
    return _alternatives(_TOKEN.findall(text)[::-1])


def all_of(requirements: Iterable[str]) -> str:
    """One requirement that asks for all of these, with nothing said twice."""
    conditions = map(parse_requirement, requirements)
    parts = (
        part for whole in conditions for part in (whole.parts if whole.operator == "all_of" else [whole])
    )
    return written(_joined("all_of", list(dict.fromkeys(parts))))


def to_add(condition: Condition, held: Collection[str], barred: Collection[str] = ()) -> list[str] | None:
    """Features that make it hold, by its first possible alternatives. None where that takes a barred one."""
    if condition.holds(held):
        return []
    if condition.operator == "feature":
        return None if condition.feature in barred else [condition.feature]
    if condition.operator == "any_of":
        return next(filter(None, (to_add(part, held, barred) for part in condition.parts)), None)
    added: list[str] = []
    for part in condition.parts:
        if (more := to_add(part, {*held, *added}, barred)) is None:
            return None
        added += more
    return added


def _alternatives(tokens: list[str]) -> Condition:
    """Takes tokens from the list's end, up to a closing bracket."""
    groups: list[list[Condition]] = [[]]
    while tokens and (token := tokens.pop()) != ")":
        if token == "|":
            groups.append([])
        elif token != ",":
            groups[-1].append(_alternatives(tokens) if token == "(" else Condition("feature", feature=token))
    return _joined("any_of", [_joined("all_of", group) for group in groups])


def _joined(operator: str, parts: list[Condition]) -> Condition:
    if len(parts) == 1:
        return parts[0]
    return Condition("any_of" if operator == "any_of" else "all_of", tuple(parts))


def written(condition: Condition) -> str:
    if condition.operator == "feature":
        return condition.feature
    if condition.operator == "any_of":
        return "|".join(map(written, condition.parts))
    return ",".join(f"({written(part)})" if part.parts else written(part) for part in condition.parts)
