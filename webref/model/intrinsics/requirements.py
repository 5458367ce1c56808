"""Clang's requirements on features, such as `sve2|sme` or `avx512vl,avx512bw`."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from webref.model.intrinsics.intrinsic import FEATURE_NAME
from webref.model.processors import Condition, all_of, any_of

_TOKEN = re.compile(rf"{FEATURE_NAME.pattern}|[,|()]")


@lru_cache(maxsize=4096)
def parse_requirement(text: str) -> Condition:
    """As in Clang, a comma is "and", and binds more tightly than a bar. An empty text always holds."""
    return _alternatives(_TOKEN.findall(text)[::-1])


def together(requirements: Iterable[str]) -> str:
    """One requirement that asks for all of these, with nothing said twice."""
    return written(all_of(map(parse_requirement, requirements)))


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


def unmet_in_words(condition: Condition, held: Collection[str]) -> str:
    """Empty where it holds."""
    parts = list(condition.unmet(held))
    return " and ".join(f"({part})" if part.parts and parts[1:] else str(part) for part in parts)


def _alternatives(tokens: list[str]) -> Condition:
    """Takes tokens from the list's end, up to a closing bracket."""
    groups: list[list[Condition]] = [[]]
    while tokens and (token := tokens.pop()) != ")":
        if token == "|":
            groups.append([])
        elif token != ",":
            groups[-1].append(_alternatives(tokens) if token == "(" else Condition("feature", feature=token))
    return any_of(map(all_of, groups))


def written(condition: Condition) -> str:
    if condition.operator == "feature":
        return condition.feature
    if condition.operator == "any_of":
        return "|".join(map(written, condition.parts))
    return ",".join(f"({written(part)})" if part.parts else written(part) for part in condition.parts)
