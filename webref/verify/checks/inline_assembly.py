"""Statements of inline assembly, compiled to an object file as a user would, with real values."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from webref.model.encodings.formats import OpcodeExamples
from webref.model.instructions.inline_assembly import InlineAssembly
from webref.model.source.corpus import Unit
from webref.verify.bench import Bench
from webref.verify.result import Result

_SAMPLE = 400
_MOST_RUNS = 24
_COVERED = 0.8  # of AMDGPU's opcodes with an example


def run(bench: Bench) -> Iterator[Result]:
    facts = bench.snapshot.facts
    for unit in bench.snapshot.manifest.units:
        if statements := facts.all(InlineAssembly, unit.name):
            sample = random.Random(unit.name).sample(statements, min(_SAMPLE, len(statements)))
            yield check_compiling(bench, unit, sample)
            examples = facts.all(OpcodeExamples, unit.name)
            if unit.known_target.name == "AMDGPU" and examples:
                result = Result("opcodes with inline assembly", unit.name, "the MC tests", required=_COVERED)
                offered = {each.name for each in statements}
                for example in examples:
                    result.expect(example.name in offered, f"{example.name} has no statement")
                yield result


def check_compiling(bench: Bench, unit: Unit, statements: Sequence[InlineAssembly]) -> Result:
    """A GPU's code is disassembled too. Elsewhere a disassembler prints many opcodes under an alias."""
    result, is_gpu = Result("inline assembly", unit.name, "clang"), unit.known_target.is_gpu
    groups: dict[tuple[str, ...], list[InlineAssembly]] = defaultdict(list)
    for each in statements:
        groups[each.arguments].append(each)
    for arguments, group in list(groups.items())[:_MOST_RUNS]:
        source = "".join(_function(at, each, is_gpu) for at, each in enumerate(group))
        options = "-O2", "-c", "-ferror-limit=0", "-o", "statements.o", "-xc", "-"
        done = bench.run("clang", [*arguments, *options], source)
        refused = {int(line) - 1 for line in re.findall(r"(?m)^<stdin>:(\d+):\d+: error", done.stderr)}
        listing = ""
        if is_gpu and not done.returncode:
            modes = re.findall(r"wavefrontsize\d+", " ".join(arguments))
            command = [
                "-d",
                f"--mcpu={group[0].cpu}",
                *(f"--mattr=+{mode}" for mode in modes),
                "statements.o",
            ]
            disassembled = bench.run("llvm-objdump", command)  # which fails before GFX8
            listing = "" if disassembled.returncode else disassembled.stdout
        code = dict(re.findall(r"(?s)<f(\d+)>:\n(.*?)(?:\n\n|\Z)", listing))
        for at, each in enumerate(group):
            compiles = at not in refused and (bool(refused) or not done.returncode)
            is_there = not listing or re.search(rf"\t{each.name}(?:_e32|_e64)?\b", code.get(str(at), ""))
            if compiles and not is_there and _is_parser_only(bench, each):
                result.excuse("only the assembler knows the record, whose bytes are another opcode's")
                continue
            result.expect(compiles and bool(is_there), f"{each.name}: its statement does not compile to it")
    return result


def _is_parser_only(bench: Bench, fact: InlineAssembly) -> bool:
    record = bench.snapshot.records.get(fact.unit, fact.record)
    return record is not None and record.flag("isAsmParserOnly")


def _function(at: int, fact: InlineAssembly, is_gpu: bool) -> str:
    """On one line. A kernel's arguments are the same in all lanes, so they can go into any register."""
    parameters = ", ".join(f"{each.type} {each.name}" for each in fact.variables) or "void"
    kind = "__attribute__((amdgpu_kernel)) " * is_gpu
    return f"{kind}void f{at}({parameters}) {{ {' '.join(fact.statement.split())} }}\n"
