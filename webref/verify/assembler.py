"""Whether llvm-mc can speak for a unit."""

import re

from webref.model.corpus import Unit
from webref.tools.triples import TRIPLES
from webref.verify.bench import Bench


def why_not_comparable(bench: Bench, unit: Unit) -> str:
    """Empty where the llvm-mc at hand was built from the unit's target at the tree's release."""
    version = bench.snapshot.manifest.provenance.llvm_version or ""
    if not re.fullmatch(rf"{bench.major}\.\d+\.\d+", version):
        return f"the tree is no release of LLVM {bench.major}, so llvm-mc's {unit.name} is another"
    triple = TRIPLES.get(unit.name)
    if triple is None or "unable to get target" in bench.run("llvm-mc", [f"-triple={triple}"]).stderr:
        return f"llvm-mc was built without {unit.name}"
    return ""
