"""An opcode's lines from LLVM's MC tests."""

from msgspec import Struct

from webref.decode.dialects import dialect_of, is_readable
from webref.model.encodings.formats import MachineCode, OpcodeExamples, TestLine
from webref.model.source.corpus import Unit
from webref.queries.instructions.target import Target, target_of
from webref.store.snapshot import Snapshot


class Example(Struct):
    text: str
    path: str
    line: int
    bytes: str
    cpu: str | None
    mode: str | None  # the decoder's, where it is not the default
    attributes: str  # the test's -mattr
    is_decodable: bool


def opcode_examples(snapshot: Snapshot, unit: str, mnemonic: str) -> list[Example]:
    target = target_of(snapshot, unit)
    found = snapshot.facts.get(OpcodeExamples, target.unit, mnemonic)
    code = snapshot.facts.get(MachineCode, target.unit, "")
    examples = (
        [_example(snapshot.unit(unit), target, code, line) for line in found.lines] if found and code else []
    )
    return sorted(examples, key=lambda example: target.ranks.get(example.cpu or "", -1))


def _example(unit: Unit, target: Target, code: MachineCode, line: TestLine) -> Example:
    dialect, invocation = dialect_of(unit, code), line.invocation
    mode = dialect.mode_of(invocation)
    # Elsewhere a test's attributes can add an extension that its processor lacks.
    names_processor = dialect.needs_processor or not invocation.attributes
    return Example(
        text=line.text,
        path=line.place.path,
        line=line.place.line,
        bytes=line.data.hex(" "),
        cpu=invocation.cpu if names_processor and invocation.cpu in target.processors else None,
        mode=mode.name if mode and mode != dialect.modes[0] else None,
        attributes=invocation.attributes,
        is_decodable=is_readable(unit, code),
    )
