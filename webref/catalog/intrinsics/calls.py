"""Real calls of intrinsics in llvm/test/CodeGen. Only the indexed targets' folders are read, as bytes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from webref.catalog.context import Context
from webref.catalog.intrinsics.names import ir_names
from webref.model.facts import Notice
from webref.model.intrinsics.intrinsic import Quote, TestCalls, without_suffix
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.text.lines import decode_text

_FOLDER = "llvm/test/CodeGen"
_CALLEE = re.compile(rb"@(llvm\.[\w.]+)\(")
_BEFORE_CALLEE = re.compile(rb"[^;]*\bcall\b[^;@]*")
_MOST_CALLS = 3
_MOST_TESTS = 12
_LONGEST_CALL = 600

# A file's first call of each instance, by the instance's full name.
_Calls = dict[str, Quote]


def read_test_calls(context: Context) -> dict[str, TestCalls]:
    """Use it through `context.shared`."""
    names = frozenset(context.shared(ir_names).values())
    intrinsic_of = cache(lambda called: without_suffix(called, names))
    found: dict[str, dict[str, _Calls]] = defaultdict(lambda: defaultdict(dict))
    for path in _test_files(context):
        for called, call in _first_calls(path, context.tree.read(path) or b"").items():
            if name := intrinsic_of(called):
                found[name][path][called] = call
    return {name: _summary(name, by_file) for name, by_file in found.items()}


def derive(context: Context) -> Iterator[TestCalls | Notice]:
    if context.unit.name == INTRINSICS:
        calls = context.shared(read_test_calls)
        yield from calls.values()
        if not calls and any(b"@llvm." in (context.tree.read(path) or b"") for path in _test_files(context)):
            yield Notice(INTRINSICS, f"Intrinsics quote no tests: webref finds no call of one in {_FOLDER}.")


def _test_files(context: Context) -> list[str]:
    """Sparc's folder is in capitals."""
    targets = dict.fromkeys(unit.target for unit in context.units if unit.target)
    walked = (
        context.tree.walk(f"{_FOLDER}/{name}") or context.tree.walk(f"{_FOLDER}/{name.upper()}")
        for name in (*targets, "Generic")
    )
    return [path for paths in walked for path in paths if path.endswith(".ll")]


def _first_calls(path: str, data: bytes) -> _Calls:
    calls: dict[bytes, Quote] = {}
    line, counted = 1, 0
    for callee in _CALLEE.finditer(data):
        if callee[1] in calls:
            continue
        start = data.rfind(b"\n", 0, callee.start()) + 1
        if _BEFORE_CALLEE.fullmatch(data, start, callee.start()):
            line, counted = line + data.count(b"\n", counted, start), start
            text = decode_text(data[start : start + _LONGEST_CALL + 1].partition(b"\n")[0])
            calls[callee[1]] = Quote(text.strip() if len(text) <= _LONGEST_CALL else "", Place(path, line))
    return {called.decode(): call for called, call in calls.items()}


def _summary(name: str, by_file: dict[str, _Calls]) -> TestCalls:
    """A test that is named after the intrinsic comes first."""
    words = set(name.replace("_", ".").split(".")[1:])

    def rank(path: str) -> tuple[int, int, int]:
        own = set(re.split(r"[._-]", path.rpartition("/")[2].removesuffix(".ll")))
        return -len(words & own), len(own - words - {"llvm"}), len(path)

    paths = sorted(by_file, key=rank)
    whole: _Calls = {}
    for path in paths[:_MOST_TESTS]:
        for called, call in by_file[path].items():
            if call.text.count("(") == call.text.count(")") > 0:
                whole.setdefault(called, call)
    return TestCalls(
        unit=INTRINSICS,
        name=name,
        calls=tuple(whole.values())[:_MOST_CALLS],
        tests=tuple(next(iter(by_file[path].values())).place for path in paths[:_MOST_TESTS]),
        test_count=len(paths),
    )
