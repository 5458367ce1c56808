"""Whether llvm-mc can speak for a unit, and what it makes of lines of assembly."""

import re
from collections.abc import Sequence

from webref.model.encodings.formats import Invocation
from webref.model.source.corpus import Unit
from webref.verify.bench import Bench

REFUSED_LINE = re.compile(r"^<stdin>:(\d+):\d+: error", re.MULTILINE)
_ENCODING = re.compile(r"encoding: \[(.*)\]")


def why_not_comparable(bench: Bench, unit: Unit) -> str:
    """Empty where the llvm-mc at hand was built from the unit's target at the tree's release."""
    version = bench.snapshot.manifest.provenance.llvm_version or ""
    if not re.fullmatch(rf"{bench.major}\.\d+\.\d+", version):
        return f"the tree is no release of LLVM {bench.major}, so llvm-mc's {unit.name} is another"
    triple = unit.known_target.triple
    if not triple or "unable to get target" in bench.run("llvm-mc", [f"-triple={triple}"]).stderr:
        return f"llvm-mc was built without {unit.name}"
    return ""


def assemble(bench: Bench, invocation: Invocation, lines: Sequence[str]) -> list[str | None]:
    """Each line's bytes, as in `0a 00`, or None where it is refused. A line must be one instruction."""
    done = bench.run("llvm-mc", ["--show-encoding", *invocation.options()], "\n".join(lines))
    refused = {int(line) - 1 for line in REFUSED_LINE.findall(done.stderr)}
    encodings = (found.replace("0x", "").replace(",", " ") for found in _ENCODING.findall(done.stdout))
    return [None if at in refused else next(encodings, None) for at in range(len(lines))]
