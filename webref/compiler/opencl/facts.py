"""Compiles the builtins that libclc implements for a GPU."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import structs

from webref.compiler.batches import is_missed
from webref.compiler.clang.calls import Call
from webref.compiler.clang.compiling import CallCompiler
from webref.compiler.clang.driver import Clang
from webref.compiler.clang.targets.known import language_of
from webref.compiler.findings import opcode_links, principal_mnemonics
from webref.compiler.opencl.overloads import OPENCL_C, call_of, common_overloads, is_one_of_many
from webref.compiler.targets.backend import Setup
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.intrinsics.compiled import BECOMES, Compilation
from webref.model.intrinsics.opencl import IS_ALL_OF, IS_PART_OF, LibraryUse, OpenclBuiltin, OpenclCode
from webref.model.source.corpus import OPENCL
from webref.store.facts import Facts
from webref.tools.libclc import LINKING, Libclc
from webref.tools.runner import Limits, Run

_TO_ASSEMBLY = ("-O2", "-S", "-o", "-", "-")
_SHORT = 24  # instructions; the longer functions take most of the time


class _LinkingClang(Clang):
    """Its arguments name the library without its folder, as they are stored and shown."""

    cpu_seconds = 30  # a library's function can be as long as a hundred builtins

    def __init__(self, workshop: Workshop, library: Libclc) -> None:
        assert workshop.clang
        super().__init__(workshop.clang, workshop.llc, workshop.cache)
        self._library, self.bitcode = library, library.path.read_bytes()

    @cached_property
    def identity(self) -> list[object]:
        return [*super().identity, hashlib.sha256(self.bitcode).digest()]

    def run(self, arguments: Sequence[str], sources: Sequence[str], limits: Limits) -> Run:
        return super().run(self._library.located(arguments), sources, limits)


def compile_opencl(workshop: Workshop, library: Libclc, builtins: Facts) -> Iterator[Finding]:
    """Every common overload for one processor. The most usual overload is compiled for a few more and, where
    its code is short, for all."""
    compiler, clang = CallCompiler(language_of(workshop)), _LinkingClang(workshop, library)
    setups = compiler.language.opencl_setups()
    mangled = re.findall(rb"_Z(\d+)(?=([a-z\d_]+))", clang.bitcode)
    defined = {name[: int(length)].decode() for length, name in mangled}
    wanted = [
        (builtin.name, overload)
        for builtin in workshop.share.of(
            each for each in builtins.all(OpenclBuiltin, OPENCL) if each.name in defined
        )
        for overload in common_overloads(builtin)[: 1 if is_one_of_many(builtin.name) else None]
    ]
    calls = {each.prototype(name): compiler.language.in_opencl(call_of(name, each)) for name, each in wanted}
    code: dict[str, list[Compilation]] = defaultdict(list)
    for setup in (*setups, *(each for each in workshop.setups if each not in setups)):
        usual = (own[0] for name, own in code.items() if not is_one_of_many(name))
        instances = (each.instance for each in usual if setup in setups or len(each.instructions) <= _SHORT)
        own = calls if setup == setups[0] else {instance: calls[instance] for instance in instances}
        for name, compilation in _compile(compiler, clang, library, setup, own):
            code[name].append(compilation)
    for name, compilations in code.items():
        yield OpenclCode(unit=workshop.unit.name, name=name, compilations=tuple(compilations))
        for link in opcode_links(workshop, name, compilations):
            yield structs.replace(link, relation=IS_ALL_OF if link.relation == BECOMES else IS_PART_OF)
    yield LibraryUse(
        unit=workshop.unit.name,
        name="libclc",
        version=library.version,
        processors=tuple(setup.cpu for setup in setups),
    )


def _compile(
    compiler: CallCompiler, clang: Clang, library: Libclc, setup: Setup, calls: dict[str, Call]
) -> Iterator[tuple[str, Compilation]]:
    """Leaves out the overloads that the library lacks, or that clang refuses for this GPU."""
    workshop = compiler.workshop
    options = (*OPENCL_C, *compiler.language.opencl_options)
    arguments = (*compiler.arguments(setup, options), *LINKING, library.path.name, *_TO_ASSEMBLY)
    outputs = clang.compile(arguments, [call.source for call in calls.values()])
    for (instance, call), output in zip(calls.items(), outputs, strict=True):
        is_undefined = any(f"{len(call.name)}{call.name}" in callee for callee in output.callees)
        if output.ir and not is_undefined and not is_missed(output.error):
            compilation = workshop.compilation(setup, "clang", arguments, call.source, output, instance)
            operations = filter(
                workshop.machine.opcodes.__contains__, principal_mnemonics(workshop, compilation)
            )
            if workshop.absent_record(compilation) is None:
                yield call.name, structs.replace(compilation, operations=tuple(operations))
