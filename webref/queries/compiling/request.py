"""What a reader asks to have compiled, checked against a snapshot and made a job for each processor."""

import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath

from msgspec import Struct

from webref.decode.machine import release_of
from webref.driver import modules
from webref.driver.job import GPU_LANGUAGES, LANGUAGES, LEVELS, SELECTORS, Job
from webref.driver.targets import Platform, platform_of
from webref.model.errors import BadInputError
from webref.model.intrinsics.compiled import CompilerUse
from webref.model.processors import SubtargetTable
from webref.queries.encodings.requests import find_switches
from webref.queries.page import nearest
from webref.store.snapshot import Snapshot

MAX_SOURCE_SIZE = 1 << 20
TOO_LARGE = "the source is more than the limit of 1 MB; compile it in parts"
MOST_PROCESSORS = 16

_OTHER_NAMES = {
    **dict.fromkeys(("ll", "llvm", "llvm ir"), "ir"),
    **dict.fromkeys(("c++", "cc", "cxx", "hpp"), "cpp"),
    **dict.fromkeys(("cl", "opencl c"), "opencl"),
    "h": "c",
}
# The first that is found tells the language of a text that comes without one.
_SIGNS = {
    "ir": r"^(?:define|declare) [^@\n]*@|^target triple =",
    "hip": r"\b__(?:global|device)__\b",
    "opencl": r"\b(?:__)?kernel\s+void\b",
    "cpp": r'\btemplate\s*<|\w::\w|\bnamespace\b|\bconstexpr\b|extern "C"|#include <c[a-z]+>',
    "c": "",
}
_TRIPLE = re.compile(r"[a-z][\w.-]{0,79}", re.ASCII)


class CompileRequest(Struct, frozen=True):
    source: str
    language: str = ""  # the text tells, where it is empty
    cpus: tuple[str, ...] = ()
    level: str = ""
    mode: str = ""
    fast_math: bool = False
    features: str = ""
    selector: str = ""
    triple: str = ""
    shows_ir: bool = False


def language_of_file(name: str) -> str:
    """Empty where its suffix does not tell."""
    suffix = PurePath(name).suffix[1:].lower()
    return suffix if suffix in LANGUAGES else _OTHER_NAMES.get(suffix, "")


