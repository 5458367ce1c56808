"""Register classes, their members and their relatives, and sub-registers, against -gen-register-info."""

from collections.abc import Iterator

from webref.model.registers.register_file import in_runs
from webref.model.source.corpus import Unit
from webref.queries.registers.table import RegisterTable, has_registers, register_table
from webref.sources.register_info import Block
from webref.verify.bench import Bench
from webref.verify.result import Result

_CHECKS = ("register classes", "sub-registers")


def run(bench: Bench) -> Iterator[Result]:
    snapshot = bench.snapshot
    for unit in (unit for unit in snapshot.manifest.units if unit.target):
        if has_registers(snapshot, unit.name):
            yield from check_unit(bench, unit)
        elif snapshot.records.of_class(unit.name, "Register", 0, 1)[1]:
            yield Result("registers", unit.name, "", not_run="the snapshot has none; index its source again")


def check_unit(bench: Bench, unit: Unit) -> list[Result]:
    table = register_table(bench.snapshot, unit.name)
    classes, registers = (Result(check, unit.name, "llvm-tblgen") for check in _CHECKS)
    unseen = {name for name, each in table.classes.items() if not each.modes}, set(table.numbers)
    for block in bench.register_info(unit):
        if block.kind == "RegisterClass":
            _compare_class(classes, table, block)
            unseen[0].discard(block.name)
        elif block.kind == "Register":
            _compare_register(registers, table, block)
            unseen[1].discard(block.name)
    for result, names in zip((classes, registers), unseen, strict=True):
        for name in sorted(names):
            result.expect(False, f"{name}: llvm-tblgen does not list it")
    return [classes, registers]


def _compare_class(result: Result, table: RegisterTable, block: Block) -> None:
    """A quick snapshot has only the classes that records hold, and relates equal ones one way only."""
    name, found = block.name, table.classes.get(block.name)
    if found is None:
        if table.has_inferred or not ("_with_" in name or "_and_" in name):
            result.expect(False, f"{name}: webref lacks it")
        return
    members = {register.name for register in table.named(in_runs(found.members))}
    _compare_sets(result, f"{name}'s members", members, set(block.words("Regs")))
    twins = {other for other, bits in table.members.items() if bits == table.members[name]}
    undecided = set() if table.has_inferred else twins
    for key, ours in (("SubClasses", table.subclasses(name)), ("SuperClasses", table.superclasses(name))):
        theirs = {other for other in block.words(key) if other != name and other in table.classes}
        names = {each.name for each in ours}
        _compare_sets(result, f"{name}'s {key.lower()}", names, theirs - (undecided - names))
    slots = set(zip(block.numbers("SpillSize"), block.numbers("SpillAlignment"), strict=True))
    result.compare(f"{name}'s spill slots", {(size.spill, size.alignment) for size in found.sizes}, slots)


def _compare_register(result: Result, table: RegisterTable, block: Block) -> None:
    if block.name not in table.numbers:
        result.expect(False, f"{block.name}: webref lacks it")
        return
    ours = {each.name for each in table.named(table.subregisters(table.numbers[block.name]))}
    _compare_sets(result, block.name, ours, set(block.subregisters()))


def _compare_sets(result: Result, subject: str, ours: set[str], theirs: set[str]) -> None:
    """Only what differs is told."""
    result.compare(subject, sorted(ours - theirs), sorted(theirs - ours))
