"""An entry in a few lines: what it means, how it is written, who has it and where it is defined."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from webref.glossary import spelled_out
from webref.model.facts import Entry
from webref.model.intrinsics.compiled import IrInstruction
from webref.model.places import Place
from webref.model.selection.nodes import NodeFact
from webref.queries.builtins.page import builtin_page
from webref.queries.c_intrinsics.page import c_intrinsic_page
from webref.queries.descriptions.opcodes import opcode_explanation
from webref.queries.descriptions.passages import Passage
from webref.queries.editing.files import Machines
from webref.queries.instructions.availability import opcode_availability
from webref.queries.instructions.opcode import find_opcode
from webref.queries.instructions.operation import opcode_formulas
from webref.queries.instructions.parts import OperandRow
from webref.queries.instructions.syntax import written_rows
from webref.queries.instructions.target import target_of
from webref.queries.intrinsics.page import intrinsic_page
from webref.queries.naming import Processor
from webref.queries.narrowing.instructions import explanation_for, written_for
from webref.queries.narrowing.verdict import Verdict, instruction_verdict, verdict_on
from webref.queries.opencl.page import opencl_page
from webref.queries.page import unknown
from webref.queries.processors.feature import feature_page
from webref.queries.processors.processor import find_processor
from webref.queries.records.record import record_page
from webref.queries.registers.register import register_page
from webref.queries.registers.register_class import register_class_page
from webref.queries.registers.spans import in_words
from webref.queries.terms.page import term_page
from webref.store.snapshot import Snapshot

_Processors = Sequence[Processor]
_MOST_FEATURES = 8


class Gist(Struct, kw_only=True):
    name: str
    what: str  # such as "AMDGPU opcode"
    place: Place | None
    signatures: list[str] = []
    paragraphs: list[str] = []
    verdicts: list[Verdict] = []  # for the processors that were asked about


def gist_of(snapshot: Snapshot, entry: Entry, machines: Machines) -> Gist:
    gist = _GISTS[entry.kind](snapshot, entry, machines.processors)
    if machines.added and any(each.state == "absent" for each in gist.verdicts):
        added = ", ".join(machines.added[:_MOST_FEATURES]) + " and others" * (
            len(machines.added) > _MOST_FEATURES
        )
        gist.paragraphs.insert(0, f"That is without the features that the file adds: {added}.")
    gist.paragraphs = list(filter(None, gist.paragraphs))
    return gist


def _verdicts(page: object, processors: _Processors, unit: str = "") -> list[Verdict]:
    own = (each for each in processors if unit in ("", each.unit))
    return list(filter(None, (verdict_on(page, each) for each in own)))


def _reading(reading: str | None) -> str:
    return f"{reading} (read from the name)" if reading else ""


def _opcode(snapshot: Snapshot, entry: Entry, processors: _Processors) -> Gist:
    """From the parts of its page, as the whole takes too long for the commonest hover."""
    fact, target = find_opcode(snapshot, entry.unit, entry.name), target_of(snapshot, entry.unit)
    found = opcode_availability(target, fact)
    verdicts = [instruction_verdict(found, each.name) for each in processors if each.unit == fact.unit]
    origin = snapshot.records.origin(fact.unit, fact.leading[0])[0]
    defined_at = Place(origin.path, origin.line)
    forms = written_rows(snapshot, target, fact, fact.records)
    explanation = opcode_explanation(snapshot, fact, defined_at)
    if len(verdicts) == 1 and verdicts[0].state != "absent":
        forms = written_for(snapshot, fact, forms, verdicts[0].cpu)
        explanation = explanation_for(snapshot, fact, explanation, verdicts[0].cpu)
    formulas = opcode_formulas(snapshot, fact.unit, fact.name).texts(is_use=False)
    having = f"{'Not ruled out on' if found.unknown_processors else 'Processors'}: {found.processors.summary}"
    return Gist(
        name=fact.name,
        what=f"{fact.unit} {'assembler alias' if fact.is_alias else 'opcode'}",
        place=fact.aliases[0].place if fact.is_alias else defined_at,
        signatures=[row.text + f"  (on {row.processors})" * bool(row.processors) for row in forms],
        paragraphs=[
            _reading(spelled_out(target.known.name, fact.name)),
            next((_quoted(each) for each in explanation.passages if each.is_description), ""),
            *(f"Where LLVM uses it: {formula}" for formula in formulas[:1]),
            having if target.processors and not verdicts else "",
        ],
        verdicts=verdicts,
    )


def _quoted(passage: Passage) -> str:
    if passage.entry:
        return f"Of {passage.source}, LLVM says: “{passage.text}”"
    return f"{passage.text} ({f'On {passage.processors}. ' * bool(passage.processors)}From {passage.source})"


def _record(snapshot: Snapshot, entry: Entry, processors: _Processors) -> Gist:
    page = record_page(snapshot, entry.unit, entry.name)
    place = Place(page.origin[0].path, page.origin[0].line) if page.origin else None
    if (details := page.instruction) is None:
        classes = f"Classes: {', '.join(page.parents)}" * bool(page.parents)
        return Gist(name=page.name, what=f"{page.unit} record", place=place, paragraphs=[classes])
    signature, mnemonic = details.signature, page.mnemonic or ""
    implicit = {"Implicit uses": signature.implicit_uses, "Implicit defs": signature.implicit_defs}
    operands = [(row.is_output, _type_of(row), row.name) for row in signature.operands]
    return Gist(
        name=page.name,
        what=f"{page.unit} {details.kind} instruction",
        place=place,
        signatures=[_as_in_mir(page.name, operands)],
        paragraphs=[
            f"In assembly: {mnemonic}" * bool(mnemonic),
            _reading(spelled_out(snapshot.unit(page.unit).known_target.name, mnemonic)),
            *(f"{title}: {' '.join(own.names)}" for title, own in implicit.items() if own and own.names),
            f"Flags: {', '.join(flag.meaning for flag in details.flags)}" * bool(details.flags),
        ],
        verdicts=_verdicts(page, processors, page.unit),
    )


def _type_of(row: OperandRow) -> str:
    return row.register_class or row.value_type or (row.type.label or row.type.name if row.type else "")


def _as_in_mir(name: str, operands: Sequence[tuple[bool, str, str]]) -> str:
    """Each operand is whether it is a result, its type and its name. Variable operands have no name."""
    words = [(is_result, f"{type_}:${own}".lstrip(":") if own else "…") for is_result, type_, own in operands]
    results = ", ".join(word for is_result, word in words if is_result)
    sources = ", ".join(word for is_result, word in words if not is_result)
    return f"{results}{' = ' * bool(results)}{name} {sources}".rstrip()


def _intrinsic(snapshot: Snapshot, entry: Entry, processors: _Processors) -> Gist:
    page = intrinsic_page(snapshot, entry.name)
    named = (
        ", ".join(each.name for each in page.arguments) if all(each.name for each in page.arguments) else ""
    )
    return Gist(
        name=page.name,
        what=f"{page.target_unit or page.target} intrinsic",
        place=page.place,
        signatures=[page.declaration or page.signature],
        paragraphs=[
            _reading(page.reading),
            page.description or "",
            named and f"Arguments: {named}",
            page.memory,
        ],
        verdicts=_verdicts(page, processors),
    )


def _builtin(snapshot: Snapshot, entry: Entry, processors: _Processors) -> Gist:
    page = builtin_page(snapshot, entry.name)
    own = page.definitions[0]
    return Gist(
        name=page.name,
        what="Clang builtin",
        place=own.builtin.place,
        signatures=list(filter(None, [own.builtin.named_signature or own.builtin.signature])),
        paragraphs=[
            _reading(page.reading),
            own.builtin.documentation.text if own.builtin.documentation else "",
            *own.declaration.constants,
            page.features and f"Requires: {page.features}",
            f"Intrinsics: {', '.join(page.intrinsics)}" * bool(page.intrinsics),
        ],
        verdicts=_verdicts(page, processors),
    )


def _c_intrinsic(snapshot: Snapshot, entry: Entry, processors: _Processors) -> Gist:
    page = c_intrinsic_page(snapshot, entry.name)
    own = next((each for each in page.definitions if each.unit == entry.unit), page.definitions[0])
    requirement = "".join(word.text for word in own.requirement)
    return Gist(
        name=page.name,
        what=f"{own.unit} C intrinsic, in <{own.header}>",
        place=own.place or own.origin,
        signatures=[each.text(page.name) for each in own.declarations],
        paragraphs=[
            own.documentation.text if own.documentation else "",
            requirement and f"Requires: {requirement}",
        ],
        verdicts=_verdicts(page, processors),
    )


def _opencl(snapshot: Snapshot, entry: Entry, processors: _Processors) -> Gist:
    page = opencl_page(snapshot, entry.name)
    return Gist(
        name=page.name,
        what="OpenCL C builtin",
        place=next((Place(row.path, row.line) for row in page.overloads), None),
        signatures=[row.prototype for row in page.overloads],
        paragraphs=[page.description or ""],
        verdicts=_verdicts(page, processors),
    )


def _ir(snapshot: Snapshot, entry: Entry, _processors: _Processors) -> Gist:
    fact = snapshot.facts.get(IrInstruction, entry.unit, entry.name)
    passage = fact.passage if fact else None
    return Gist(
        name=entry.name,
        what="IR instruction",
        place=passage.place if passage else None,
        signatures=list(filter(None, fact.syntax.splitlines())) if fact else [],
        paragraphs=[entry.description],
    )


def _node(snapshot: Snapshot, entry: Entry, _processors: _Processors) -> Gist:
    fact = snapshot.facts.get(NodeFact, entry.unit, entry.name) or unknown(
        snapshot, "node", entry.unit, entry.name
    )
    operands = [(each.is_result, each.type, each.name) for each in fact.operands]
    return Gist(
        name=fact.name,
        what="generic opcode",
        place=fact.place,
        signatures=[_as_in_mir(fact.name, operands + [(False, "", "")] * fact.is_variadic)],
        paragraphs=[
            entry.description,
            f"In SelectionDAG: {', '.join(fact.equivalents)}" * bool(fact.equivalents),
        ],
    )


def _processor(snapshot: Snapshot, entry: Entry, _processors: _Processors) -> Gist:
    place = find_processor(snapshot, entry.unit, entry.name).place
    paragraphs = [entry.summary, entry.description]
    return Gist(name=entry.name, what=f"{entry.unit} processor", place=place, paragraphs=paragraphs)


def _feature(snapshot: Snapshot, entry: Entry, processors: _Processors) -> Gist:
    page = feature_page(snapshot, entry.unit, entry.name)
    return Gist(
        name=page.name,
        what=f"{page.unit} feature",
        place=page.feature.place,
        paragraphs=[page.description or "", f"Processors: {page.processor_set.summary}"],
        verdicts=_verdicts(page, processors, page.unit),
    )


def _term(snapshot: Snapshot, entry: Entry, _processors: _Processors) -> Gist:
    first = term_page(snapshot, entry.name).definitions[0]
    paragraphs = list(first.paragraphs)
    return Gist(
        name=entry.name,
        what=first.section,
        place=first.place,
        signatures=[first.written],
        paragraphs=paragraphs,
    )


def _register(snapshot: Snapshot, entry: Entry, _processors: _Processors) -> Gist:
    page = register_page(snapshot, entry.unit, entry.name)
    classes = [name for name in page.classes if name not in page.inferred]
    return Gist(
        name=page.name,
        what=f"{page.unit} register",
        place=page.place,
        signatures=[f"{', '.join(page.spellings)}  (in MIR {page.in_mir})".lstrip()],
        paragraphs=[
            f"Classes: {', '.join(classes)}" * bool(classes),
            f"Callee-saved in: {', '.join(page.saved_by)}" * bool(page.saved_by),
        ],
    )


def _register_class(snapshot: Snapshot, entry: Entry, _processors: _Processors) -> Gist:
    page = register_class_page(snapshot, entry.unit, entry.name)
    return Gist(
        name=page.name,
        what=f"{page.unit} register class",
        place=page.place,
        paragraphs=[
            page.comment.text if page.comment else "",
            page.width and f"Size: {page.width}",
            f"Members: {in_words(page.members)}" * bool(page.members),
            f"Value types: {' '.join(page.value_types)}" * bool(page.value_types),
        ],
    )


_GISTS: dict[str, Callable[[Snapshot, Entry, _Processors], Gist]] = {
    "opcode": _opcode,
    "record": _record,
    "intrinsic": _intrinsic,
    "builtin": _builtin,
    "c-intrinsic": _c_intrinsic,
    "opencl": _opencl,
    "ir": _ir,
    "node": _node,
    "processor": _processor,
    "feature": _feature,
    "term": _term,
    "register": _register,
    "register-class": _register_class,
}
