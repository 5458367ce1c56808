"""Asks the legalizer about every generic opcode, for each processor that webref compiles for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from webref.compiler.answers import answer_of
from webref.compiler.legality.legalizer import LegalizerRuns, source_of, verdict_of
from webref.compiler.legality.questions import Palette, Question, questions_for
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.selection.legality import Legality, Legalizer, Trial, Verdict
from webref.store.records import Records
from webref.tools.runner import DEFAULT_LIMITS

_LEGALIZER = ("-x", "mir", "-run-pass=legalizer")
_TRANSLATOR = ("-global-isel", "-global-isel-abort=2", "-stop-after=irtranslator")
_SAMPLE = """@g = external global [4 x float]
define void @f() {
  %x = load volatile float, ptr @g
  %v = load volatile <2 x i32>, ptr @g
  %i = load volatile i32, ptr @g
  %e = extractelement <2 x i32> %v, i32 %i
  store i32 %e, ptr @g
  ret void
}
"""
_INDEX = re.compile(r"G_EXTRACT_VECTOR_ELT .*, %\d+\([is](\d+)\)")
_POINTER_LAYOUT = re.compile(r'["-]p(\d*):(\d+)')
_SCALARS = ("i1", "i8", "i16", "i32", "i64", "i128")
_FLOATS = ("f16", "f32", "f64", "f128")
_MOST_RECORDS = 10_000


def ask_legalizer(workshop: Workshop) -> Iterator[Finding]:
    setups = [workshop.backend.for_global_isel(setup) for setup in workshop.setups]
    unit, palette = workshop.unit.name, _palette(workshop, setups[0])
    arguments = {setup.cpu: (*setup.llc_arguments, *_LEGALIZER) for setup in setups if palette}
    yield Legalizer(unit=unit, name="", version=workshop.llc.tool.version, arguments=arguments)
    if palette is None:
        return
    records = Records(workshop.catalog)
    names, _ = records.of_class(unit, "GenericInstruction", 0, _MOST_RECORDS)
    opcodes = records.many(unit, [each.name for each in names])
    common = (record for record in opcodes.values() if record.string("Namespace") == "TargetOpcode")
    questions = [question for record in common for question in questions_for(record, palette)]
    runs = LegalizerRuns(workshop.llc.tool, workshop.cache, workshop.llc.tally)
    answers = _verdicts(runs, arguments.values(), questions)
    for opcode, rows in groupby(zip(questions, answers, strict=True), lambda row: row[0].opcode):
        trials = tuple(_trial(question, verdicts) for question, verdicts in rows if any(verdicts))
        if trials:
            yield Legality(unit=unit, name=opcode, trials=trials)


def _palette(workshop: Workshop, setup: Setup) -> Palette | None:
    """From what the IR translator makes of a sample. None where the target has no GlobalISel."""
    if workshop.has_typed_pointers:
        return None
    arguments = [*setup.llc_arguments, *_TRANSLATOR]
    mir = answer_of(workshop.llc.tool, arguments, _SAMPLE, DEFAULT_LIMITS).stdout
    if not (index := _INDEX.search(mir)):
        return None
    backend, tells_floats = workshop.backend, "(f32)" in mir
    widths = {int(space or 0): int(bits) for space, bits in _POINTER_LAYOUT.findall(mir)}
    spaces = sorted((space, name) for name, space in backend.address_spaces.items())
    vectors = backend.legalized_vectors
    floats = [*_FLOATS, *(each.replace("i", "f") for each in vectors if "i8" not in each)]
    return Palette(
        integers=[*_SCALARS, *vectors],
        floats=["bf16", *floats] if tells_floats else floats,
        pointers={f"p{space}": widths.get(space, 64) for space, _ in spaces},
        written=[f"p{space}" for space, name in spaces if name not in backend.read_only_spaces],
        shared=[f"p{space}" for space, name in spaces if name not in backend.unshared_spaces],
        index=f"i{index[1]}",
        tells_floats=tells_floats,
    )


def _verdicts(
    runs: LegalizerRuns, commands: Iterable[Sequence[str]], questions: Sequence[Question]
) -> list[list[Verdict | None]]:
    """Each question's, by processor. A crash or a refusal costs as much as a thousand verdicts, so a
    question that gets none twice in a row is not asked again."""
    found: dict[Question, list[Verdict | None]] = {each: [] for each in questions}
    for arguments in commands:
        asked = [each for each in questions if found[each][-2:] != [None, None]]
        outputs = runs.compile(arguments, [source_of(each.body) for each in asked])
        answered = dict(zip(asked, outputs, strict=True))
        for each, verdicts in found.items():
            verdicts.append(verdict_of(each.opcode, each.body, answered[each]) if each in answered else None)
    return list(found.values())


def _trial(question: Question, verdicts: Sequence[Verdict | None]) -> Trial:
    distinct = tuple(dict.fromkeys(filter(None, verdicts)))
    chosen = tuple(distinct.index(each) if each else None for each in verdicts)
    return Trial(question.types, question.memory, question.body, distinct, chosen)
