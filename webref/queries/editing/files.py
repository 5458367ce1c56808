"""A user's file: its language, and the target and the processors that it is for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import PurePath
from typing import Literal, TypeAlias

from webref.driver.targets import platform_of
from webref.listings.styles import signed_target
from webref.model.errors import NotFoundError
from webref.queries.explain.given import code_units
from webref.queries.explain.instructions import mnemonics
from webref.queries.instructions.target import target_of
from webref.queries.naming import Processor, processors_called
from webref.queries.processors.feature import has_feature_page
from webref.store.snapshot import Snapshot
from webref.targets.known import TARGETS
from webref.targets.schema import KnownTarget
from webref.targets.triples import processor_in

Language: TypeAlias = Literal["assembly", "ir", "mir", "c", "opencl"]

_NAMES: dict[Language, str] = {  # files' suffixes, and editors' names for them
    "assembly": "s asm ptx isa gas nasm assembly txt test",
    "ir": "ll llvm",
    "mir": "mir llvm-mir",
    "opencl": "cl clcpp opencl",
    "c": "c h cc cpp cxx hpp hh inc hip cu cuh cuda cuda-cpp",
}
_LANGUAGES = {name: language for language, names in _NAMES.items() for name in names.split()}
# Each starts with plain text, which a regular expression finds quickly in a large file.
_RUN = re.compile(r"RUN:(?:[^\n]*\\\r?\n)*[^\n]*")
_IN_COMMAND = re.compile(
    r"(?<![\w-])--?(?:m?triple|target|m?arch|mcpu|target-cpu|offload-arch|cuda-gpu-arch)[= ] *[\"']?([\w.-]+)"
)
_STATEMENTS = (
    re.compile(r'target triple *= *"([\w.-]+)'),
    re.compile(r'"target-cpu" *= *"([\w.-]+)'),
    re.compile(r"\.(?:amdgcn_target|amd_amdgpu_isa|cpu|machine|target)[ \t]+[\"']?([\w.-]+)"),
)
_FEATURE_LISTS = (
    re.compile(r"-(?:mattr|target-feature)[= ] *[\"']?([\w.,+-]+)"),
    re.compile(r'"target-features" *= *"([\w.,+-]+)'),
    re.compile(r'target *\( *"([\w.,+-]+)'),
    re.compile(r"\.(?:arch_extension|option[ \t]+arch,)[ \t]+([\w.,+-]+)"),
    re.compile(r" -m([a-z][\w.-]+)(?=\s)"),
)
_CHECK_PREFIXES = re.compile(r"check-prefix(?:es)?[= ]([\w,-]+)")
# A disassembly's address and bytes can stand before it.
_FIRST_WORD = re.compile(
    r"^[ \t]*(?:[\da-f]+:[ \t]+(?:(?:[\da-f]{2}){1,4}[ \t]+)*+)?([a-zA-Z][\w.]*)(?![\w.]*:)", re.MULTILINE
)
_SAMPLE_CHARACTERS, _SAMPLE_WORDS, _MOST_NAMES = 50_000, 200, 200


@dataclass(frozen=True)
class Setting:
    """What holds where the file itself does not say."""

    target: str = ""
    cpu: str = ""


@dataclass(frozen=True)
class Machines:
    units: tuple[str, ...] = ()  # none where the target is not known, or not in the snapshot
    processors: tuple[Processor, ...] = ()
    targets: tuple[KnownTarget, ...] = ()  # those that are named, whether or not the snapshot has them
    added: tuple[str, ...] = ()  # features that the file turns on, and that some of its processors lack


@dataclass(frozen=True)
class OpenFile:
    language: Language
    lines: Sequence[str]
    machines: Machines
    by_check_prefix: dict[str, Machines]  # those of the RUN lines that use it


def language_of(path: str, editors_name: str = "") -> Language | None:
    """None for a file that is left to other servers, as TableGen's are."""
    suffix = PurePath(path).suffix[1:].lower()
    return None if suffix == "td" else _LANGUAGES.get(suffix) or _LANGUAGES.get(editors_name.lower())


