"""Gives each record its chain of statements, from the marks that it carries or else from tblgen's word."""

from collections import defaultdict

from webref.model.places import Step
from webref.model.records.record import Record, RecordSet
from webref.parsing import syntax
from webref.tablegen.field_origins import FieldOrigins
from webref.tablegen.field_table import compact
from webref.tablegen.markers import DEF_MARK, MarkRemover
from webref.tablegen.sites import Site, Sites


def is_fully_marked(records: RecordSet, sites: Sites) -> bool:
    """False where tblgen read statements that the parser did not, as after a lone CR in a comment."""
    unmarked = (record for record in records if DEF_MARK not in record.layout)
    return records.classes.keys() == sites.classes.keys() and all(
        record.is_anonymous and record.classes for record in unmarked
    )


def trace_marked(records: RecordSet, sites: Sites) -> bool:
    """Turns the marks into origins. False where a probe may have changed how inline records are numbered."""
    remover = MarkRemover()
    fields = FieldOrigins(records, sites)
    for name, record in records.classes.items():
        remover.remove(record)
        record.origin = (sites.classes[name].step,)
        fields.place(record, [sites.classes[name]], {})

    marks = [remover.remove(record) for record in records]
    origins: dict[tuple[int, ...], tuple[Step, ...]] = {}
    for record, (numbers, _) in zip(records, marks, strict=True):
        record.is_inline = not numbers
        if numbers and numbers not in origins:
            origins[numbers] = tuple(sites.all[number].step for number in numbers)
        record.origin = origins[numbers] if numbers else record.origin[-1:]
    for record, (numbers, holders) in zip(records, marks, strict=True):
        chain = [sites.all[number] for number in numbers] or [sites.classes[record.classes[-1]]]
        fields.place(record, chain, holders)
    fields.follow_copies()
    compact(records)
    records.chains_complete = True
    return not fields.has_idle_inline_holder


def trace_unmarked(records: RecordSet, sites: Sites) -> None:
    """Widens each line that tblgen gives to its statement, and tells inline records from anonymous defs."""
    at_line: dict[tuple[str, str, int], list[Site]] = defaultdict(list)
    for site in sites.all:
        if isinstance(site.statement, syntax.Def | syntax.Defm):
            for line in range(site.step.line, site.step.last_line + 1):
                at_line[site.step.kind, site.step.path, line].append(site)

    def widened(step: Step) -> Step:
        steps = {site.step for site in at_line[step.kind, step.path, step.line]}
        return steps.pop() if len(steps) == 1 else step

    for record in records:
        defs = at_line["def", record.place.path, record.place.line]
        record.is_inline = record.is_anonymous and not any(_could_make(site, record) for site in defs)
        record.origin = record.origin[-1:] if record.is_inline else tuple(map(widened, record.origin))


def _could_make(definition: Site, record: Record) -> bool:
    """Only a defm can add parents, or make a named def's record anonymous."""
    parents = {parent.name.text for parent in definition.statement.parents}
    if len(record.origin) > 1:
        return parents <= set(record.parents)
    return definition.statement.name is None and parents == set(record.parents)
