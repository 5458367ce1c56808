"""The documentation of an intrinsic, where that intrinsic is an opcode in all its generality.

Much that compiles to one instruction is only a use of it: `_mm_ceil_ps` is one `roundps`, and `llvm.fabs` one
`v_and_b32`. So the intrinsic must be named after the instruction or name it, and supply each of its inputs.
"""

import re
from collections.abc import Iterator

from webref.model.instructions.instruction import OpcodeFact, operands_of
from webref.model.intrinsics.c_intrinsics import C_INTRINSIC, CIntrinsic
from webref.model.intrinsics.compiled import Compilation, Compiled, Line, subject
from webref.model.intrinsics.intrinsic import GENERIC, Intrinsic
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS
from webref.queries.c_intrinsics.links import documented_c_intrinsics
from webref.queries.compiled.links import BY_COMPILING, producers
from webref.queries.descriptions.passages import Passage
from webref.queries.instructions.target import Target, target_of
from webref.store.snapshot import Snapshot

_UNIT_OR_TYPE = re.compile(r"[a-z]{1,2}|b?[fiub]\d+")
_ONE_CALL = re.compile(r"(%\w+ = )?call .*\n *ret .*")


def of_c_intrinsics(snapshot: Snapshot, opcode: OpcodeFact) -> Iterator[Passage]:
    misleading = snapshot.unit(opcode.unit).known_target.misleading_texts
    for each in documented_c_intrinsics(snapshot, opcode.unit, opcode.name):
        if each.documentation and opcode.name in words(each.documentation.text):
            text = f"{each.declarations[0].text(each.name)} {each.documentation.text}"
            is_sound = not any(re.search(pattern, text, re.DOTALL) for pattern in misleading)
            if is_sound and any(_passes_all(snapshot, opcode, each, code) for code in each.compiled):
                yield _quoted(C_INTRINSIC, each.name, each.documentation.summary, each.place)


def of_intrinsics(snapshot: Snapshot, opcode: OpcodeFact) -> Iterator[Passage]:
    found = producers(snapshot, opcode.unit, opcode.name)
    names = [each.name for each in found if each.how == BY_COMPILING and each.kind == "intrinsic"]
    for name in sorted(names, key=len):
        entry = snapshot.entries.get("intrinsic", INTRINSICS, name)
        text = entry.description.partition("\n\n")[0] if entry and entry.description else ""
        intrinsic = snapshot.facts.get(Intrinsic, INTRINSICS, name) if text else None
        if intrinsic and _is_about(opcode.name, intrinsic, text) and _is_just(snapshot, opcode, intrinsic):
            yield _quoted("intrinsic", name, text, None)


def words(text: str) -> set[str]:
    return set(re.findall(r"[\w.]*\w", text.lower()))


def _passes_all(snapshot: Snapshot, opcode: OpcodeFact, member: CIntrinsic, code: Compilation) -> bool:
    """Moves around the instruction can swap its operands, unless an IR intrinsic takes them as they come."""
    target, line = target_of(snapshot, opcode.unit), _only_line(code, opcode.name)
    record = snapshot.records.get(opcode.unit, line.record) if line else None
    if record is None:
        return False
    others = [each for each in code.instructions if each is not line]
    if others and (
        not _ONE_CALL.fullmatch(member.ir) or any(_accesses(target, each.record) for each in others)
    ):
        return False
    forms = [_accesses(target, name) for name in opcode.leading]
    # What one form of a move does says nothing of those that go the other way.
    is_move = {"MayLoad"} in forms and {"MayStore"} in forms
    own = _accesses(target, record.name)
    is_main_form = not own or all(each == own for each in forms)
    inputs = sum(not each.is_output for each in operands_of(record))
    return is_main_form and not is_move and len(member.declarations[0].parameters) >= inputs


def _accesses(target: Target, record: str) -> set[str]:
    flags = target.flags(target.forms[record]) if record in target.forms else ()
    return {"MayLoad", "MayStore"}.intersection(flags)


def _is_about(mnemonic: str, intrinsic: Intrinsic, text: str) -> bool:
    if intrinsic.target != GENERIC:
        return mnemonic in words(text.partition(". ")[0])
    name, parts = intrinsic.name.removeprefix("llvm."), re.split("[._]", mnemonic)
    return name in parts and all(part == name or _UNIT_OR_TYPE.fullmatch(part) for part in parts)


def _is_just(snapshot: Snapshot, opcode: OpcodeFact, intrinsic: Intrinsic) -> bool:
    """Without fast-math flags, and with a value of the call's for each operand."""
    fact = snapshot.facts.get(Compiled, opcode.unit, subject("intrinsic", intrinsic.name))
    exact = (each for each in (fact.compilations if fact else ()) if "fast" not in words(each.instance))
    values = len(intrinsic.arguments) + len(intrinsic.results)
    lines = filter(None, (_only_line(each, opcode.name) for each in exact))
    return any(len(_operands(line)) <= values for line in lines)


def _only_line(code: Compilation, mnemonic: str) -> Line | None:
    lines = [line for line in code.instructions if line.mnemonic == mnemonic]
    return lines[0] if len(lines) == 1 and code.operations == (mnemonic,) and not code.calls else None


def _operands(line: Line) -> list[str]:
    written = re.sub(r"\[.*?\]|\(.*?\)", "", line.text).split(maxsplit=1)[1:]
    return written[0].split(",") if written else []


def _quoted(kind: str, name: str, text: str, place: Place | None) -> Passage:
    source = f"{name}, which compiles to just this instruction"
    return Passage(text=text, source=source, entry=(kind, name), place=place)