def read_file(snapshot: Snapshot, language: Language, text: str, setting: Setting) -> OpenFile:
    stated = [name for pattern in _STATEMENTS for name in pattern.findall(text)]
    commanded: list[str] = []
    by_prefix: dict[str, list[str]] = {}
    for run in _RUN.findall(text):
        names = _IN_COMMAND.findall(run)
        commanded += names
        for prefix in ",".join(_CHECK_PREFIXES.findall(run) or ["CHECK"] * ("FileCheck" in run)).split(","):
            by_prefix.setdefault(prefix, []).extend(names)
    machines = _machines(snapshot, [*stated, *commanded])
    if not machines.processors:
        machines = _completed(snapshot, machines, language, text, setting)
    features = {
        name for pattern in _FEATURE_LISTS for own in set(pattern.findall(text)) for name in own.split(",")
    }
    checked = {
        prefix: _with_added(snapshot, _machines(snapshot, [*stated, *names]), features)
        for prefix, names in islice(by_prefix.items(), _MOST_NAMES)
    }
    machines = _with_added(snapshot, machines, features)
    lines = re.split(r"\r\n|[\r\n]", text)
    return OpenFile(language, lines, machines, {key: own for key, own in checked.items() if own.processors})


def _machines(snapshot: Snapshot, stated: Iterable[str]) -> Machines:
    """`stated` holds triples, processors, and target IDs, which are both."""
    names = list(islice(dict.fromkeys(name.lower() for name in stated), _MOST_NAMES))
    targets = tuple(dict.fromkeys(filter(None, map(snapshot.memo(_target_of), names))))
    units = _units_of(snapshot, targets) if targets else code_units(snapshot)
    processors = dict.fromkeys(
        Processor(unit, cpu)
        for name in names
        for cpu in (name, name.partition("--")[2], name.split("-", 4)[-1], processor_in(name))
        for unit in units
        if cpu in target_of(snapshot, unit).processors and (targets or cpu != "generic")
    )
    own = units if targets else (each.unit for each in processors)
    return Machines(tuple(dict.fromkeys(own)), tuple(processors), targets)


def _with_added(snapshot: Snapshot, machines: Machines, features: Iterable[str]) -> Machines:
    turned_on = sorted({name.removeprefix("+") for name in features})
    added = (
        name
        for each in machines.processors
        for usual in islice(target_of(snapshot, each.unit).processors[each.name].modes.values(), 1)
        for name in turned_on
        if name not in usual and snapshot.memo(has_feature_page, each.unit)(name)
    )
    return replace(machines, added=tuple(dict.fromkeys(added)))


def _target_of(_snapshot: Snapshot, triple: str) -> KnownTarget | None:
    spelled = triple.replace("x86-64", "x86_64")
    return next((own for own in TARGETS.values() if own.triple and platform_of(own, 0).owns(spelled)), None)


def _units_of(snapshot: Snapshot, targets: Sequence[KnownTarget]) -> list[str]:
    return [unit for unit in code_units(snapshot) if snapshot.unit(unit).known_target in targets]


def _completed(
    snapshot: Snapshot, own: Machines, language: Language, text: str, setting: Setting
) -> Machines:
    """For a file that names no processor. The setting never overrules its target."""
    if not own.targets and language == "assembly":
        own = _recognised(snapshot, text[:_SAMPLE_CHARACTERS])
    is_named = bool(own.targets or own.units)
    units = own.units if is_named else tuple(_units_called(snapshot, setting.target))
    chosen = [
        each
        for each in _processors_called(snapshot, setting.cpu)
        if each.unit in units or not (units or is_named)
    ]
    return Machines(units or tuple(each.unit for each in chosen[:1]), tuple(chosen[:1]), own.targets)


def check_setting(snapshot: Snapshot, setting: Setting) -> None:
    """Raises the error that says what is wrong with it."""
    if setting.target:
        snapshot.unit(setting.target)
    if setting.cpu:
        processors_called(snapshot, setting.cpu)


def _units_called(snapshot: Snapshot, target: str) -> Iterator[str]:
    with suppress(NotFoundError):
        yield snapshot.unit(target).name


def _processors_called(snapshot: Snapshot, cpu: str) -> Iterator[Processor]:
    with suppress(NotFoundError):
        yield from snapshot.memo(processors_called)(cpu) if cpu else ()


def _recognised(snapshot: Snapshot, text: str) -> Machines:
    """By a directive that only one target has, or else by being the only one to know most of the words."""
    if signed := TARGETS.get(signed_target(text)):
        return Machines(tuple(_units_of(snapshot, [signed])), (), (signed,))
    words = {found[1].lower() for found in islice(_FIRST_WORD.finditer(text), _SAMPLE_WORDS)}
    counts = {unit: len(words & snapshot.cached(mnemonics, unit).keys()) for unit in code_units(snapshot)}
    most = max(counts.values(), default=0)
    best = [unit for unit, count in counts.items() if count == most]
    return Machines((best[0],)) if len(best) == 1 and most > len(words) * 0.6 else Machines()
