"""The functions that a header declares, from clang's dump of its syntax tree.

The dump is read as text, because its JSON form is ten times the size.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from webref.model.intrinsics.calls import Declaration, Parameter

DUMPING = ("-fsyntax-only", "-fno-color-diagnostics", "-Xclang", "-ast-dump", "-")

_TOP_LEVEL = re.compile(r"\n[|`]-")
# A position leaves out the file, and then the line, where they are those of the position before it.
_POSITION = re.compile(r"[< ](line|/[^:'\n]+|<[\w -]+>):(\d+):\d+")
_HEADING = re.compile(r"(FunctionDecl [^'\n]*?) (\w+) '([^']*)'")
_PARAMETER = re.compile(
    r"^[| ] [|`]-ParmVarDecl [^'\n]*?(?:\d|sloc>)(?: used| referenced)?(?: (\w+))? '([^']*)'", re.MULTILINE
)
_TARGET = re.compile(r'^[| ] [|`]-TargetAttr [^"\n]*"([^"]*)"', re.MULTILINE)
_ALIAS = re.compile(r"^[| ] [|`]-\w*BuiltinAliasAttr .* (\w+)$", re.MULTILINE)
_CALLEE = re.compile(r" Function 0x\w+ '(?!__builtin_constant_p)(\w+)'")
_IS_BUILTIN = re.compile(r"^[| ] [|`]-BuiltinAttr ", re.MULTILINE)
# These builtins are expressions of their own kind.
_OPERATORS = {"ShuffleVectorExpr": "__builtin_shufflevector", "ConvertVectorExpr": "__builtin_convertvector"}
_BRACKET = re.compile(r"__attribute__\(|[()]")


@dataclass(frozen=True)
class Function:
    name: str
    file: str  # its path; empty for a builtin that no header declares
    line: int
    declaration: Declaration
    target: str = ""  # the features of its `target` attribute
    builtin: str = ""  # the one that it is, or is another name for
    callees: tuple[str, ...] = ()


def read_functions(dump: str) -> Iterator[Function]:
    """Each declaration, so a name can come several times."""
    file, line = "", 0
    for node in _TOP_LEVEL.split(dump):
        heading = _HEADING.match(node)
        if heading:
            file, line = _advanced(file, line, heading[1])
            yield _function(node, heading, "" if " implicit" in heading[1] else file, line)
        file, line = _advanced(file, line, node)


def split_function_type(text: str) -> tuple[str, str]:
    """Its result, and the text of its parameters."""
    depth, start = 0, None
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "(" and depth == 0:
            start = bracket.start()
        depth += -1 if bracket[0] == ")" else 1
        if depth == 0 and start is not None:
            return text[:start].strip(), text[start + 1 : bracket.start()]
    return text, ""


def _advanced(file: str, line: int, text: str) -> tuple[str, int]:
    positions = _POSITION.findall(text)
    named = next((name for name, _ in reversed(positions) if name != "line"), file)
    return named, int(positions[-1][1]) if positions else line


def _function(node: str, heading: re.Match[str], file: str, line: int) -> Function:
    name, target, alias = heading[2], _TARGET.search(node), _ALIAS.search(node)
    parameters = tuple(Parameter(type_name, own) for own, type_name in _PARAMETER.findall(node))
    operators = (builtin for expression, builtin in _OPERATORS.items() if expression in node)
    return Function(
        name,
        file,
        line,
        Declaration(split_function_type(heading[3])[0], parameters),
        target[1] if target else "",
        alias[1] if alias else name if _IS_BUILTIN.search(node) else "",
        tuple(dict.fromkeys((*_CALLEE.findall(node), *operators))),
    )
