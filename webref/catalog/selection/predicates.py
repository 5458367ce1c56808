"""Reads a predicate as the selector tests it, where a missing feature counts as much as a present one."""

import ast
import re
from collections.abc import Mapping

from webref.catalog.context import Context
from webref.catalog.intrinsics.lowering import own_files
from webref.catalog.processors.availability import Availability
from webref.catalog.processors.getters import Features, Getters, member_of
from webref.catalog.targets.known import target_hooks
from webref.model.processors import ALWAYS, UNKNOWN, Condition, Predicate, all_of, any_of, has

NEVER = Condition("any_of")
_COMMENT = re.compile(r"//.*")
_ENUM = re.compile(r"\benum \w+[^{;]*\{([^}]*)\}")
_LEVEL_GETTER = re.compile(r"(\w+)\(\) const \{\s*return (?:\(\w+\) ?)?(\w+);\s*\}")
_CONSTANTS = {"true": True, "1": True, "false": False, "0": False}


class SelectorPredicates:
    def __init__(self, context: Context) -> None:
        self._availability = context.shared(Availability)
        headers, sources = (
            "\n".join(context.text(path) or "" for path in own_files(context) if path.endswith(ending))
            for ending in ("Subtarget.h", "Subtarget.cpp")
        )
        renamed = context.shared(target_hooks).renamed_getters
        self._getters = _ExactGetters(headers, sources, self._availability.feature_roles(), renamed)

    def read(self, name: str) -> Predicate:
        """Where its C++ cannot be read in full, what the assembler tests stands for the rest."""
        stated = self._availability.predicate(name)
        read = self._getters.requirement(stated.cpp) if stated.cpp else ALWAYS
        is_switched = any(feature in self._getters.switched for feature, _ in read.mentions())
        is_switched &= set(stated.requirement.mentions()) <= set(read.mentions())
        if not read.is_known and stated.condition and not is_switched:
            parts = read.parts if read.operator == "all_of" else ()
            read = all_of([stated.requirement, *(part for part in parts if part.is_known)])
        if stated.condition and read.is_known and self._agree(read, stated.requirement):
            read = stated.requirement  # which is the shorter to read
        return Predicate(name, stated.label, None, stated.cpp, stated.place, read)

    def _agree(self, one: Condition, other: Condition) -> bool:
        """On every processor. Where none meets them, that says nothing."""
        held = [each for modes in self._availability.features_by_mode.values() for each in modes.values()]
        return any(map(one.holds, held)) and all(one.holds(each) == other.holds(each) for each in held)


def negated(condition: Condition) -> Condition:
    if condition.operator in ("all_of", "any_of"):
        return (any_of if condition.operator == "all_of" else all_of)(map(negated, condition.parts))
    if condition.operator == "not":
        return all_of(condition.parts)
    return Condition("not", (condition,)) if condition.operator == "feature" else UNKNOWN


class _ExactGetters(Getters):
    def __init__(self, headers: str, sources: str, features: Features, renamed: Mapping[str, str]) -> None:
        super().__init__(headers + re.sub(r"\bbool \w+::", "bool ", sources), features, renamed)
        self._members = dict(_LEVEL_GETTER.findall(headers))
        self._enums = [
            re.findall(r"(?:^|,)\s*(\w+)", _COMMENT.sub("", body)) for body in _ENUM.findall(headers)
        ]
        # The subtarget's constructor can turn these on for a processor that does not list them.
        named = set(re.findall(r"\+([\w.-]+)[,\"]|\b(\w+) \|?= |ToggleFeature\(\w+::(\w+)", sources))
        words = {word for groups in named for word in groups}
        self.switched = {
            record.string("Name")
            for record in features.records
            if words.intersection((record.string("Name"), member_of(record), record.name))
            and record.string("Value") == "true"
            and record.name not in features.of_modes
        }

    def _read(self, node: ast.expr, is_wanted: bool, callers: tuple[str, ...]) -> Condition:
        if isinstance(node, ast.Name | ast.Constant) and (text := ast.unparse(node)) in _CONSTANTS:
            return ALWAYS if _CONSTANTS[text] == is_wanted else NEVER
        if isinstance(node, ast.Compare) and (level := self._level(node)):
            return level if is_wanted else negated(level)
        return super()._read(node, is_wanted, callers)

    def _level(self, node: ast.Compare) -> Condition | None:
        """Such as `getGeneration() < GFX9`. The member holds the highest value that any feature gives it."""
        subject, value = (ast.unparse(side).rpartition(".")[2] for side in (node.left, node.comparators[0]))
        member = self._members.get(subject.removesuffix("()"), subject)
        setters = {
            given.rpartition("::")[2]: has(record.string("Name"))
            for (name, given), record in self._setters.items()
            if name == member
        }
        order = next((names for names in self._enums if {value, *setters} <= set(names)), None)
        if not setters or order is None or len(node.ops) > 1 or order.index(value) == 0:
            return None
        at_least, above = (
            any_of(setters[name] for name in order[order.index(value) + step :] if name in setters)
            for step in (0, 1)
        )
        equal = all_of([at_least, negated(above)])
        return {
            ast.GtE: at_least,
            ast.Gt: above,
            ast.Lt: negated(at_least),
            ast.LtE: negated(above),
            ast.Eq: equal,
            ast.NotEq: negated(equal),
        }.get(type(node.ops[0]))

    def _unread(self, node: ast.expr, callers: tuple[str, ...]) -> Condition:
        return UNKNOWN

    def _set_by(self, member: str, value: str, is_wanted: bool) -> Condition:
        record = self._setters.get((member, value))
        if record is None or record.name in self._features.for_tuning:
            return UNKNOWN
        feature = has(record.string("Name"))
        if feature.feature in self.switched:
            feature = any_of([feature, UNKNOWN])
        return feature if is_wanted else negated(feature)
