"""Clang's builtins and the intrinsics that they emit: a target's all, generic ones only if they emit any."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from webref.catalog.builtins.lists import list_paths, listed_builtins
from webref.catalog.context import Context
from webref.catalog.intrinsics.lowering import handled_ranges
from webref.catalog.intrinsics.names import host_unit, ir_names, named_builtin, unit_of
from webref.cpp.control_flow import read_functions, text_of
from webref.cpp.dispatch import Dispatch
from webref.model.facts import Entry, Finding, Link, Notice
from webref.model.intrinsics.intrinsic import BY_CPP, BY_RECORD, EMITS, GATES, GENERIC, Builtin, feature_names
from webref.model.places import Place
from webref.model.source.corpus import INTRINSICS

_CODEGEN = re.compile(r"clang/lib/CodeGen/.*Builtin.*\.cpp")


def derive(context: Context) -> Iterator[Finding]:
    if not list_paths(context):
        return
    unit, names = context.unit, context.shared(ir_names)
    scope = "Builtin" if unit.target is None else host_unit(context).name
    dispatch, by_record = _read_codegen(context, scope), _named_by_records(context)
    texts = (context.text(path) or "" for path in filter(_CODEGEN.fullmatch, context.files))
    if not dispatch.handlers and any(f"case {scope}::BI" in text for text in texts):
        yield Notice(unit.name, "Builtins show none of Clang's code: webref cannot read its cases for them.")
    for builtin in listed_builtins(context):
        if isinstance(builtin, Notice):
            yield builtin
            continue
        subject = f"{scope}::BI{builtin.name}"
        emitted = by_record.get(builtin.name) or _emitted_by_cpp(dispatch, subject, names)
        if unit.target is None and not (emitted and builtin.name.startswith("__")):
            continue
        yield replace(builtin, codegen=handled_ranges(dispatch, subject))
        yield _entry(builtin)
        for name, (place, how) in emitted.items():
            ends = {
                "source_unit": unit.name,
                "source": builtin.name,
                "target_unit": INTRINSICS,
                "target": name,
            }
            yield Link(relation=EMITS, place=place, note=how, **ends)
        for feature in feature_names(builtin.features):
            yield Link(
                relation=GATES,
                source_unit=unit.name,
                source=feature,
                target_unit=unit.name,
                target=builtin.name,
            )


def _entry(builtin: Builtin) -> Entry:
    target = GENERIC if builtin.unit == INTRINSICS else builtin.unit
    return Entry(
        kind="builtin",
        unit=builtin.unit,
        name=builtin.name,
        summary=builtin.signature.replace(builtin.name, "", 1),
        description=builtin.documentation.text if builtin.documentation else "",
        facets={"target": (target,), "feature": feature_names(builtin.features)},
    )


def _named_by_records(context: Context) -> dict[str, dict[str, tuple[Place, str]]]:
    """ARM and AArch64 share names, so a target takes its own intrinsic first, and else a generic one."""
    names, found = context.shared(ir_names), {}
    for record in context.records.of_class("Intrinsic"):
        prefix = record.string("TargetPrefix")
        owner = unit_of(prefix, context.units)
        is_own = owner is not None and owner.target == context.unit.target
        if (builtin := named_builtin(record)) and (is_own or (not prefix and builtin.text not in found)):
            found[builtin.text] = {names[record.name]: (builtin.place, BY_RECORD)}
    return found


def _read_codegen(context: Context, scope: str) -> Dispatch:
    dispatch = Dispatch()
    for path in filter(_CODEGEN.fullmatch, context.files):
        functions = read_functions(path, context.text(path) or "")
        dispatch.add(functions)
        for function in functions:
            if f"{scope}::BI" in text_of(function.node):
                dispatch.add_handlers(function)
    return dispatch


def _emitted_by_cpp(dispatch: Dispatch, subject: str, names: dict[str, str]) -> dict[str, tuple[Place, str]]:
    """Those that its own case names or, with none, those of the functions that the case calls."""
    for depth in (0, 1):
        emitted: dict[str, tuple[Place, str]] = {}
        for path, use in dispatch.uses(subject, depth):
            if name := names.get(use.name.replace("Intrinsic::", "int_")):
                emitted.setdefault(name, (Place(path, use.line), BY_CPP))
        if emitted:
            return emitted
    return {}
