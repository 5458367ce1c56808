"""Estimates how much memory a value holds, in a few milliseconds however large it is."""

import gc
import sys
from functools import partial
from math import gcd
from types import FunctionType, ModuleType

from msgspec import Struct
from msgspec.structs import astuple

_SAMPLE = 24


def weigh(value: object, shared: tuple[type, ...] = ()) -> int:
    """In bytes, with all that the value refers to, except code, partials and the `shared` types."""
    if isinstance(value, str):
        return sys.getsizeof(value)
    skipped = (type, ModuleType, FunctionType, partial, *shared)
    seen: set[int] = set()
    total, waiting = 0, [(value, 1)]
    while waiting:
        found, copies = waiting.pop()
        if id(found) in seen or isinstance(found, skipped):
            continue
        seen.add(id(found))
        total += sys.getsizeof(found) * copies
        # A large container is judged by a sample. Its first parts are weighed before that, and count once,
        # so that what all the parts share is not multiplied.
        for parts in _parts(found):
            step = max(len(parts) // _SAMPLE - 1, 1)
            while gcd(step, 6) > 1:  # a memo's keys and values alternate, and a step must meet both
                step += 1
            waiting += [(part, copies * step) for part in parts[_SAMPLE::step]]
            waiting += [(part, copies) for part in parts[:_SAMPLE]]
    return total


def _parts(value: object) -> tuple[list[object], ...]:
    """The collector knows neither a dict's text keys nor the fields of a struct that it does not track."""
    if isinstance(value, dict):
        return list(value), list(value.values())
    return (list(astuple(value)) if isinstance(value, Struct) else gc.get_referents(value),)
