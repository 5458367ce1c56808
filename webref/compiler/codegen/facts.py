"""Puts together what the source, llc and the tests say of options and passes."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from webref.catalog.codegen import passes as source
from webref.catalog.codegen.options import OPTION_MARKS, DefinedOption, defined_options
from webref.catalog.codegen.run_lines import asked_for
from webref.catalog.codegen.statements import CppFile
from webref.compiler.codegen.options import OptionListing
from webref.compiler.codegen.pipelines import slug
from webref.model.codegen.options import OptionFact
from webref.model.codegen.passes import HAS_OPTION, PassFact, Pipelines
from webref.model.facts import Entry, Finding, Link
from webref.model.intrinsics.intrinsic import GENERIC
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS, Tree, Unit
from webref.model.source.extent import TEST_SUITES
from webref.text.lines import decode_text

_LLC_FOLDERS = ("llvm/lib/", "llvm/include/", "llvm/tools/llc/")
_TARGETS = "llvm/lib/Target/"
# Elsewhere, a pass counts only if llc runs it.
_CODE_GENERATOR = ("llvm/lib/CodeGen/", _TARGETS)
_REPORTER = re.compile(r"print|\w+<.*")  # `print<…>` and `verify<…>` only report on another pass
_MOST_TESTS = 60  # thousands give -mcpu


@dataclass
class _Found:
    options: dict[str, DefinedOption] = field(default_factory=dict)
    passes: list[source.DefinedPass] = field(default_factory=list)
    new_classes: dict[str, Place] = field(default_factory=dict)
    new_names: list[tuple[str, set[str]]] = field(default_factory=list)
    conditions: list[tuple[str, set[str], Place]] = field(default_factory=list)  # by the option's name
    comments: dict[str, str] = field(default_factory=dict)  # by path

    def read(self, path: str, data: bytes) -> None:
        has_options, has_passes = (
            any(map(data.__contains__, own)) for own in (OPTION_MARKS, source.PASS_MARKS)
        )
        is_registry = path.endswith(source.REGISTRY_SUFFIX)
        if not (has_options or has_passes or is_registry):
            return
        file = CppFile(path, decode_text(data).replace("\r\n", "\n"))
        self.comments[path] = source.head_comment(file.text)
        options = list(defined_options(file)) if has_options else []
        for option in options:
            self.options.setdefault(option.fact.name, option)
        if b"addPass(" in data:
            names = {option.fact.variable: option.fact.name for option in options}
            self.conditions += [(names[own], words, at) for own, words, at in source.conditions(file, names)]
        if has_passes:
            self.passes += source.legacy_passes(file)
            self.new_classes.update(source.new_pass_classes(file))
        if is_registry:
            self.new_names += source.new_pass_names(file)


def options_and_passes(
    tree: Tree,
    paths: Sequence[str],
    units: Sequence[Unit],
    listing: OptionListing | None,
    run: Sequence[Pipelines],
) -> Iterator[Finding]:
    found = _Found()
    for path in paths:
        if path.startswith(_LLC_FOLDERS) and path.endswith((".cpp", ".h", source.REGISTRY_SUFFIX)):
            found.read(path, tree.read(path) or b"")
    options = {name: _completed(option, listing) for name, option in found.options.items()}
    passes, handles = _passes(found, run)
    _add_tests(tree, paths, options, passes.values())
    yield from (*options.values(), *passes.values(), *run)
    yield from (_option_entry(option, units) for option in options.values())
    runners = [(own.unit, {step.name for line in own.pipelines for step in line.steps}) for own in run]
    for fact in passes.values():
        yield _pass_entry(fact, units, tuple(unit for unit, names in runners if fact.name in names))
    yield from _links(found, passes.values(), handles)


def _completed(option: DefinedOption, listing: OptionListing | None) -> OptionFact:
    """The source comes first, as llc may not have been built from it."""
    fact = option.fact
    if listing is None or fact.is_unlisted:
        return fact
    fact.in_llc = fact.name in listing.llc
    fact.in_clang = None if listing.clang is None else fact.name in listing.clang
    if listed := listing.llc.get(fact.name):
        fact.description = fact.description or listed.description
        fact.values = fact.values or tuple(listed.values)
        fact.argument = listed.argument or fact.argument
        if option.needs_default and listed.default:
            fact.default = (
                listed.default if fact.argument else {"0": "false", "1": "true"}.get(listed.default)
            )
            fact.initialiser = fact.initialiser if fact.default is None else ""
    return fact


def _passes(found: _Found, run: Sequence[Pipelines]) -> tuple[dict[str, PassFact], dict[str, str]]:
    """By name; and for each name by which C++ adds a pass to a pipeline, the pass's."""
    passes: dict[str, PassFact] = {}
    handles: dict[str, str] = {}
    defined_passes = _joined(found.passes)
    registered = {title: own for own in defined_passes for title in own.titles if own.name}
    for step in (step for own in run for line in own.pipelines for step in line.steps):
        if not step.work and (defined := registered.get(step.title)):  # the source tells what llc did not
            step.name, step.work = defined.name, "analysis" if defined.is_analysis else ""
        new = PassFact(unit="", name=step.name, work=step.work, is_registered=bool(step.work))
        fact = passes.setdefault(step.name, new)
        fact.titles = _distinct(*fact.titles, step.title)
    for own in defined_passes:
        name = own.name or slug(own.titles[0])
        if name in passes or (own.name and own.place.path.startswith(_CODE_GENERATOR)):
            fact = passes.setdefault(name, PassFact(unit="", name=name))
            fact.titles, fact.classes = _distinct(*fact.titles, *own.titles), (*fact.classes, own.class_name)
            fact.is_registered |= bool(own.name)
            fact.work = fact.work or ("analysis" if own.is_analysis else "")
            if fact.place is None:
                fact.place, fact.debug_type = own.place, own.debug_type
            handles.update(dict.fromkeys(own.handles, name))
    _add_new_passes(found, passes)
    for fact in passes.values():
        fact.comment = found.comments[fact.place.path] if fact.place else ""
    return passes, handles


