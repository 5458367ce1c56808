"""The entry that the word under the cursor stands for."""

import re
from collections.abc import Iterator

from webref.model.errors import NotFoundError
from webref.model.facts import Entry
from webref.queries.editing.cursor import Cursor
from webref.queries.explain.given import code_units
from webref.queries.explain.instructions import mnemonics
from webref.queries.intrinsics.page import find_intrinsic
from webref.queries.registers.register import registers_called
from webref.queries.registers.table import register_table
from webref.store.snapshot import Snapshot

_BEFORE_PROCESSOR = re.compile(r"(?:cpu|arch|target|machine|isa)\W+[\w.-]*\Z")
_GPU = re.compile(r"(?:\b|(?<=_))(?:gfx\d[\da-f]*(?:(?:-\d)?-generic)?|sm_\d+[af]?)(?![a-z\d])")
_BEFORE_FEATURE = re.compile(r"(?:mattr|target-features?|target *\()\W+[\w.,+-]*\Z")
_AFTER_IR_INSTRUCTION = re.compile(
    r" +(?:void|i\d+|ptr|b?float|half|double|label|n[su]w|fast|<\d+|<vscale)\b"
)
_BEFORE_IR_INSTRUCTION = re.compile(r"(?:\s*|.*= )(?:(?:must|no)?tail )?")


def subject_at(snapshot: Snapshot, cursor: Cursor) -> Entry | None:
    return next(_candidates(snapshot, cursor), None) if cursor.word else None


def _candidates(snapshot: Snapshot, cursor: Cursor) -> Iterator[Entry]:
    """The likeliest first. A word counts only where it stands as such a thing would."""
    word, zone = cursor.word, cursor.zone
    yield from _processors(snapshot, cursor)
    if _BEFORE_FEATURE.search(cursor.before):
        yield from _named(snapshot, cursor, cursor.hyphenated, "feature")
    if word.lstrip("@").startswith("llvm."):
        yield from _intrinsic(snapshot, word)
    if zone in ("c", "opencl") and (word.startswith("_") or cursor.after.lstrip().startswith("(")):
        yield from _functions(snapshot, cursor)
    if zone == "check" and _AFTER_IR_INSTRUCTION.match(cursor.after):  # `call` and `ret` are mnemonics too
        yield from _named(snapshot, cursor, word, "ir")
    if cursor.is_at_mnemonic:
        yield from _opcodes(snapshot, cursor)
    if zone in ("mir", "check") and word[0].isupper():
        yield from _named(snapshot, cursor, word, "node") if word.startswith("G_") else ()
        yield from _named(snapshot, cursor, word, "record")
    if zone in ("mir", "check") and re.search(r"(?:[\d\]]:|class: +)\Z", cursor.before):
        yield from _named(snapshot, cursor, word, "register-class", any_case=True)
    if zone in ("ir", "mir", "check") and _BEFORE_IR_INSTRUCTION.fullmatch(cursor.before):
        yield from _named(snapshot, cursor, word, "ir") if not cursor.after.startswith(":") else ()
    if (zone in ("assembly", "check") and not cursor.is_at_mnemonic) or (zone == "mir" and word[0] == "$"):
        for unit in cursor.machines.units:
            yield from registers_called(snapshot, word, unit) or _arranged(snapshot, word, unit)
    if zone in ("assembly", "ir", "mir", "check"):
        yield from _terms(snapshot, cursor)


def _named(
    snapshot: Snapshot, cursor: Cursor, name: str, kind: str, *, any_case: bool = False
) -> Iterator[Entry]:
    """Never another target's than the file's."""
    found = [e for e in snapshot.entries.named(name) if e.kind == kind and (any_case or e.name == name)]
    machines, units = cursor.machines, code_units(snapshot)
    allowed = machines.units if machines.units or machines.targets else units
    return (entry for entry in found if entry.unit in allowed or entry.unit not in units)


def _processors(snapshot: Snapshot, cursor: Cursor) -> Iterator[Entry]:
    names = (
        _GPU.findall(cursor.hyphenated) if cursor.zone not in ("c", "opencl") or "__" in cursor.word else []
    )
    if _BEFORE_PROCESSOR.search(cursor.before):
        names.append(cursor.hyphenated)
    for name in names:
        yield from _named(snapshot, cursor, name, "processor")


def _intrinsic(snapshot: Snapshot, word: str) -> Iterator[Entry]:
    try:
        found = find_intrinsic(snapshot, word)
    except NotFoundError:
        return
    yield Entry(kind="intrinsic", unit=found.unit, name=found.name)


def _functions(snapshot: Snapshot, cursor: Cursor) -> Iterator[Entry]:
    kinds = ("opencl",) * (cursor.zone == "opencl") + ("builtin", "c-intrinsic")
    if not cursor.before.rstrip().endswith((".", "->")):
        for kind in kinds:
            yield from _named(snapshot, cursor, cursor.word, kind)


def _opcodes(snapshot: Snapshot, cursor: Cursor) -> Iterator[Entry]:
    """Without a target, only a name with an underscore is unlikely to be another target's too."""
    machines, word = cursor.machines, cursor.word.lower()
    is_open = not machines.units and not machines.targets and "_" in word
    for unit in code_units(snapshot) if is_open else machines.units:
        known, name = snapshot.cached(mnemonics, unit), word
        while name and name not in known:  # an ending such as `.f32` need not be part of the name
            name = name.rpartition(".")[0]
        if name and not cursor.after.startswith(":"):
            yield Entry(kind="opcode", unit=unit, name=known[name])


def _arranged(snapshot: Snapshot, word: str, unit: str) -> list[Entry]:
    """As in `z0.s`. A further name, such as the `v0` of D0 and Q0, is the widest one's that has it."""
    name, dot, _ = word.lower().partition(".")
    if not dot or not (found := registers_called(snapshot, name, unit)):
        return []
    table = register_table(snapshot, unit)
    sharing = [at for at, each in enumerate(table.registers) if name in each.spellings[1:]]
    widest = max(sharing, key=table.widths.__getitem__, default=None)
    return found if widest is None else registers_called(snapshot, table.registers[widest].name, unit)


def _terms(snapshot: Snapshot, cursor: Cursor) -> Iterator[Entry]:
    for name in dict.fromkeys(
        (cursor.hyphenated, cursor.word) if "-" in cursor.hyphenated else (cursor.word,)
    ):
        yield from _named(snapshot, cursor, name, "term")
