"""Where libclc implements each OpenCL builtin, and what those files call."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from webref.model.intrinsics.intrinsic import Intrinsic, without_suffix
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS, OPENCL
from webref.model.source.extent import LIBCLC, names_target
from webref.queries.builtins.emission import links_from
from webref.queries.compiled.code import compiled_facts
from webref.queries.intrinsics.selection import Opcode, compiled_opcodes, known_opcodes, selections
from webref.store.snapshot import Snapshot
from webref.text.lines import decode_text

_GENERIC = "generic"
_FRAME_FOLDERS = ("libclc", "clc", "opencl", "lib")
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*|^;[^\n]*", re.DOTALL | re.MULTILINE)
_DEFINED = re.compile(r"_CLC_DEF\b[\w\s*]*?\b(\w+) ?\(|^define [^@\n]*@(\w+)\(", re.MULTILINE)
_INCLUDED = re.compile(r'^# *(?:include|define __CLC_BODY) +[<"]([^>"]+\.inc)[>"]', re.MULTILINE)
_INTRINSIC = re.compile(r'["@](llvm(?:\.\w+)+)|"llvm\." *__CLC_XSTR\((\w+)\)')
_BUILTIN = re.compile(r"\b__builtin_\w+")
_FORM = re.compile(r"(?:a?_half)?\d*(?:_rt[enpz])?$")  # as vload.cl makes vload4 and vloada_half2
_STRICT = "llvm.experimental.constrained."
_MOST_OPCODES = 6
_IR_TYPES = {"char": "i8", "short": "i16", "int": "i32", "long": "i64"}
_FLOATS = frozenset({"half", "float", "double"})
_SCALAR = re.compile(r"\b(?:i\d+|half|bfloat|float|double)\b")


class CalledIntrinsic(Struct):
    name: str
    opcodes: list[tuple[str, str]]  # the first that it becomes, each with its unit


class Implementation(Struct):
    place: Place
    variant: str  # libclc's folder: `generic`, or such as `amdgcn`
    builtins: list[str]  # that its file calls
    intrinsics: list[CalledIntrinsic]


def implementations(snapshot: Snapshot, name: str, elements: Collection[str]) -> list[Implementation]:
    """The generic ones, and then those for the indexed targets. `elements` are the types of its overloads."""
    types = {_IR_TYPES.get(element.removeprefix("u"), element) for element in elements}
    found = []
    for place in snapshot.cached(_places).get(name, ()):
        text = _with_bodies(snapshot, place.path)
        builtins = [
            (entry.unit, builtin)
            for builtin in dict.fromkeys(_BUILTIN.findall(text))
            for entry in snapshot.entries.named(builtin)
            if entry.kind == "builtin"
        ]
        listed = list(dict.fromkeys(builtin for _, builtin in builtins))
        emitted = (each for each in _emitted(snapshot, builtins) if _can_take(snapshot, each, types))
        called = list(_intrinsics(snapshot, [*_spelled(text), *emitted], types))
        found.append(Implementation(place, _variant(place.path), listed, called))
    return sorted(found, key=lambda own: own.variant != _GENERIC)


def _places(snapshot: Snapshot) -> dict[str, list[Place]]:
    targets = {unit.target for unit in snapshot.manifest.units if unit.target}
    names = snapshot.entries.names("opencl", OPENCL)
    by_stem: dict[str, set[str]] = defaultdict(set)
    for name in names:
        by_stem[name].add(name)
        if (family := _FORM.sub("", name)) not in names:
            by_stem[family].add(name)
    places: dict[str, list[Place]] = defaultdict(list)
    for path in snapshot.files.walk(LIBCLC):
        is_wanted = _variant(path) == _GENERIC or any(names_target(target, path) for target in targets)
        if is_wanted and "/lib/" in path and path.endswith((".cl", ".ll")):
            text, stem = _code(snapshot, path), posixpath.splitext(posixpath.basename(path))[0]
            defined = {name for both in _DEFINED.findall(text) for name in both}.intersection(names)
            for name in defined | by_stem.get(stem.removeprefix("clc_"), set()):
                places[name].append(Place(path, _line_of(name, text)))
    return {name: sorted(own, key=lambda at: "/clc_" in at.path) for name, own in places.items()}


def _variant(path: str) -> str:
    return next((folder for folder in path.split("/") if folder not in _FRAME_FOLDERS), "")


def _code(snapshot: Snapshot, path: str) -> str:
    """Without its comments, and with every line in its place."""
    text = decode_text(snapshot.files.read(path) or b"")
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def _line_of(name: str, text: str) -> int:
    """Of its definition; where a macro makes that, the first line that spells it, else the first of code."""
    spellings = (
        rf"_CLC_DEF\b[^;{{}}]*?\b(?:__clc_)?({name}) ?\(",
        rf"^(?!# *include).*\b({name})\b",
        r"^(?!# *include)(\S)",
    )
    found = next(filter(None, (re.search(spelling, text, re.MULTILINE) for spelling in spellings)), None)
    return text.count("\n", 0, found.start(1)) + 1 if found else 1


def _with_bodies(snapshot: Snapshot, path: str) -> str:
    """The file's code, and that of the files beside it which it includes."""
    paths, texts = [path], []
    for own in paths:
        texts.append(_code(snapshot, own))
        beside = (
            posixpath.normpath(f"{posixpath.dirname(own)}/{name}") for name in _INCLUDED.findall(texts[-1])
        )
        paths += [
            other for other in dict.fromkeys(beside) if other not in paths and snapshot.files.get(other)
        ]
    return "\n".join(texts)