def _joined(passes: Sequence[source.DefinedPass]) -> list[source.DefinedPass]:
    """A class can give its title in a header, and be registered in another file. Registered ones lead."""
    registered = {own.class_name: own for own in passes if own.name}
    others = []
    for own in (own for own in passes if not own.name):
        if own.class_name in registered and own.place.path.endswith(".h"):
            registered[own.class_name].titles[:0] = own.titles
        else:
            others.append(own)
    return [own for own in passes if own.name] + others


def _add_new_passes(found: _Found, passes: dict[str, PassFact]) -> None:
    """A new manager's pass is the one with its name, with nearly its class, or alone in its file."""
    by_class = {_stem(name): fact for fact in passes.values() for name in fact.classes}
    old_counts = Counter(fact.place.path for fact in passes.values() if fact.place)
    new_counts = Counter(place.path for place in found.new_classes.values())
    alone = {
        fact.place.path: fact for fact in passes.values() if fact.place and old_counts[fact.place.path] == 1
    }
    for name, words in (own for own in found.new_names if not _REPORTER.fullmatch(own[0])):
        for class_name in sorted(words.intersection(found.new_classes))[:1]:
            place = found.new_classes[class_name]
            fact = passes.get(name) or by_class.get(_stem(class_name))
            fact = fact or (alone.get(place.path) if new_counts[place.path] == 1 else None)
            if fact is None and place.path.startswith(_CODE_GENERATOR):
                fact = passes[name] = PassFact(unit="", name=name, is_registered=False)
            if fact:
                fact.new_names = _distinct(*fact.new_names, name)
                fact.classes = _distinct(*fact.classes, class_name)
                fact.place = fact.place or place


def _stem(class_name: str) -> str:
    return class_name.removesuffix("Pass").removesuffix("Legacy").removesuffix("Wrapper").removesuffix("Pass")


