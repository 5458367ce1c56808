"""The pages of an opcode, an instruction's record, a register and an encoding format, for one processor."""

from collections.abc import Iterable

from msgspec.structs import replace

from webref.model.descriptions.passages import VendorTexts
from webref.model.instructions.instruction import OpcodeFact, WrittenSyntax
from webref.queries.descriptions.hardware import documents
from webref.queries.descriptions.passages import Explanation
from webref.queries.encodings.formats import FormatPage, format_page
from webref.queries.encodings.layouts import OpcodeEncodings, TryIt, opcode_encodings
from webref.queries.instructions.examples import Example
from webref.queries.instructions.opcode import OpcodePage, find_opcode
from webref.queries.instructions.operand_syntax import DocumentedSyntax
from webref.queries.instructions.probed import wait_table
from webref.queries.instructions.syntax import WrittenRow, written_rows
from webref.queries.instructions.target import Target, target_of
from webref.queries.instructions.variants import Variant
from webref.queries.intrinsics.selection import SelectedBy, selected_by
from webref.queries.narrowing.producers import compiling_on
from webref.queries.processors.processor import find_processor
from webref.queries.records.record import RecordPage
from webref.queries.registers.register import RegisterPage
from webref.queries.scheduling.latency import Latencies
from webref.queries.selection.patterns import opcode_patterns
from webref.search.index.folder import name_table
from webref.search.rowsets import rows_of
from webref.store.snapshot import Snapshot


def opcode_for(snapshot: Snapshot, page: OpcodePage, cpu: str) -> OpcodePage:
    fact, target = find_opcode(snapshot, page.unit, page.name), target_of(snapshot, page.unit)
    records = _held(target, fact.records + fact.kin, cpu)
    # An example that names no processor can be of any form.
    fitting = (cpu, None) if set(fact.records) <= set(records) else (cpu,)
    examples = [each for each in page.examples if cpu in fact.processors and each.cpu in fitting]
    formulas = [
        each
        for each in page.formulas.formulas
        if cpu not in fact.processors or cpu in (each.processors or _users(target, each.instruction))
    ]
    scopes = dict(zip(page.formulas.formulas, page.formulas.scopes, strict=True))
    selected = selected_by(snapshot, fact.unit, records, fact.name)
    aliases = zip(page.aliases, fact.aliases, strict=True)
    return replace(
        page,
        explanation=explanation_for(snapshot, fact, page.explanation, cpu),
        written=written_for(snapshot, fact, page.written, cpu),
        operation=[each.text(scopes[each]) for each in formulas if not each.is_use],
        uses=[each.text(scopes[each]) for each in formulas if each.is_use],
        wait_table=wait_table([each for each in page.wait_states if each.cpu == cpu])
        if page.wait_states
        else page.wait_table,
        inline_assembly=page.inline_assembly if cpu in fact.processors else None,
        availability=None,
        spelling_table=[],
        examples=examples,
        encodings=_encodings_for(snapshot, fact, records, examples, cpu),
        groups=[replace(group, variants=_variants_for(group.variants, cpu)) for group in page.groups],
        documented=DocumentedSyntax({}, {}),  # the docs' generations are no processors
        latencies=_latencies_for(page.latencies, records, cpu),
        selection=opcode_patterns(snapshot, fact.unit, fact.name, cpu),
        selected_by=_without_lacking(snapshot, compiling_on(snapshot, selected, fact.name, cpu), cpu),
        aliases=[replace(row, processors=cpu) for row, alias in aliases if cpu in alias.processors],
        documents=documents(snapshot, fact.unit, [cpu] if cpu in fact.processors else []),
    )


def record_for(_snapshot: Snapshot, page: RecordPage, cpu: str) -> RecordPage:
    if (details := page.instruction) is None:
        return page
    narrowed = replace(
        details,
        availability=None,
        latencies=_latencies_for(details.latencies, [page.name], cpu),
        pseudos=_variants_for(details.pseudos, cpu),
        reals=_variants_for(details.reals, cpu),
    )
    return replace(page, instruction=narrowed)


def register_for(snapshot: Snapshot, page: RegisterPage, cpu: str) -> RegisterPage:
    held = set(find_processor(snapshot, page.unit, cpu).opcodes).__contains__
    return replace(page, readers=tuple(filter(held, page.readers)), writers=tuple(filter(held, page.writers)))


def format_for(snapshot: Snapshot, page: FormatPage, cpu: str) -> FormatPage:
    return format_page(snapshot, page.unit, page.name, cpu)


def written_for(
    snapshot: Snapshot, fact: OpcodeFact, written: list[WrittenRow], cpu: str
) -> list[WrittenRow]:
    target = target_of(snapshot, fact.unit)
    if cpu not in fact.processors:
        return []
    if stored := snapshot.facts.get(WrittenSyntax, fact.unit, fact.name):
        held = {form.tokens for form in stored.forms if _held(target, form.records, cpu)}
        rows = [row for row in written if row.tokens in held]
    else:
        rows = written_rows(snapshot, target, fact, _held(target, fact.records, cpu))
    return [replace(row, processors="") for row in rows]


def _held(target: Target, records: Iterable[str], cpu: str) -> list[str]:
    return [name for name in records if cpu in _users(target, name)]


def _users(target: Target, record: str) -> tuple[str, ...]:
    return target.gate(target.forms[record]).processors


def _without_lacking(snapshot: Snapshot, selected: SelectedBy, cpu: str) -> SelectedBy:
    table = name_table(snapshot)
    lacking = {table.names[row] for row in rows_of(table.members(f"lacks:{cpu}"))}
    return replace(
        selected,
        intrinsics=[link for link in selected.intrinsics if link.name not in lacking],
        builtins=[link for link in selected.builtins if link.name not in lacking],
        c_intrinsics=[name for name in selected.c_intrinsics if name not in lacking],
    )


def explanation_for(snapshot: Snapshot, fact: OpcodeFact, explanation: Explanation, cpu: str) -> Explanation:
    """Where no manual is about this processor, the others stay, as each says whom it is about."""
    vendors = snapshot.facts.get(VendorTexts, fact.unit, fact.name)
    own = {each.text for each in (vendors.texts if vendors else ()) if cpu in each.processors}
    passages = [each for each in explanation.passages if not (own and each.editions) or each.text in own]
    return replace(explanation, passages=passages)


def _encodings_for(
    snapshot: Snapshot, fact: OpcodeFact, records: list[str], examples: list[Example], cpu: str
) -> OpcodeEncodings:
    found = opcode_encodings(snapshot, fact.unit, fact.name, records)
    return replace(
        found,
        layouts=[replace(layout, processors=cpu) for layout in found.layouts],
        try_it=TryIt(examples[0].text, cpu, examples[0].mode) if examples and found.try_it else None,
    )


def _variants_for(variants: Iterable[Variant], cpu: str) -> list[Variant]:
    """Their summaries stay, as those also say in which mode, or under which C++."""
    return [each for each in variants if cpu in each.processors]


def _latencies_for(latencies: Latencies, records: list[str], cpu: str) -> Latencies:
    models = []
    for model in (each for each in latencies.models if cpu in each.processors):
        rows = (replace(row, records=[name for name in row.records if name in records]) for row in model.rows)
        models.append(
            replace(model, processors=[cpu], summary=cpu, rows=[row for row in rows if row.records])
        )
    return replace(latencies, models=models)
