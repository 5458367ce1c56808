"""riscv_vector.h declares next to nothing: the compiler makes each function when it is first named.

So the likely names are worked out from riscv_vector.td, and clang says which exist, and with what types.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from msgspec.structs import replace

from webref.compiler.clang.headers.functions import split_function_type
from webref.compiler.clang.headers.header import (
    Declared,
    Dump,
    Header,
    Origin,
    Overload,
    Variant,
    kin_by_parts,
    record_place,
)
from webref.compiler.clang.targets.riscv_types import suffixes
from webref.compiler.machine import Machine
from webref.model.intrinsics.c_intrinsics import Kin
from webref.model.intrinsics.calls import Declaration, Parameter
from webref.model.intrinsics.compiled import Line
from webref.model.intrinsics.intrinsic import FEATURE_NAME
from webref.model.intrinsics.requirements import together
from webref.model.places import Place
from webref.model.records.record import Record, RecordSet

_PREFIX = "__riscv_"
_CLASS = "RVVBuiltin"
_BUILTIN = "__builtin_rvv_"
_POLICIES = ("", "_m", "_tu", "_tum", "_tumu", "_mu")
_NAMES_AT_ONCE = 30_000
_FOUND = re.compile(rf"UsingShadowDecl .* '({_PREFIX}\w+)' '(.*)'")
_TYPE = r"(?:[iufe]|bf)\d+(?:mf?\d(?:x\d)?)?|b\d+"
_SHAPE = re.compile(r"([a-z]+\d+)(mf?\d)?(x\d)?")
_USUAL_TYPES = re.compile(r"(?<!mf\d)_[iuf]32m1(?:x\d)?(?:_|$)")
_POLICY = re.compile(r"(?:_rm)?_(?:m|tu|tum|tumu|mu)$|_rm$")
_IN_ONE_REGISTER = re.compile(r"(?<!mf\d)_[a-z]+\d+m1(?:_b\d+)?$|_v(?:create_v|undefined)_i32m1x\d$")
_INDEXED = re.compile(rf"{_PREFIX}v[gs]et_v_")  # the range of their index differs from name to name
_GROUPING = re.compile(r"(?<=\d)mf?\d|(?<=bool)\d+")
_MASK_OR_TUPLE = re.compile(r"bool|\dx\d_t")
_SETTING = re.compile(r"vseti?vli .*\be(\d+), (mf?\d)")
_VECTOR = re.compile(r"\bv(u?int|b?float|bool)(\d+)(?:mf(\d))?")
_SETTING_NAME = re.compile(r"vsetvl(?:max)?_e(\d+)m(?:f(\d))?")
_HIGH_PRODUCT = re.compile(rf"{_PREFIX}v(?:mulh|smul)")  # only V has these for 64 bits
_GROUPED_ELEMENTS = re.compile(r"zvk(?:g|ned|nh|sed|sh)")  # a group takes 128 bits
_WIDEST_ELEMENT = 64


@dataclass(frozen=True)
class _Likely:
    name: str
    overloaded: str
    builtin: str
    record: Record


class Vector(Header):
    name = "riscv_vector.h"
    table = "riscv_vector.td"
    variants = (Variant("v"),)
    shares_pages = True

    def checking_features(self, machine: Machine, records: RecordSet | None) -> Sequence[str]:
        """With shorter registers, Clang refuses some calls before it looks at their constants."""
        return ("zvl256b",)

    def undeclared(self, records: RecordSet, dump: Dump) -> Iterator[Declared]:
        """Asks with few features at a time: with all, clang 19 has too many intrinsics, and mixes them up."""
        groups: dict[Variant, list[_Likely]] = defaultdict(list)
        for each in _likely_names(records):
            groups[_variant(each.record)].append(each)
        # Older lists leave it unsaid that arithmetic on halves takes more than moving them does.
        names_zvfh = any("zvfh" in _listed_features(record) for record in records.of_class(_CLASS))
        overloads: dict[str, dict[str, Overload]] = defaultdict(dict)
        for variant, likely in groups.items():
            names = {name: None for each in likely for name in (each.name, each.overloaded)}
            types = _ask_for(list(names), partial(dump, variant))
            for each in (each for each in likely if each.name in types):
                text = types[each.name][0]
                requires = _requirement(each.record, text, "zvfhmin" if names_zvfh else "zvfh")
                declaration = _declaration(text, *map(each.record.flag, ("HasVL", "HasFRMRoundModeOp")))
                overload = Overload(declaration, requires, variant, each.builtin)
                overloads[each.name].setdefault(text, overload)
                if text in types.get(each.overloaded, ()):
                    overloads[each.overloaded].setdefault(text, overload)
        for name, own in overloads.items():
            # Clang also declares overloads that differ only in their result, which no call can choose.
            counts = Counter(overload.declaration.types for overload in own.values())
            if usable := [overload for overload in own.values() if counts[overload.declaration.types] == 1]:
                builtins = tuple(dict.fromkeys(overload.builtin for overload in usable))
                yield Declared(name=name, overloads=usable, builtins=builtins)

    def origins(self, records: RecordSet, declared: Sequence[Declared]) -> Mapping[str, Origin]:
        found: dict[str, Origin] = {}
        origin = cache(lambda record: Origin(record_place(record)))
        for each in _likely_names(records):
            found.setdefault(each.name, origin(each.record))
            found.setdefault(each.overloaded, origin(each.record))
        for code in filter(None, (record.field("HeaderCode") for record in records.of_class("RVVHeader"))):
            for offset, line in enumerate(code.value.split("\n")):
                if macro := re.match(r"#define (\w+)", line):
                    found[macro[1]] = Origin(Place(code.path, code.line + offset))
        return found

    def widened(self, requires: str, name: str, declarations: Sequence[Declaration]) -> str:
        """Most of V is also in its subsets for embedded processors."""
        subsets = {_subset(name, each, requires) for each in declarations}
        subset = min(subsets, key=lambda text: (not text, len(text), text))
        if not subset:
            return requires
        return together([FEATURE_NAME.sub(lambda x: f"(v|{subset})" if x[0] == "v" else x[0], requires)])

    def kin(self, name: str) -> tuple[str, Kin]:
        family, *parts = name.removeprefix(_PREFIX).split("_")
        kin = kin_by_parts(name, parts, _TYPE, "m|tu|tum|tumu|mu" if parts[1:] else "tu|tum|tumu|mu")
        first, _, others = kin.element.partition("_")
        if kin.policy.startswith("m_") or (kin.policy == "m" and parts[-1] != "m"):  # as in vcpop_m_b8
            kin = replace(kin, form=f"m_{kin.form}".rstrip("_"), policy=kin.policy[2:])
        if shape := _SHAPE.fullmatch(first):
            # The mask type of a comparison follows from the rest.
            others = re.sub(r"^b\d+$", "", others) if shape[2] else others
            element = "_".join(filter(None, (shape[1] + (shape[3] or ""), others)))
            kin = replace(kin, element=element, width=shape[2] or "")
        return _PREFIX + family, kin

    def to_compile(self, declared: Sequence[Declared]) -> Iterator[tuple[Declared, Overload]]:
        """One name of each builtin, the name of each page, and more where the type is likely to matter."""
        of_builtin: dict[str, list[Declared]] = defaultdict(list)
        for each in declared:
            if each.is_macro or "_" not in each.name.removeprefix(_PREFIX):
                yield from super().to_compile([each])
            elif each.name.startswith(_POLICY.sub("", each.builtins[0].replace(_BUILTIN, _PREFIX))):
                of_builtin[each.builtins[0]].append(each)
        for builtin, names in of_builtin.items():
            usual = next((each for each in names if _USUAL_TYPES.search(each.name)), names[0])
            is_plain = not _POLICY.search(builtin) and "seg" not in builtin
            for each in names:
                if (
                    each is usual
                    or (is_plain and _IN_ONE_REGISTER.search(each.name))
                    or _INDEXED.match(each.name)
                ):
                    yield each, each.overloads[0]

    def likenesses(self, declaration: Declaration) -> Sequence[str]:
        return _likenesses(declaration.returns, declaration.types)

    def timed_records(self, line: Line, code: Sequence[Line]) -> tuple[str, ...]:
        """The real instruction has only the worst case of its pseudos, one for each grouping."""
        settings = [found for each in code[: code.index(line)] if (found := _SETTING.match(each.text))]
        if not settings:
            return (line.record,)
        pseudo = f"Pseudo{line.record}_{settings[-1][2].upper()}"
        return f"{pseudo}_E{settings[-1][1]}", pseudo, line.record


@cache
def _likenesses(returns: str, parameters: tuple[str, ...]) -> tuple[str, str]:
    """The same elements in other registers; then any types, with masks and tuples in the same places."""
    types = (returns, *parameters)
    marked = [(at, "bool" in each) for at, each in enumerate(types) if _MASK_OR_TUPLE.search(each)]
    return _GROUPING.sub("", ",".join(types)), str(marked)


@cache
def _variant(record: Record) -> Variant:
    return Variant(",".join(("v", *(_listed_features(record) or ("zvfh", "zvfbfmin")))))


@cache
def _listed_features(record: Record) -> tuple[str, ...]:
    return tuple(name.lower().replace("rv64", "64bit") for name in record.strings("RequiredFeatures"))


def _requirement(record: Record, function_type: str, for_halves: str) -> str:
    features = list(_listed_features(record))
    if re.search("_[fF]loat16", function_type) and not any(name.startswith("zvfh") for name in features):
        features.append(for_halves)
    if re.search("_bfloat16|__bf16", function_type) and not any("bf" in name for name in features):
        features.append("zvfbfmin")
    if record.string("Name").startswith("vsha2") and not any(name.startswith("zvknh") for name in features):
        features.append("zvknhb" if "int64" in function_type else "(zvknha|zvknhb)")  # only C++ says so
    return ",".join(("v", *features))


def _subset(name: str, declaration: Declaration, requires: str) -> str:
    """The least that stands in for V, by the vector specification. Empty where nothing does."""
    vectors = _VECTOR.findall(" ".join((declaration.returns, *declaration.types)))
    vectors += [("int", *shape) for shape in _SETTING_NAME.findall(name)]
    has_doubles = any((kind, bits) == ("float", "64") for kind, bits, _ in vectors)
    # It is the ratio of SEW to LMUL that needs elements of 64 bits, as with vint8mf8_t and vbool64_t.
    is_wide = any(int(bits) * int(fraction or 1) == _WIDEST_ELEMENT for _, bits, fraction in vectors)
    if _HIGH_PRODUCT.match(name) and "int64" in declaration.returns:
        return ""
    has_floats = any((kind, bits) == ("float", "32") for kind, bits, _ in vectors)
    least = "zve64d" if has_doubles else f"zve{64 if is_wide else 32}{'f' if has_floats else 'x'}"
    return least + ",zvl128b" * bool(_GROUPED_ELEMENTS.search(requires))


def _likely_names(records: RecordSet) -> Iterator[_Likely]:
    for record in records.of_class(_CLASS):
        name = record.string("Name")
        overloaded = record.string("OverloadedName") or name.partition("_")[0]
        rounding = "_rm" * record.flag("HasFRMRoundModeOp")
        policies = _POLICIES if record.flag("HasMasked") else ("", "_tu")
        for suffix, overloaded_suffix in suffixes(record):
            for policy in policies:
                yield _Likely(
                    f"{_PREFIX}{name}{suffix}{rounding}{policy}",
                    f"{_PREFIX}{overloaded}{overloaded_suffix}{policy.removesuffix('_m')}",
                    f"{_BUILTIN}{name}{rounding}{policy}",
                    record,
                )


def _ask_for(names: Sequence[str], dump: Callable[[Sequence[str]], str]) -> dict[str, list[str]]:
    """The types of those that exist."""
    types: dict[str, list[str]] = defaultdict(list)
    for start in range(0, len(names), _NAMES_AT_ONCE):
        lines = [f"using ::{name};" for name in names[start : start + _NAMES_AT_ONCE]]
        for name, text in _FOUND.findall(dump(lines)):
            types[name].append(text)
    return types


@cache
def _declaration(function_type: str, has_length: bool, has_rounding: bool) -> Declaration:
    """With the header's names for the vector types."""
    returns, listed = split_function_type(function_type.replace("__rvv_", "v"))
    parameters = [Parameter(name) for name in listed.split(", ") if name]
    if has_length and parameters:
        parameters[-1] = replace(parameters[-1], name="vl")
    if has_rounding:
        parameters[-2] = replace(parameters[-2], name="frm", is_constant=True)
    return Declaration(returns, tuple(parameters))
