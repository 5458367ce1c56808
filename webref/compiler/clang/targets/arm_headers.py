"""Arm's intrinsic headers, and how the records that generate them spell their names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from webref.compiler.clang.headers.header import (
    Declared,
    Header,
    Origin,
    Variant,
    kin_by_parts,
    record_place,
)
from webref.compiler.machine import Machine
from webref.model.intrinsics.c_intrinsics import Kin
from webref.model.intrinsics.intrinsic import feature_names
from webref.model.intrinsics.requirements import together
from webref.model.records.record import Record, RecordSet

_ELEMENT = r"(?:[supfbc]|bf|mf)\d+"
_TYPE_SPEC = re.compile(r"([A-Z]*)([a-z])")
_LETTERS = {
    "c": ("s", 8),
    "s": ("s", 16),
    "i": ("s", 32),
    "l": ("s", 64),
    "k": ("s", 128),
    "q": ("s", 128),
    "h": ("f", 16),
    "f": ("f", 32),
    "d": ("f", 64),
    "b": ("bf", 16),
    "m": ("mf", 8),
}
_NEON_KINDS = {"U": "u", "P": "p"}
_SVE_KINDS = {"U": "u", "P": "b", "Q": "c"}
_SCALAR_LETTERS = {8: "b", 16: "h", 32: "s", 64: "d"}
_C_KINDS = {"s": "int", "u": "uint", "p": "poly", "f": "float", "bf": "bfloat", "mf": "mfloat"}
# The letters of an SVE prototype that stand for one type, and for the record's own.
_FIXED_TYPES = {"k": "s32", "l": "s64", "m": "u32", "n": "u64"}
_OWN_TYPE = "da234"


def _element(spec: tuple[str, str], kinds: Mapping[str, str]) -> tuple[str, int]:
    modifiers, letter = spec
    kind, bits = _LETTERS.get(letter, ("", 0))
    return next((kinds[each] for each in modifiers if each in kinds), kind), bits


class _OneFile(Header):
    def __init__(self, *variants: Variant) -> None:
        self.variants = variants or self.variants

    def files(self, read: Callable[[str], str | None]) -> list[str]:
        return [self.name]


class Acle(_OneFile):
    name = "arm_acle.h"


class Neon(_OneFile):
    name = "arm_neon.h"
    table = "arm_neon.td"
    private = re.compile(r"__|splatq?_lane")

    def untyped_parameter(self, name: str, position: int) -> str:
        access = re.fullmatch(r"v(ld|st)\w*?_([a-z]+)(\d+)(?:_x\d)?", name)
        if not access or position:
            return "int"
        return f"{'const ' * (access[1] == 'ld')}{_C_KINDS.get(access[2], access[2])}{access[3]}_t *"

    def origins(self, records: RecordSet, declared: Sequence[Declared]) -> Mapping[str, Origin]:
        """A record for 32-bit processors can make the same name as another for 64-bit ones."""
        is_64_bit = any(each.name == "vaddq_f64" for each in declared)
        ordered = sorted(records.of_class("Inst"), key=lambda record: _is_for_64_bits(record) == is_64_bit)
        return {
            kin.name: Origin(record_place(record), (record.string("Name").partition("_")[0], kin))
            for record in ordered
            for kin in _neon_names(record)
        }


class HalfFloats(Neon):
    name = "arm_fp16.h"
    table = "arm_fp16.td"
    variants = (Variant("fullfp16"),)


def _is_for_64_bits(record: Record) -> bool:
    return re.search(r"(?<!!)defined\(__aarch64__\)", record.string("ArchGuard")) is not None


def _neon_names(record: Record) -> Iterator[Kin]:
    stem, *parts = record.string("Name").split("_")
    count = [parts.pop()] if parts and re.fullmatch(r"x\d", parts[-1]) else []
    others = _TYPE_SPEC.findall(record.string("CartesianProductWith"))
    for modifiers, letter in _TYPE_SPEC.findall(record.string("Types")):
        kind, bits = _element((modifiers, letter), _NEON_KINDS)
        is_wide, is_scalar = "Q" in modifiers or "H" in modifiers, "S" in modifiers
        start = stem + "q" * ("Q" in modifiers) + (_SCALAR_LETTERS.get(bits, "") if is_scalar else "")
        width = "scalar" if is_scalar else "128" if is_wide else "64"
        sources = ([f"{k}{b}"] for k, b in (_element(spec, _NEON_KINDS) for spec in others))
        endings = [[*parts, f"{kind}{bits}", *count, *source] for source in (*sources, [])]
        for ending in endings:
            yield kin_by_parts("_".join((start, *ending)), ending, _ELEMENT, "", width)
        if any(re.fullmatch(_ELEMENT, part) for part in parts):  # it may already have its types
            for first in (start, stem):
                yield kin_by_parts("_".join((first, *parts)), parts, _ELEMENT, "", width)


class Sve(_OneFile):
    name = "arm_sve.h"
    table = "arm_sve.td"
    variants = (Variant("sve"),)
    private = re.compile(r"__(?!arm_)")
    recordless = re.compile(r"svreinterpret_|__arm_|svundef_za|svcvtnt_\w+_x$|svcvtxnt_\w+_x$")

    def checking_features(self, machine: Machine, records: RecordSet | None) -> Sequence[str]:
        """With fewer, Clang would take some of SVE's own intrinsics for those of the streaming mode."""
        instructions = records.of_class("Inst") if records else []
        guards = {
            record.string(field) for record in instructions for field in ("SVETargetGuard", "TargetGuard")
        }
        return sorted({"sme", *feature_names(",".join(guards))} & machine.features.keys())

    def origins(self, records: RecordSet, declared: Sequence[Declared]) -> Mapping[str, Origin]:
        alike: dict[str, list[tuple[re.Pattern[str], Record]]] = defaultdict(list)
        for record in records.of_class("Inst"):
            template = re.sub(r"[\[\]]", "", record.string("Name")) + record.string("MergeSuffix")
            alike[_skeleton(template)].append((_sve_pattern(template, record), record))
        found = {}
        for each in declared:
            full = re.sub(r"__builtin_s[vm]e_", "", each.overloads[0].builtin).removesuffix("_fpm")
            if made := next((r for pattern, r in alike[_skeleton(full)] if pattern.fullmatch(full)), None):
                found[each.name] = Origin(record_place(made), streaming_requires=_when_streaming(made))
        return found

    def kin(self, name: str) -> tuple[str, Kin]:
        family, *parts = name.split("_")
        return family, kin_by_parts(name, parts, _ELEMENT, "[mxz]", "scalable")


