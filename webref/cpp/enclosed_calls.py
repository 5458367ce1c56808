"""Calls of chosen functions, each with what encloses it and the values that its variables take."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from webref.cpp.control_flow import Function, text_of

_LOOPS = frozenset({"for_statement", "for_range_loop", "while_statement"})
_BLOCKS = frozenset({"compound_statement", "declaration_list", "translation_unit"})
_MOST_INDIRECTIONS = 4


@dataclass(frozen=True)
class EnclosedCall:
    name: str
    node: Node

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1

    @property
    def arguments(self) -> list[Node]:
        return parts_of(self.node.child_by_field_name("arguments"))

    @property
    def heads(self) -> list[str]:
        """Such as `if (HasFP)` or `for (MVT VT : Types)`, the outermost first."""
        found: list[str] = []
        for outer, inner in _ancestors(self.node):
            found += _heads(outer, inner)
        return found[::-1]


def calls_in(function: Function, names: Collection[str]) -> Iterator[EnclosedCall]:
    """In the order of the text."""
    wanted, pending = [name.encode() for name in names], [function.node]
    while pending:
        node = pending.pop()
        name = text_of(node.child_by_field_name("function")) if node.type == "call_expression" else ""
        if name in names:
            yield EnclosedCall(name, node)
        elif any(name in (node.text or b"") for name in wanted):
            pending += reversed(node.named_children)


def values_of(node: Node, depth: int = _MOST_INDIRECTIONS) -> Iterator[Node]:
    """A list's items. A variable stands for its initialiser, or for the items of its range.

    The counter of a plain `for` stands for that loop, and whatever cannot be followed for itself.
    """
    source = _source_of(node) if node.type == "identifier" and depth else None
    if source is not None:
        yield from values_of(source, depth - 1)
    elif node.type == "initializer_list":
        for item in parts_of(node):
            yield from values_of(item, depth)
    else:
        yield node


def parts_of(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def one_line(node: Node, end: int | None = None) -> str:
    """Its text up to the byte `end`, without comments."""
    text, start = bytearray(node.text or b""), node.start_byte
    end = node.end_byte if end is None else end
    pending = [node] if b"/" in text[: end - start] else []
    while pending:
        part = pending.pop()
        if part.type == "comment":
            text[part.start_byte - start : part.end_byte - start] = b" " * (part.end_byte - part.start_byte)
        pending += [child for child in part.children if child.start_byte < end]
    return " ".join(text[: end - start].decode().split()).replace("( ", "(")


def _ancestors(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each with its child on the way, from the inside out."""
    while (parent := node.parent) is not None:
        yield parent, node
        node = parent


def _heads(outer: Node, inner: Node) -> list[str]:
    field = outer.child_by_field_name
    if outer.type == "if_statement" and (condition := field("condition")) and inner != condition:
        test = one_line(condition)
        return [f"if {test}" if inner == field("consequence") else f"else of if {test}"]
    if outer.type in (*_LOOPS, "switch_statement") and inner == field("body"):
        return [one_line(outer, inner.start_byte)]
    if outer.type == "lambda_expression":
        holder = outer.parent.child_by_field_name("declarator") if outer.parent else None
        return [f"{text_of(holder)} = {one_line(outer, inner.start_byte)}".removeprefix(" = ")]
    if outer.type == "case_statement":
        return [" ".join(_labels(outer))]
    if outer.type == "compound_statement":
        earlier = (each for each in parts_of(outer) if each.end_byte <= inner.start_byte)
        return [guard for each in earlier if (guard := _guard(each))][::-1]
    return []


def _labels(case: Node) -> list[str]:
    """With those of the empty cases that fall into it."""
    labels: list[str] = []
    each: Node | None = case
    while each is not None:
        value = each.child_by_field_name("value")
        if each.type == "case_statement":
            if labels and any(part != value for part in parts_of(each)):
                break
            labels.append(f"case {text_of(value)}:" if value else "default:")
        each = each.prev_named_sibling
    return labels[::-1]


def _guard(statement: Node) -> str:
    """An `if` that skips the rest of its block is a condition of that rest."""
    if statement.type != "if_statement":
        return ""
    condition, then = (statement.child_by_field_name(name) for name in ("condition", "consequence"))
    last = parts_of(then)[-1:] if then and then.type == "compound_statement" else [then]
    leaves = any(each and each.type in ("continue_statement", "return_statement") for each in last)
    return f"unless {one_line(condition)}" if condition and leaves else ""


def _source_of(variable: Node) -> Node | None:
    name = text_of(variable)
    for outer, inner in _ancestors(variable):
        field = outer.child_by_field_name
        if outer.type == "for_range_loop" and _declared_name(field("declarator")) == name:
            return field("right")
        if outer.type == "for_statement" and _initialiser(field("initializer"), name):
            return outer
        if outer.type in _BLOCKS:
            earlier = (each for each in reversed(parts_of(outer)) if each.end_byte <= inner.start_byte)
            if value := next(filter(None, (_initialiser(each, name) for each in earlier)), None):
                return value
    return None


def _initialiser(statement: Node | None, name: str) -> Node | None:
    declared = parts_of(statement) if statement and statement.type == "declaration" else []
    named = (each for each in declared if each.type == "init_declarator" and _declared_name(each) == name)
    return next((each.child_by_field_name("value") for each in named), None)


def _declared_name(node: Node | None) -> str:
    while node is not None and node.type != "identifier":
        node = node.child_by_field_name("declarator") or next(iter(parts_of(node)), None)
    return text_of(node)