def _distinct(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


def _add_tests(
    tree: Tree, paths: Sequence[str], options: Mapping[str, OptionFact], passes: Iterable[PassFact]
) -> None:
    lines: dict[tuple[str, bool], dict[str, int]] = defaultdict(dict)
    for path in paths:
        if path.startswith(TEST_SUITES):
            for name, is_pass, line in asked_for(tree.read(path) or b""):
                # opt takes a legacy pass as if it were an option.
                lines[name, is_pass or name not in options].setdefault(path, line)

    def places(*keys: tuple[str, bool]) -> tuple[tuple[Place, ...], int]:
        """Those of the tests that are called after it come first. The number is that of all."""
        found = {path: line for key in keys for path, line in lines.get(key, {}).items()}
        words = set(keys[0][0].split("-"))

        def rank(path: str) -> tuple[int, str]:
            return -len(words.intersection(posixpath.basename(path).partition(".")[0].split("-"))), path

        return tuple(Place(path, found[path]) for path in sorted(found, key=rank)[:_MOST_TESTS]), len(found)

    for option in options.values():
        option.tests, option.test_count = places((option.name, False))
    for fact in passes:
        fact.tests, fact.test_count = places(*((name, True) for name in (fact.name, *fact.new_names)))


def _links(found: _Found, passes: Iterable[PassFact], handles: Mapping[str, str]) -> Iterator[Link]:
    places: dict[tuple[str, str], Place | None] = {}
    for option, words, place in found.conditions:
        for handle in sorted(words.intersection(handles)):
            places.setdefault((handles[handle], option), place)
    by_path: dict[str, list[str]] = defaultdict(list)
    for name, defined in found.options.items():
        by_path[defined.fact.place.path].append(name)
    for fact in passes:
        for name in by_path[fact.place.path] if fact.place else ():
            places.setdefault((fact.name, name), None)
    for (name, option), line in places.items():
        yield Link(
            relation=HAS_OPTION, source_unit="", source=name, target_unit="", target=option, place=line
        )


def _owner(place: Place | None, units: Sequence[Unit]) -> str:
    """The unit whose code it is in. That of the intrinsics stands for what all targets share."""
    folder, _, file = (place.path if place else "").removeprefix(_TARGETS).partition("/")
    own = [unit.name for unit in units if unit.target == folder]
    return max(own, key=lambda name: (file.startswith(name), name == folder), default=INTRINSICS)


def _target_facet(place: Place | None, unit: str) -> tuple[str, ...]:
    """With --all-files, a snapshot also holds the code of targets that it does not index."""
    folder, slash, _ = (place.path if place else "").removeprefix(_TARGETS).partition("/")
    is_of_target = place and place.path.startswith(_TARGETS) and slash
    return (unit if unit != INTRINSICS else folder if is_of_target else GENERIC,)


def _option_entry(fact: OptionFact, units: Sequence[Unit]) -> Entry:
    unit = _owner(fact.place, units)
    values = ", ".join(value.name for value in fact.values if value.name)
    takes = "a choice" if fact.values else "a value" if fact.argument else "a switch"
    return Entry(
        kind="option",
        unit=unit,
        name=fact.name,
        summary="" if fact.default is None else f"default: {fact.default or 'empty'}",
        description=" ".join((*fact.description.split(), *[f"({values})"] * bool(values))),
        facets={"target": _target_facet(fact.place, unit), "is": (takes,)},
    )


def _pass_entry(fact: PassFact, units: Sequence[Unit], runners: tuple[str, ...]) -> Entry:
    unit = _owner(fact.place, units)
    facets = {"target": _target_facet(fact.place, unit), "works on": (fact.work,), "runs for": runners}
    return Entry(
        kind="pass",
        unit=unit,
        name=fact.name,
        description=fact.description,
        aliases=_distinct(*(name for name in (*fact.titles, *fact.new_names) if name != fact.name)),
        targets=tuple(name for name in runners if name != unit),
        facets={name: values for name, values in facets.items() if any(values)},
    )