def _spelled(text: str) -> list[str]:
    """The intrinsics that the code names."""
    written: list[str] = []
    for whole, macro in _INTRINSIC.findall(text):
        written += (
            [whole] if whole else (f"llvm.{end}" for end in re.findall(rf"# *define {macro} +(\w+)", text))
        )
    return written


def _emitted(snapshot: Snapshot, builtins: Iterable[tuple[str, str]]) -> list[str]:
    """The intrinsics of the builtins, each given with its unit. libclc is not built for strict floats."""
    names = (link.target for unit, builtin in builtins for link in links_from(snapshot, unit, builtin))
    return [name for name in names if not name.startswith(_STRICT)]


def _can_take(snapshot: Snapshot, intrinsic: str, types: Collection[str]) -> bool:
    """A builtin picks its intrinsic by the type, so `abs`, which is for integers, is no llvm.fabs."""
    stored = snapshot.facts.get(Intrinsic, INTRINSICS, intrinsic)
    is_for_floats = stored and any(first.instance in _FLOATS for first in stored.type_parameters[:1])
    return not is_for_floats or not _FLOATS.isdisjoint(types)


def _intrinsics(snapshot: Snapshot, written: list[str], types: Collection[str]) -> Iterator[CalledIntrinsic]:
    known = snapshot.cached(_intrinsic_names)
    for name in dict.fromkeys(filter(None, (without_suffix(spelling, known) for spelling in written))):
        opcodes = called_opcodes(snapshot, name, types)
        named = [(opcode.unit, opcode.mnemonic) for opcode in opcodes if opcode.mnemonic]
        # libclc is built for GPUs, so their code matters most.
        on_gpus = [(unit, mnemonic) for unit, mnemonic in named if snapshot.unit(unit).known_target.is_gpu]
        yield CalledIntrinsic(name, (on_gpus or named)[:_MOST_OPCODES])


def called_opcodes(snapshot: Snapshot, intrinsic: str, types: Collection[str]) -> list[Opcode]:
    """Of an overloaded intrinsic, only what was compiled for one of the builtin's own types."""
    facts = compiled_facts(snapshot, "intrinsic", intrinsic)
    stored = snapshot.facts.get(Intrinsic, INTRINSICS, intrinsic)
    if stored and not stored.type_parameters:
        return known_opcodes(selections(snapshot, intrinsic), facts)
    found = []
    for fact in facts:
        own = (each for each in fact.compilations if "".join(_SCALAR.findall(each.instance)[:1]) in types)
        found += compiled_opcodes(replace(fact, compilations=tuple(own)))
    return found


def _intrinsic_names(snapshot: Snapshot) -> frozenset[str]:
    return frozenset(snapshot.entries.names("intrinsic", INTRINSICS))
