"""The builtins in Clang's lists, which are .def files or, more of them with each version, .td files."""

import re
from collections.abc import Iterator
from functools import cache, partial
from textwrap import dedent

from webref.catalog import rst
from webref.catalog.builtins.macros import read_rows
from webref.catalog.builtins.signatures import BuiltinPrototype, attribute_words, decode_type, split_prototype
from webref.catalog.context import Context
from webref.catalog.intrinsics.names import host_unit, some_of
from webref.model.errors import RecordShapeError, WebrefError
from webref.model.facts import Notice
from webref.model.intrinsics.intrinsic import Builtin, Passage
from webref.model.places import Place
from webref.model.records.record import Record, RecordSet
from webref.model.source.corpus import INTRINSICS, Unit
from webref.parsing.includes import IncludeGraph
from webref.sources.layout import BUILTIN_LISTS

_CLANG_INCLUDE = ("clang/include",)
_LISTED = re.compile(r'^(?:\w*BUILTIN\w*\(\w+, *"|[ \t]*defm? +\w+ *: *\w*Builtin)', re.MULTILINE)
_PREFIX = "__builtin_"
_UNDOCUMENTED = ("DocCatUndocumented", "DocCatInternalOnly")


def list_paths(context: Context) -> list[str]:
    """A target's lists are named after it; the generic one belongs to Intrinsics."""
    unit = context.unit
    stems = "" if unit.name == INTRINSICS else f"(?:{re.escape(unit.name)}|{re.escape(unit.target or '')}).*"
    pattern = re.compile(rf"{BUILTIN_LISTS}{stems}\.(def|td)")
    return [path for path in context.files if pattern.fullmatch(path)] if unit.target or not stems else []


def listed_builtins(context: Context) -> Iterator[Builtin | Notice]:
    """A list that cannot be evaluated costs its own builtins alone."""
    seen = set()
    for path in _roots(context):
        try:
            builtins = list((_from_macros if path.endswith(".def") else _from_records)(context, path))
        except (WebrefError, RecordShapeError) as error:
            yield Notice(context.unit.name, f"The Clang builtins of {path} are left out: {error}")
            continue
        own = [builtin for builtin in builtins if _owner(context, builtin.name) == context.unit]
        if not builtins and _seems_to_list(context.text(path) or "") and host_unit(context) == context.unit:
            yield Notice(
                context.unit.name, f"webref finds no builtin in {path}, as it does not know its form."
            )
        if unread := [each.name for each in own if each.prototype and not each.signature]:
            yield Notice(context.unit.name, f"webref cannot read the type of {some_of(unread)} in {path}.")
        for builtin in own:
            if builtin.name not in seen:
                seen.add(builtin.name)
                yield builtin


def _roots(context: Context) -> list[str]:
    """A .td file that another list includes may lack the classes that it needs, and is read through that."""
    paths, graph = list_paths(context), IncludeGraph(context.tree)
    closures = (graph.closure(path, _CLANG_INCLUDE) for path in paths if path.endswith(".td"))
    included = {path for closure in closures for path in closure[1:]}
    return [path for path in paths if path not in included]


def _seems_to_list(text: str) -> bool:
    """Some lists only hold macros' defaults, or include generated ones."""
    return _LISTED.search(text) is not None


def _owner(context: Context, name: str) -> Unit:
    """Where units share a target's lists, as R600 does AMDGPU's, a builtin's name tells whose it is."""
    if context.unit.target is None:
        return context.unit
    sharing = [unit for unit in context.units if unit.target == context.unit.target]
    return max(sharing, key=lambda unit: (f"_{unit.name.lower()}_" in name, unit.name == unit.target))


def _from_macros(context: Context, path: str) -> Iterator[Builtin]:
    for row in read_rows(context.text(path) or ""):
        yield _builtin(
            context,
            row.name,
            Place(path, row.line),
            decode_type(row.type_code),
            prototype=row.type_code,
            attribute_code=row.attribute_code,
            features=row.features,
            header=row.header,
        )


def _from_records(context: Context, path: str) -> Iterator[Builtin]:
    files = IncludeGraph(context.tree).closure(path, _CLANG_INCLUDE)
    records = context.evaluate(Unit(name="Builtins", root=path, include_folders=_CLANG_INCLUDE, files=files))
    documentation = cache(partial(_documentation, records))
    for record in records.of_class("Builtin"):
        place = Place(record.origin[0].path, record.origin[0].line)
        codes = "".join(records[name].string("Mangling") for name in record.refs("Attributes"))
        prefix = records.get(record.ref("RequiredNamePrefix"))
        for name, prototype in _instances(record) if place.path in context.files else ():
            yield _builtin(
                context,
                prefix.string("Spelling") + name if prefix else name,
                place,
                split_prototype(prototype),
                prototype=prototype,
                attribute_code=codes,
                features=record.string("Features"),
                header=record.string("Header"),
                argument_names=tuple(record.strings("ArgNames")),
                documentation=next(filter(None, map(documentation, record.refs("Documentation"))), None),
            )


def _documentation(records: RecordSet, name: str) -> Passage | None:
    record = records[name]
    if record.ref("Category") in _UNDOCUMENTED:
        return None
    document = rst.parse(dedent(record.string("Content")))
    text = rst.to_text(document)
    return Passage(text, rst.to_html(document), record.place) if text else None


def _instances(record: Record) -> Iterator[tuple[str, str]]:
    """Each name with its prototype. A `Template` gives one for each type that it puts in for T."""
    substitutions = zip(record.strings("Substitutions"), record.strings("Affixes"), strict=False)
    for type_name, affix in list(substitutions) or [("T", "")]:
        prototype = type_name.join(re.split(r"\bT\b", record.string("Prototype")))
        for spelling in record.strings("Spellings"):
            if record.flag("AsPrefix"):
                stem = spelling.removeprefix(_PREFIX)
                name = spelling.removesuffix(stem) + affix + stem
            else:
                name = spelling + affix
            yield name, prototype
            if record.flag("AddBuiltinPrefixedAlias"):
                yield _PREFIX + name, prototype


def _builtin(
    context: Context,
    name: str,
    place: Place,
    signature: BuiltinPrototype | None,
    *,
    prototype: str,
    attribute_code: str,
    features: str,
    header: str,
    argument_names: tuple[str, ...] = (),
    documentation: Passage | None = None,
) -> Builtin:
    if signature is None or len(argument_names) != len(signature.parameters):
        argument_names = ()
    return Builtin(
        unit=context.unit.name,
        name=name,
        place=place,
        signature=signature.text(name) if signature else "",
        named_signature=signature.text(name, argument_names) if signature and argument_names else "",
        prototype=prototype,
        constant_arguments=signature.constants() if signature else (),
        attributes=attribute_words(attribute_code),
        features=features,
        header=header,
        argument_names=argument_names,
        documentation=documentation,
    )
