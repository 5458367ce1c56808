"""How AMDGPU's intrinsics must be called to give the code that a kernel would get."""

import re
from collections.abc import Sequence
from dataclasses import replace

from webref.catalog.intrinsics.ir_types import IrType
from webref.catalog.intrinsics.verifier_rules import Rule

GLOBAL_POINTER = "ptr addrspace(1)"

# All tables are by the name after `llvm.amdgcn.`.
# The arguments that must be the same in all lanes. Passed in VGPRs, they cost a loop or a v_readfirstlane.
_UNIFORM = {
    r"s\..*|inverse\.ballot|init\.exec.*|ds\.(?:append|consume|ordered\..*)|lds\.direct\.load": (0,),
    r"readlane|ds\.gws\.(?:init|barrier|sema\.br)|.*load\.(?:to\.)?lds": (1,),
    r"ds\.gws\..*": (0,),
    r"writelane": (0, 1),
    r"permlanex?16": (2, 3),
    r"interp\.(?:mov|p[12](?:\.f16)?)|lds\.param\.load|exp\.row": (-1,),
}
_ORDERED_INDEX = 5  # of ds.ordered.*; from gfx10 on, its top byte is a count of dwords
# Immediates that give the general form. A test's can set a modifier, or turn a part of the operation off.
_IMMEDIATES = {
    r"fcmp": {2: "1"},
    r"icmp": {2: "32"},
    r"ds\.ordered\..*": {_ORDERED_INDEX: str(1 << 24), 6: "true", 7: "true"},
    r"(?:global\.)?load\.(?:to\.)?lds": {2: "4", -2: "0", -1: "0"},
    r"exp(?:\.compr|\.row)?": {0: "0", 1: "15"},
    r"mfma\.scale\..*": {3: "0", 4: "0", 5: "0", 7: "0"},
    r"mfma\..*": {-3: "0", -2: "0", -1: "0"},
    r"smfmac\..*": {-2: "0", -1: "0"},
    r"(?:mov|update)\.dpp": {-4: "27", -3: "15", -2: "15"},  # reverses each four lanes
    r"image\.(?!bvh).*": {-2: "0", -1: "0"},
    r"(?:raw|struct)\..*buffer\..*|s\.buffer\.load": {-1: "0"},  # the cache policy
    r"s\.waitcnt": {0: "0"},
}
_ALL_CHANNELS = re.compile(r"image\.(?:load|sample|getresinfo)\..*")
_IN_KERNELS = re.compile(r"kernarg\.segment\.ptr|groupstaticsize")
_IN_SHADERS = re.compile(
    r"s\.wait.*|exp(?:\..*)?|kill|ps\.live|init\.exec.*|implicit\.buffer\.ptr|lds\.(?:param|direct)\.load"
    r"|wqm\.demote|(?:soft|strict\.)?w[qw]m|set\.inactive"
)
_DESCRIPTORS = ("v4i32", "p8")
ARGUMENT_BITS = 31 * 32  # that a function takes in VGPRs; further arguments go on the stack


def rules(name: str, results: Sequence[IrType], parameters: Sequence[IrType], rule: Rule) -> list[Rule]:
    """A function's entry swallows a wait, and saves registers around whole-wave code. A shader's does not."""
    name = name.removeprefix("llvm.amdgcn.")
    immediates = next((given for pattern, given in _IMMEDIATES.items() if re.fullmatch(pattern, name)), {})
    uniform = rule.uniform | _uniform(name, parameters)
    rule = replace(rule, uniform=uniform, convention=rule.convention or "amdgpu_gfx" * bool(uniform))
    if _ALL_CHANNELS.fullmatch(name) and results and results[0].count:
        rule = replace(rule, arguments=rule.arguments | {0: str(2 ** results[0].count - 1)})
    storing = replace(rule, result_pointer=GLOBAL_POINTER)
    if _IN_KERNELS.fullmatch(name):
        found = [replace(storing, convention="amdgpu_kernel"), rule]
    elif (
        _IN_SHADERS.fullmatch(name)
        or sum(each.count * each.scalar.bits for each in parameters) >= ARGUMENT_BITS
    ):
        returns_floats = all(result.scalar.kind == "float" for result in results)  # integers go to SGPRs
        shader = rule if returns_floats else storing
        found = [replace(shader, convention="amdgpu_ps"), replace(shader, convention="amdgpu_cs"), rule]
    else:
        found = [rule]
    if not immediates:
        return found
    older = immediates | {_ORDERED_INDEX: "0"} if _ORDERED_INDEX in immediates else immediates
    return [
        replace(each, arguments=given | each.arguments) for each in found for given in (immediates, older)
    ]


def _uniform(name: str, parameters: Sequence[IrType]) -> frozenset[int]:
    count, suffixes = len(parameters), [found.suffix for found in parameters]
    listed = next((positions for pattern, positions in _UNIFORM.items() if re.fullmatch(pattern, name)), ())
    uniform = {at % count for at in listed if count}
    if name.startswith("s."):
        uniform.update(range(count))
    elif re.match(r"image\.|(?:raw|struct)\.", name):
        image = [at for at, suffix in enumerate(suffixes) if suffix == "v8i32"][-1:]
        others = [at for at, suffix in enumerate(suffixes) if suffix in _DESCRIPTORS and [at] > image][-1:]
        uniform.update(image, others)
        if not name.startswith("image."):  # soffset, before the format or the offset, and the cache policy
            uniform.add(count - (3 if "tbuffer" in name or name.endswith(".lds") else 2))
    return frozenset(uniform)