class Sme(Sve):
    name = "arm_sme.h"
    table = "arm_sme.td"
    variants = (Variant("sme"),)
    attributes = '__arm_streaming __arm_inout("za")'


def _when_streaming(record: Record) -> str:
    """Empty unless it can be called in both of the processor's modes."""
    if "VerifyRuntimeMode" not in record.refs("Flags") or not record.string("SMETargetGuard"):
        return ""
    return together(("sme", record.string("SMETargetGuard")))


def _skeleton(name: str) -> str:
    return re.sub(rf"(?<=_)(?:{_ELEMENT})|\{{.\}}", "T", name)


def _sve_pattern(template: str, record: Record) -> re.Pattern[str]:
    specs = _TYPE_SPEC.findall(record.string("Types"))
    own = "|".join("{}{}".format(*_element(spec, _SVE_KINDS)) for spec in specs)

    def types(placeholder: re.Match[str]) -> str:
        letter = "d" if placeholder[1] == "d" else record.string("Prototype")[int(placeholder[1]) :][:1]
        is_own = placeholder[1] == "d" or (letter in _OWN_TYPE and "{d}" not in template)
        return _FIXED_TYPES.get(letter) or f"(?:{own if is_own else _ELEMENT})"

    return re.compile(re.sub(r"\{(.)\}", types, template))


class Mve(_OneFile):
    name = "arm_mve.h"
    table = "arm_mve.td"
    variants = (Variant("mve", "cortex-m55"),)
    private = re.compile(r"__")  # each name has a twin that starts with __arm_

    def requirement(self, name: str) -> str:
        return "mve.fp" if re.search(r"_f(?:16|32)", name) else ""

    def origins(self, records: RecordSet, declared: Sequence[Declared]) -> Mapping[str, Origin]:
        made = {
            "_".join(filter(None, (record.string("basename") or record.name, suffix))): record
            for record in records.of_class("Intrinsic")
            for suffix in (*record.refs("params"), "")
        }
        full = {each.name: each.overloads[0].builtin.removeprefix("__builtin_arm_mve_") for each in declared}
        # The polynomial types of a name are not its record's.
        found = {name: made.get(long) or made.get(long.rpartition("_")[0]) for name, long in full.items()}
        return {name: Origin(record_place(record)) for name, record in found.items() if record}

    def kin(self, name: str) -> tuple[str, Kin]:
        family, *parts = name.split("_")
        return family, kin_by_parts(name, parts, _ELEMENT, "[mxzp]", "128")
