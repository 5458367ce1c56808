"""The instances of IR's instructions: by type, and for memory by address space, ordering and scope."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from webref.catalog.intrinsics import ir_types
from webref.compiler.batches import FUNCTION
from webref.compiler.subjects.portable import Case, compile_cases
from webref.compiler.workshop import Workshop
from webref.model.facts import Finding
from webref.model.source.corpus import INTRINSICS
from webref.store.facts import Entries

_INTEGERS = ("i32", "i16", "i64")
_FLOATS = ("float", "half", "double")
_ON_INTEGERS = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
_ON_FLOATS = "fadd fsub fmul fdiv frem"
_FROM_FLOATS = (("float", "i32"), ("half", "i16"), ("double", "i32"), ("float", "i64"), ("double", "i64"))
_WIDER = (("i16", "i32"), ("i8", "i32"), ("i1", "i32"), ("i32", "i64"))
_WIDER_FLOATS = (("half", "float"), ("bfloat", "float"), ("float", "double"), ("half", "double"))
_CONVERSIONS = {
    **dict.fromkeys(("zext", "sext"), _WIDER),
    "trunc": [pair[::-1] for pair in _WIDER],
    "fpext": _WIDER_FLOATS,
    "fptrunc": [pair[::-1] for pair in _WIDER_FLOATS],
    **dict.fromkeys(("fptosi", "fptoui"), _FROM_FLOATS),
    **dict.fromkeys(("sitofp", "uitofp"), tuple(pair[::-1] for pair in _FROM_FLOATS)),
    "bitcast": (("float", "i32"), ("i32", "float"), ("double", "i64"), ("i64", "double")),
}
_INTEGER_UPDATES = "add sub xchg and or xor nand max min umax umin"
_WRAPPING_UPDATES = "uinc_wrap udec_wrap"
_FIRST_WITH_WRAPPING_UPDATES = 16
_FIRST_WITH_FLOAT_BOUNDS = 15
_FIRST_WITH_VECTOR_UPDATES = 19
_BYTES = {"i8": 1, "i16": 2, "half": 2, "i64": 8, "double": 8, "<2 x i32>": 8, "<4 x i32>": 16}

_Cases = Iterator[tuple[str, Case]]


def compile_instructions(workshop: Workshop) -> Iterator[Finding]:
    if not workshop.backend.compiles_portable_code:
        return
    listed = Entries(workshop.intrinsics).names("ir", INTRINSICS)
    cases: dict[str, list[Case]] = {
        name: [] for name in sorted(listed)[workshop.share.number :: workshop.share.count]
    }
    memory = _Memory(workshop)
    ordered = [
        (name, replace(case, module=workshop.backend.in_context(case.module, workshop.has_typed_pointers)))
        for name, case in (*memory.accesses(), *memory.atomics())
    ]
    for name, case in (*_arithmetic(workshop), *ordered, *memory.addresses()):
        cases.get(name, []).append(case)
    yield from compile_cases(workshop, "ir", cases)


def _case(
    label: str, result: str, operands: Sequence[str], operation: str, variant_of: str | None = None
) -> tuple[str, Case]:
    """`operands` are the types of %a, %b and %c."""
    parameters = ", ".join(f"{written} %{name}" for written, name in zip(operands, "abc", strict=False))
    body = (
        f"{operation}\n  ret void" if result == "void" else f"%result = {operation}\n  ret {result} %result"
    )
    module = f"define {result} @{FUNCTION}({parameters}) {{\n  {body}\n}}\n"
    return operation.partition(" ")[0], Case(label, module, variant_of)


def _arithmetic(workshop: Workshop) -> _Cases:
    vectors = [found.text for name in workshop.backend.short_vectors if (found := ir_types.named(name))]
    for each in (*_INTEGERS, vectors[1]):
        yield from (_case(each, each, [each] * 2, f"{name} {each} %a, %b") for name in _ON_INTEGERS.split())
    for each in (*_FLOATS, vectors[0]):
        yield _case(each, each, [each], f"fneg {each} %a")
        for name in _ON_FLOATS.split():
            yield _case(each, each, [each] * 2, f"{name} {each} %a, %b")
            if name in ("fdiv", "frem"):
                yield _case(f"{each}, fast", each, [each] * 2, f"{name} fast {each} %a, %b", each)
    for name, types, predicates in (("icmp", _INTEGERS, "eq slt ult"), ("fcmp", _FLOATS, "oeq olt une uno")):
        for each, predicate in ((each, predicate) for each in types for predicate in predicates.split()):
            label, compared = f"{predicate} {each}", f"{predicate} {each} %a, %b"
            yield _case(label, "i1", [each] * 2, f"{name} {compared}")
            if (name, each) == ("fcmp", "float"):
                yield _case(f"{label}, fast", "i1", [each] * 2, f"{name} fast {compared}", label)
    for name, pairs in _CONVERSIONS.items():
        yield from (_case(f"{a} to {b}", b, [a], f"{name} {a} %a to {b}") for a, b in pairs)
    for each in ("i32", "i64", "float"):
        yield _case(each, each, ["i1", each, each], f"select i1 %a, {each} %b, {each} %c")
    for vector in dict.fromkeys(("<4 x float>", vectors[0])):
        element = vector.split()[-1].rstrip(">")
        yield _case(f"{vector}, lane 1", element, [vector], f"extractelement {vector} %a, i32 1")
        yield _case(f"{vector}, any lane", element, [vector, "i32"], f"extractelement {vector} %a, i32 %b")
        inserting = f"insertelement {vector} %a, {element} %b, i32"
        yield _case(f"{vector}, lane 1", vector, [vector, element], f"{inserting} 1")
        yield _case(f"{vector}, any lane", vector, [vector, element, "i32"], f"{inserting} %c")
        count = int(vector[1:].split()[0])
        mask = ", ".join(f"i32 {lane // 2 + lane % 2 * count}" for lane in range(count))
        shuffle = f"shufflevector {vector} %a, {vector} %b, <{count} x i32> <{mask}>"
        yield _case(f"{vector}, interleaved", vector, [vector] * 2, shuffle)


class _Memory:
    def __init__(self, workshop: Workshop) -> None:
        self._backend, self._major = workshop.backend, workshop.major
        self._typed_pointers = workshop.has_typed_pointers
        self._spaces = workshop.backend.address_spaces
        self._shared = [name for name in self._spaces if name not in workshop.backend.unshared_spaces]

    def accesses(self) -> _Cases:
        for space in self._spaces:
            for each in ("i32", "i8", "i16", "i64", "<4 x i32>"):
                yield from self._load_and_store(each, space)
            yield from self._load_and_store("i32", space, volatile=True)
        for space in self._shared:
            for scope in self._scopes(space):
                for ordering in ("monotonic", "acquire", "seq_cst"):
                    yield from self._load_and_store("i32", space, ordering, scope)

    def atomics(self) -> _Cases:
        for scope in self._backend.scopes:
            for ordering in ("acquire", "release", "acq_rel", "seq_cst"):
                yield _case(
                    _label(ordering, _scope_words(scope)), "void", [], f"fence {_order(ordering, scope)}"
                )
        for space in self._shared:
            usual, *others = self._scopes(space)
            for operation, each in self._updates():
                if space == self._shared[0] or operation in ("add", "xchg") or operation[0] == "f":
                    yield self._update(operation, each, space, "monotonic", usual)
            for scope in others:
                yield self._update("add", "i32", space, "monotonic", scope)
                yield self._update("fadd", "float", space, "monotonic", scope)
            for scope in (usual, *others):
                yield self._update("add", "i32", space, "seq_cst", scope)
                yield self._exchange("i32", space, "monotonic", scope)
                yield self._exchange("i32", space, "seq_cst", scope)
            yield self._exchange("i64", space, "monotonic", usual)
        yield from self._relaxed_updates()

    def addresses(self) -> _Cases:
        for space in self._spaces:
            pointer = self._pointer("i32", space)
            yield _case(
                _label("i32", space), pointer, [pointer, "i32"], f"getelementptr i32, {pointer} %a, i32 %b"
            )
            if self._spaces[space]:
                flat = "i32*" if self._typed_pointers else "ptr"
                yield _case(f"from {space}", flat, [pointer], f"addrspacecast {pointer} %a to {flat}")
                yield _case(f"to {space}", pointer, [flat], f"addrspacecast {flat} %a to {pointer}")
        pointer = self._pointer("i32", self._shared[0])
        yield _case("i64", "i64", [pointer], f"ptrtoint {pointer} %a to i64")
        yield _case("i64", pointer, ["i64"], f"inttoptr i64 %a to {pointer}")

    def _updates(self) -> Iterator[tuple[str, str]]:
        major = self._major
        yield from (("fadd", "float"), ("fadd", "double"), ("fadd", "half"), ("fsub", "float"))
        if major >= _FIRST_WITH_VECTOR_UPDATES:
            yield from (("fadd", "<2 x half>"), ("fadd", "<2 x bfloat>"))
        if major >= _FIRST_WITH_FLOAT_BOUNDS:
            yield from ((name, each) for name in ("fmax", "fmin") for each in ("float", "double"))
        wrapping = _WRAPPING_UPDATES.split() if major >= _FIRST_WITH_WRAPPING_UPDATES else []
        yield from ((name, "i32") for name in (*_INTEGER_UPDATES.split(), *wrapping))
        yield from (("add", "i64"), ("xchg", "i64"), ("add", "i16"))

    def _relaxed_updates(self) -> _Cases:
        """With what lets a back end use an instruction that does not keep every promise of IR's."""
        space = self._shared[0]
        for operation, each in (("fadd", "float"), ("fadd", "double"), ("fmax", "float")):
            name, plain = self._update(operation, each, space, "monotonic", self._scopes(space)[0])
            if (operation, each) in self._updates() and (
                relaxed := self._backend.relaxed(plain.module, self._major)
            ):
                yield name, Case(f"{plain.label}, {relaxed[0]}", relaxed[1], plain.label)

    def _scopes(self, space: str) -> Sequence[str]:
        """The usual one first."""
        return self._backend.scopes_of.get(space, self._backend.scopes[:3])

    def _pointer(self, pointee: str, space: str) -> str:
        qualifier = f" addrspace({self._spaces[space]})" if self._spaces[space] else ""
        return f"{pointee}{qualifier}*" if self._typed_pointers else f"ptr{qualifier}"

    def _load_and_store(
        self, each: str, space: str, ordering: str = "", scope: str = "", volatile: bool = False
    ) -> _Cases:
        pointer, manner = self._pointer(each, space), "atomic " if ordering else "volatile " * volatile
        for name, own in (("load", ordering), ("store", ordering.replace("acquire", "release"))):
            label = _label(each, space, own or "volatile" * volatile, own and _scope_words(scope))
            end = f"{pointer} %a{own and ' ' + _order(own, scope)}, align {_BYTES.get(each, 4)}"
            if name == "load":
                yield _case(label, each, [pointer], f"load {manner}{each}, {end}")
            elif space not in self._backend.read_only_spaces:
                yield _case(label, "void", [pointer, each], f"store {manner}{each} %b, {end}")

    def _update(self, operation: str, each: str, space: str, ordering: str, scope: str) -> tuple[str, Case]:
        pointer, label = (
            self._pointer(each, space),
            _label(f"{operation} {each}", space, ordering, _scope_words(scope)),
        )
        return _case(
            label,
            each,
            [pointer, each],
            f"atomicrmw {operation} {pointer} %a, {each} %b {_order(ordering, scope)}",
        )

    def _exchange(self, each: str, space: str, ordering: str, scope: str) -> tuple[str, Case]:
        pointer, label = self._pointer(each, space), _label(each, space, ordering, _scope_words(scope))
        operation = f"cmpxchg {pointer} %a, {each} %b, {each} %c {_order(ordering, scope)} {ordering}"
        return _case(label, f"{{ {each}, i1 }}", [pointer, each, each], operation)


def _label(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _scope_words(scope: str) -> str:
    return scope and f"{scope} scope"


def _order(ordering: str, scope: str) -> str:
    return ordering if scope in ("", "system") else f'syncscope("{scope}") {ordering}'