class Choices:
    """What a unit offers, and the reading of a request by it."""

    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        known = snapshot.unit(unit).known_target
        table = snapshot.facts.get(SubtargetTable, unit, "")
        if not known.triple or table is None:
            raise BadInputError(
                f"LLVM's released compilers have no back end for {unit}; choose another target"
            )
        self.unit, self.processors = unit, table.processors
        self._implies = {
            name: table.implies.get(name, ()) for name in snapshot.entries.names("feature", unit)
        }
        self.platform: Platform = platform_of(known, release_of(snapshot))
        self.languages = [name for name in LANGUAGES if GPU_LANGUAGES.get(name, known.name) == known.name]
        modes = (each.modes for each in self.processors.values())
        self.modes = sorted({mode for own in modes for mode in own if mode.startswith("wave")})
        use = snapshot.facts.get(CompilerUse, unit, "llc")
        options = (self.platform.usual_processors, use.processors[-2:] if use else (), ["generic"])
        present = ([name for name in names if name in self.processors] for names in options)
        self.usual_processors = next(filter(None, present), list(self.processors)[:1])

    def checked(self, request: CompileRequest) -> CompileRequest:
        """With each choice by its proper name, and those made that were left open."""
        if len(request.source) > MAX_SOURCE_SIZE or len(data := _bytes(request.source)) > MAX_SOURCE_SIZE:
            raise BadInputError(TOO_LARGE)
        if b"\0" in data:
            raise BadInputError("this is no text; give source code, and bitcode as `llvm-dis` prints it")
        source = data.decode("utf-8-sig").replace("\r\n", "\n")
        language = self._language(request.language, source)
        level = request.level.strip().lower().lstrip("-o")
        selector = {name.lower(): key for key, name in SELECTORS.items()}.get(request.selector.lower())
        mode = request.mode.strip().lower()
        return CompileRequest(
            source,
            language,
            self._cpus(request.cpus, modules.stated_processor(source) if language == "ir" else ""),
            _one_of("optimisation level", level or "2", LEVELS),
            _one_of("wave size", f"wave{mode}" if mode.isdecimal() else mode, self.modes),
            request.fast_math,
            self._features(request),
            _one_of("selector", selector or request.selector.strip().lower(), SELECTORS),
            self._triple(request.triple.strip()),
            request.shows_ir,
        )

    def job(self, request: CompileRequest, cpu: str) -> Job:
        """Takes a checked request. A processor that lacks the chosen wave size keeps its own."""
        modes, platform = self.processors[cpu].modes, self.platform
        usual = next(iter(modes))
        switches = [name for name in request.features.split(",") if name]
        switched = (mode for mode in modes if f"+{platform.mode_feature(mode)}" in switches)
        mode = request.mode if request.mode in modes else next(switched, usual)
        switches = [name for name in switches if name[1:] not in map(platform.mode_feature, self.modes)]
        added = [f"+{name}" for name in platform.constant_features(self._implies)]
        added += [f"+{platform.mode_feature(mode)}"] * (mode != usual)
        source, stated, is_ir = request.source, request.triple, request.language == "ir"
        if is_ir:
            own = modules.stated_triple(source)
            source, stated = modules.retargeted(source, cpu), stated or own * platform.owns(own)
        features = dict.fromkeys((*added, *(switches if is_ir else self._with_implied(switches))))
        held = modes[mode] | {name[1:] for name in features if name[0] == "+"}
        triple = platform.triple(cpu, held, stated, source)
        return Job(
            source=source,
            language=request.language,
            triple=triple,
            is_relocatable=platform.is_relocatable(triple),
            cpu=cpu,
            processor_options=platform.processor_options(cpu, held),
            mode=mode,
            features=tuple(features),
            level=request.level,
            fast_math=request.fast_math and not is_ir,
            selector=request.selector,
            shows_ir=request.shows_ir,
        )

    def usual_triple(self, cpu: str, source: str) -> str:
        return self.platform.triple(cpu, next(iter(self.processors[cpu].modes.values())), "", source)

    def has_feature(self, name: str) -> bool:
        return name in self._implies

    def _with_implied(self, switches: Iterable[str]) -> Iterable[str]:
        """Clang's checks do not follow implications on every target."""
        for switch in switches:
            yield switch
            if switch[0] == "+":
                yield from (f"+{name}" for name in self._implies[switch[1:]])

    def _language(self, given: str, source: str) -> str:
        name = given.strip().lower()
        signs = (key for key, sign in _SIGNS.items() if re.search(sign, source, re.MULTILINE))
        language = _one_of("language", _OTHER_NAMES.get(name, name) or next(signs), LANGUAGES)
        if language not in self.languages:
            raise BadInputError(
                f"{LANGUAGES[language]} is compiled for {GPU_LANGUAGES[language]}, and not for {self.unit}"
            )
        return language

    def _cpus(self, given: Sequence[str], stated: str) -> tuple[str, ...]:
        typed = dict.fromkeys(name.partition(":")[0].lower() for name in _words(given))
        if len(typed) > MOST_PROCESSORS:
            raise BadInputError(f"at most {MOST_PROCESSORS} processors can be compared at once; name fewer")
        cpus = [self._named("processor", name, self.processors) for name in typed]
        return tuple(cpus or ([stated] if stated in self.processors else self.usual_processors))

    def _features(self, request: CompileRequest) -> str:
        """A target ID such as `gfx90a:xnack-` has some too."""
        in_ids = re.findall(r":(\w+)([+-])", " ".join(request.cpus))
        switches = [*((sign == "+", name.lower()) for name, sign in in_ids), *find_switches(request.features)]
        return ",".join(
            f"{'+' if is_on else '-'}{self._named('feature', name, self._implies)}"
            for is_on, name in switches
        )

    def _named(self, what: str, wanted: str, names: Collection[str]) -> str:
        if found := next((name for name in names if name.lower() == wanted), None):
            return found
        similar = nearest(wanted, names)
        hint = f"; the nearest names are {', '.join(similar)}" if similar else ""
        raise BadInputError(f"{self.unit} has no {what} {wanted[:60]!r}{hint}")

    def _triple(self, given: str) -> str:
        if given and not (_TRIPLE.fullmatch(given) and self.platform.owns(given)):
            raise BadInputError(f"{given[:60]!r} is no triple of {self.unit}; leave it out for the usual one")
        return given


def choices_of(snapshot: Snapshot, unit: str) -> Choices:
    return snapshot.cached(Choices, snapshot.unit(unit).name)


def _bytes(source: str) -> bytes:
    return source.encode(errors="replace")


def _words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts for word in text.replace(",", " ").split()]


def _one_of(what: str, given: str, known: Collection[str]) -> str:
    if given and given not in known:
        cure = f"choose from {', '.join(known)}" if known else "this target has none, so leave it out"
        raise BadInputError(f"there is no {what} {given[:60]!r}; {cure}")
    return given
