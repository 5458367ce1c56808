"""From a subject's compilations to what is stored: its code, who has it, and links to opcodes."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from webref.compiler.batches import is_missed
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding, Link
from webref.model.intrinsics.compiled import BECOMES, INCLUDES, Compilation, Compiled, Lack, subject


def compiled_findings(
    workshop: Workshop,
    kind: str,
    name: str,
    compilations: Sequence[Compilation],
    ruled_out: Mapping[str, str] | None = None,
    ruled_in: Collection[str] = (),
) -> Iterator[Finding]:
    """`ruled_out` has the processors that are known to lack the subject, each with what it would need.
    `ruled_in` has those that are known to have it, though it was not compiled for them."""
    unit, key = workshop.unit.name, subject(kind, name)
    kept, misfits = _fitting(workshop, [each for each in compilations if not is_missed(each.error)])
    compiled_for = {each.cpu for each in kept if each.error is None and not each.features}
    lacking = {
        cpu: needs for cpu, needs in {**misfits, **(ruled_out or {})}.items() if cpu not in compiled_for
    }
    having = compiled_for | ({*_followers(workshop, kept), *ruled_in} - lacking.keys())
    groups: dict[str, list[str]] = defaultdict(list)
    for cpu in filter(lacking.__contains__, workshop.machine.processors):
        groups[lacking[cpu]].append(cpu)
    yield Compiled(
        unit=unit,
        name=key,
        compilations=tuple(replace(each, operations=_operations(workshop, each)) for each in kept),
        compiles=any(each.error is None for each in kept),
        processors=tuple(filter(having.__contains__, workshop.machine.processors)),
        lacks=tuple(Lack(tuple(cpus), needs) for needs, cpus in groups.items()),
    )
    yield from opcode_links(workshop, key, kept)


def opcode_links(workshop: Workshop, key: str, compilations: Sequence[Compilation]) -> Iterator[Link]:
    """`key` is made by `subject`."""
    unit = workshop.unit.name
    for mnemonic, (relation, instance) in _opcodes(workshop, compilations).items():
        ends = {"source_unit": unit, "source": key, "target_unit": unit, "target": mnemonic}
        yield Link(relation=relation, note=instance, place=None, **ends)


def principal_mnemonics(workshop: Workshop, compilation: Compilation) -> list[str]:
    """Without moves, waits and returns, unless the code has nothing else."""
    lines, is_filler = compilation.instructions, workshop.backend.filler.match
    working = [line for line in lines if not is_filler(line.mnemonic)]
    inner = [line for line in working if "Return" not in workshop.machine.flags(line.record)]
    return list(dict.fromkeys(line.mnemonic for line in inner or working or lines))


def _operations(workshop: Workshop, compilation: Compilation) -> tuple[str, ...]:
    """A line can start with what is no opcode, such as a literal of R600's or the register that BPF sets."""
    return tuple(filter(workshop.machine.opcodes.__contains__, principal_mnemonics(workshop, compilation)))


def _fitting(
    workshop: Workshop, compilations: Sequence[Compilation]
) -> tuple[list[Compilation], dict[str, str]]:
    """A back end that does not check its processor can print an instruction that the processor lacks. Such
    code would not run, so it is left out, and the processor counts as lacking what the instruction needs."""
    machine, kept, misfits = workshop.machine, [], {}
    for each in compilations:
        absent = workshop.absent_record(each)
        if absent is None:
            kept.append(each)
        elif each.cpu not in machine.having(absent) and not each.features:
            misfits[each.cpu] = machine.lacked([absent], each.cpu)
    return kept, misfits


def _followers(workshop: Workshop, compilations: Sequence[Compilation]) -> set[str]:
    """The processors that are like one for which it compiled, and have all the instructions of that code.

    Where such a processor was tried and failed, the instructions do not tell who has it."""
    machine = workshop.machine
    succeeded = {each.cpu for each in compilations if each.error is None and not each.features}
    failed = {each.cpu for each in compilations if each.error and not each.features} - succeeded
    found: set[str] = set()
    for each in compilations:
        if each.error is None:
            alike = workshop.followers(each.cpu, each.features) - found
            able = alike.intersection(*(machine.having(line.record) for line in each.instructions))
            found |= able if able.isdisjoint(failed) else set()
    return found


def _opcodes(workshop: Workshop, compilations: Sequence[Compilation]) -> dict[str, tuple[str, str]]:
    """Each opcode's relation, and the first instance that shows it. Code around a call is only frame."""
    found: dict[str, tuple[str, Compilation]] = {}
    for each in compilations:
        mnemonics = [] if each.calls and each.instructions[1:] else principal_mnemonics(workshop, each)
        relation = BECOMES if len(mnemonics) == 1 and not each.calls else INCLUDES
        for mnemonic in filter(workshop.machine.opcodes.__contains__, mnemonics):
            if mnemonic not in found or (relation, found[mnemonic][0]) == (BECOMES, INCLUDES):
                found[mnemonic] = relation, each
    return {name: (relation, _instance(name, each, compilations)) for name, (relation, each) in found.items()}


def _instance(mnemonic: str, showing: Compilation, compilations: Sequence[Compilation]) -> str:
    """With its processor, where the same instance becomes other code on another."""
    alike = (each for each in compilations if each.instance == showing.instance and not each.error)
    varies = any(all(line.mnemonic != mnemonic for line in each.instructions) for each in alike)
    return showing.instance_on_processor if varies else showing.instance
