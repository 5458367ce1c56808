"""Tries each opcode's statements until clang compiles one to that opcode."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from webref.compiler.batches import Batcher, Output, functions_in
from webref.compiler.clang.calls import C
from webref.compiler.clang.compiling import CallCompiler
from webref.compiler.clang.driver import Clang
from webref.compiler.clang.targets.known import language_of
from webref.compiler.llc import Llc
from webref.compiler.needs import needed_by
from webref.compiler.statements.rules import Rules
from webref.compiler.statements.targets import RULES
from webref.compiler.statements.writing import Draft, Writer
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.instructions.inline_assembly import InlineAssembly
from webref.model.instructions.instruction import InstructionTable, OpcodeFact, Token, WrittenSyntax
from webref.model.records.record import Record
from webref.store.facts import Facts
from webref.store.records import Records
from webref.tools.runner import Run

_Form = tuple[Record, tuple[Token, ...]]

_MOST_TRIES = 4
_LABEL = "statement"
_INLINE = re.compile(r"(?:ASMSTART|(?<!NO_)APP)\n(.*?)^[^\n]*(?:ASMEND|NO_APP)\n", re.DOTALL | re.MULTILINE)
_RECORD = re.compile(r"<MCInst #\d+ (\w+)")
_TO_ASSEMBLY = ("-O1", "-S", "-o", "-", "-")


class _AssemblingLlc(Llc):
    """llc goes on after a statement that it refuses, and leaves it out. Its errors name no function."""

    def settled(self, run: Run, count: int) -> tuple[dict[int, Output], int]:
        printed = functions_in(run.stdout, count)
        return (printed, 0) if len(printed) == count else super().settled(run, count)


def inline_assembly(workshop: Workshop) -> Iterator[Finding]:
    assert workshop.clang
    unit, facts, machine = workshop.unit.name, Facts(workshop.catalog), workshop.machine
    rules, table = RULES[machine.target.name](workshop), facts.get(InstructionTable, unit, "")
    reals = {name for name, form in table.forms.items() if form.kind == "real"} if table else set()
    syntaxes = workshop.share.of(facts.all(WrittenSyntax, unit))
    written = (name for each in syntaxes for form in each.forms for name in form.records)
    names = {name for name in written if name in reals and not rules.withheld.match(name)}
    records = Records(workshop.catalog).many(unit, names.union(*map(rules.pseudos, names)))
    writer, setups = Writer(rules, records), rules.setups()
    own = {name: records[name] for name in names}
    trials = {each.name: islice(_drafts(writer, rules, setups, each, own), _MOST_TRIES) for each in syntaxes}
    opcodes = facts.many(OpcodeFact, unit, trials)
    compiler = CallCompiler(language_of(workshop))
    clang = Clang(
        workshop.clang, _AssemblingLlc(workshop.llc.tool, workshop.cache, workshop.llc.tally), workshop.cache
    )
    while trials:
        batches: dict[Setup, dict[str, Draft]] = defaultdict(dict)
        for mnemonic, drafts in list(trials.items()):
            if draft := next(drafts, None):
                batches[draft.setup][mnemonic] = draft
            else:
                del trials[mnemonic]
        for setup, batch in batches.items():
            arguments = compiler.arguments(setup, ())
            outputs = clang.compile((*arguments, *C, *_TO_ASSEMBLY), [each.source for each in batch.values()])
            for (mnemonic, draft), made in zip(batch.items(), _assembled(clang, setup, outputs), strict=True):
                if len(made) == 1 and made[0] in opcodes[mnemonic].records:
                    del trials[mnemonic]
                    yield InlineAssembly(
                        unit=unit,
                        name=mnemonic,
                        variables=draft.variables,
                        statement=draft.statement,
                        record=draft.record,
                        cpu=setup.cpu,
                        arguments=arguments,
                        reads=draft.reads,
                        writes=draft.writes,
                        needs_wait=draft.needs_wait,
                    )


def _drafts(
    writer: Writer,
    rules: Rules,
    setups: Sequence[Setup],
    syntax: WrittenSyntax,
    records: Mapping[str, Record],
) -> Iterator[Draft]:
    """The plainest form on the commonest processor comes first."""
    forms = [
        (records[name], form.tokens) for form in syntax.forms for name in form.records if name in records
    ]
    forms.sort(key=lambda form: rules.oddness(form[0]))
    seen = set()
    for setup, (record, written) in _pairings(rules.workshop, setups, forms):
        tokens = rules.tokens(record, written)
        for constant in rules.constants if tokens else ():
            draft = writer.draft(syntax.name, record.name, tokens or (), setup, constant)
            if draft is None or (setup, draft.statement) in seen:
                break
            seen.add((setup, draft.statement))
            yield draft


def _pairings(
    workshop: Workshop, setups: Sequence[Setup], forms: Sequence[_Form]
) -> Iterator[tuple[Setup, _Form]]:
    """Where extensions are chosen one by one, a form gets the baseline with those that it needs."""
    machine = workshop.machine
    if workshop.backend.adds_features:
        baseline = setups[0]
        for form in forms:
            needed = machine.fewest(needed_by(machine, [form[0].name], workshop.features(baseline)))
            setup = replace(baseline, features=needed)
            is_allowed = not any(map(workshop.backend.withheld.fullmatch, needed))
            if is_allowed and machine.has(form[0].name, workshop.features(setup)):
                yield setup, form
    else:
        yield from (
            (s, form) for s in setups for form in forms if machine.has(form[0].name, workshop.features(s))
        )


def _assembled(clang: Clang, setup: Setup, outputs: Sequence[Output]) -> list[list[str]]:
    """The records of each statement, with the registers that it was given. As llc copies some targets'
    inline assembly unread, clang's assembler is asked."""
    texts = ["".join(_INLINE.findall(output.assembly)[-1:]) for output in outputs]
    if any(map(_RECORD.search, texts)):
        return list(map(_RECORD.findall, texts))
    source = "".join(f"{_LABEL}{at}:\n{text}" for at, text in enumerate(texts))
    features = (
        word for name in (*setup.switches, *setup.features) for word in ("-target-feature", f"+{name}")
    )
    target = "-triple", setup.triple, "-target-cpu", setup.cpu, *features
    run = Batcher.ask(clang, ["-cc1as", *target, "-filetype", "asm", "-show-inst", "-o", "-", "-"], source)
    parts = re.split(rf"(?m)^{_LABEL}(\d+):", run.stdout)
    found = dict(zip(map(int, parts[1::2]), map(_RECORD.findall, parts[2::2]), strict=True))
    return [found.get(at, []) for at in range(len(outputs))]
