"""Options, against llc's help and the defaults that it prints."""

import re
from collections.abc import Iterator

from webref.model.codegen.options import OptionFact
from webref.model.source.corpus import INTRINSICS
from webref.store.snapshot import Snapshot
from webref.text.lines import decode_text
from webref.verify.bench import Bench
from webref.verify.result import Result

_HELP = re.compile(r"^  --?([\w.-]+)\S*(?: <\S+>)? +- (.*)", re.MULTILINE)
_DEFAULT = re.compile(r"^ +--?(\S+) += .*\(default: ([^*\n]+)\)$", re.MULTILINE)
# Far cruder than the catalog's reading: a string that follows cl::opt within the statement, as grep finds it.
_DEFINITION = re.compile(
    r'^(?!\s*//).*?(?P<start>cl::(?:opt|list|bits|alias)\b)[^;"]*"(?P<name>[^"]+)"', re.M
)
_TRUTHS = {"true": "1", "false": "0"}
_SHARE = 0.95  # llc is seldom built from exactly the indexed source


def run(bench: Bench) -> Iterator[Result]:
    snapshot = bench.snapshot
    if all(unit.name != INTRINSICS for unit in snapshot.manifest.units):
        return
    lines, descriptions, defaults = results = [
        Result(f"options' {what}", "", "llc", _SHARE) for what in ("lines", "descriptions", "defaults")
    ]
    facts = {fact.name: fact for fact in snapshot.facts.all(OptionFact)}
    defined = _defined(snapshot)
    if not facts or not defined:
        reason = "index it again to add its options" if defined else "its source defines no option"
        yield Result("options", "", "llc", not_run=reason, applies=bool(defined))
        return
    listed = dict(_HELP.findall(bench.run("llc", ["--help-hidden"]).stdout))
    values = dict(_DEFAULT.findall(bench.run("llc", ["-print-all-options", "-filetype=null"]).stdout))
    for name in sorted(listed.keys() & defined):
        fact = facts.get(name)
        found = fact is not None and (fact.place.path, fact.place.line) in defined[name]
        lines.expect(found, f"-{name}: webref has {fact and fact.place}, grep {defined[name]}")
        if fact:
            descriptions.compare(
                f"-{name}", fact.description.partition("\n")[0].strip(), listed[name].strip()
            )
        if fact and fact.default is not None and name in values:
            defaults.compare(f"-{name}", _number(fact.default), _number(values[name]))
    yield from (result for result in results if result.checked or result is lines)


def _defined(snapshot: Snapshot) -> dict[str, list[tuple[str, int]]]:
    found: dict[str, list[tuple[str, int]]] = {}
    for path in (path for folder in ("llvm/lib", "llvm/include") for path in snapshot.files.walk(folder)):
        data = (snapshot.files.read(path) or b"") if path.endswith((".cpp", ".h")) else b""
        text = decode_text(data) if b"cl::desc" in data or b"cl::init" in data else ""
        for match in _DEFINITION.finditer(text):
            found.setdefault(match["name"], []).append((path, text.count("\n", 0, match.start("start")) + 1))
    return found


def _number(text: str) -> float | str:
    try:
        return float(_TRUTHS.get(text, text))
    except ValueError:
        return text
