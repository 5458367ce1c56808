"""The lines of a target's C++ that name each intrinsic, and what the code that lowers it creates."""

import re
from bisect import bisect_right
from collections import defaultdict

from webref.catalog.context import Context
from webref.catalog.intrinsics.names import host_unit
from webref.cpp.control_flow import Function, read_functions, text_of
from webref.cpp.dispatch import Dispatch
from webref.model.intrinsics.intrinsic import CodeRange
from webref.model.places import Place
from webref.sources.layout import TARGETS

_SCOPE = "Intrinsic::"
_CALL_DEPTH = 2
_MENTION = re.compile(rf"{_SCOPE}(\w+)")
_SELECTOR_FILE = re.compile(r"(?:ISelLowering\w*|ISelDAGToDAG\w*|InstructionSelector)\.cpp$")
# Other functions there switch on intrinsics to analyse or to combine them.
_LOWERING_FUNCTION = re.compile(
    r"^(?:lower|select|try|replace\w*results)|(?:to|get\w*)opc(?:ode)?$", re.IGNORECASE
)


class Lowering:
    """Intrinsics are given by their records' names."""

    def __init__(self, context: Context) -> None:
        self._dispatch = Dispatch()
        self.mentions: dict[str, list[CodeRange]] = defaultdict(list)
        for path in own_files(context):
            text = context.text(path) or ""
            if _SCOPE in text:
                functions = read_functions(path, text)
                self._add_mentions(path, text, functions)
                if _SELECTOR_FILE.search(path):
                    self._add_selector(functions)

    def cases(self, intrinsic: str) -> tuple[CodeRange, ...]:
        return handled_ranges(self._dispatch, _enumerator(intrinsic))

    def creates(self, intrinsic: str) -> dict[str, Place]:
        """The qualified names that its cases use, among them DAG nodes and opcodes, with the first use."""
        created: dict[str, Place] = {}
        for path, use in self._dispatch.uses(_enumerator(intrinsic), _CALL_DEPTH):
            created.setdefault(use.name, Place(path, use.line))
        return created

    def _add_selector(self, functions: list[Function]) -> None:
        self._dispatch.add(functions)
        for function in functions:
            if _LOWERING_FUNCTION.search(function.name) and _SCOPE in text_of(function.node):
                self._dispatch.add_handlers(function)

    def _add_mentions(self, path: str, text: str, functions: list[Function]) -> None:
        starts = [function.line for function in functions]
        for line, content in enumerate(text.split("\n"), 1):
            for name in dict.fromkeys(_MENTION.findall(content)) if _SCOPE in content else ():
                around = functions[: bisect_right(starts, line)][-1:]
                inside = next((each.qualified_name for each in around if line <= each.last_line), "")
                self.mentions[f"int_{name}"].append(CodeRange(path, line, line, inside))


def handled_ranges(dispatch: Dispatch, subject: str) -> tuple[CodeRange, ...]:
    return tuple(
        CodeRange(handler.function.path, handler.line, handler.last_line, handler.function.qualified_name)
        for handler in dispatch.handlers.get(subject, ())
    )


def _enumerator(intrinsic: str) -> str:
    return _SCOPE + intrinsic.removeprefix("int_")


def own_files(context: Context) -> list[str]:
    """Where units share a folder, as R600 does AMDGPU's, the guest has the files that are named after it."""
    unit, host = context.unit, host_unit(context)
    guests = [other.name for other in context.units if other.target == unit.target and other != host]
    return [
        path
        for path in context.files
        if path.startswith(f"{TARGETS}/{unit.target}/")
        and path.endswith((".cpp", ".h"))
        and next((guest for guest in guests if f"/{guest}" in path), host.name) == unit.name
    ]
