"""What LLVM's verifier or a back end asks of a call to some intrinsics, beyond their signatures."""

import re
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Rule:
    types: str = ""  # the overloaded ones, as in a name's suffix
    arguments: dict[int, str] = field(default_factory=dict)  # values by position; -1 is the last
    is_strict: bool = False  # the call and its function are strictfp
    is_variadic: bool = False  # the function that calls it
    needs_opaque_pointers: bool = False
    call_suffix: str = ""
    function_suffix: str = ""
    before: str = ""  # an instruction before the call, where PTR is a pointer's type
    after: str = ""  # the rest of the module
    convention: str = ""  # of the function that calls it
    uniform: frozenset[int] = frozenset()  # the arguments that this function takes `inreg`
    result_pointer: str = ""  # the type of a pointer to store the result through, where none can be returned


def _lacking(what: str) -> Rule:
    return Rule(after=f"\n; This only shows the types. To be valid, the call also needs {what}.\n")


_NO_RULE = Rule()
_STRICT = '!"fpexcept.strict"'
_ELEMENT = "elementtype(i32) %ptr"
_ALIGNED = "align 4 %dest"
_COLLECTED = ' gc "shadow-stack"'
_ONE_CHANNEL = {0: "1"}  # with an empty dmask, the call is dropped
_DEOPT = ' [ "deopt"() ]'
# By the name after `llvm.`; the first that matches holds.
_RULES = {
    r"aarch64\.lda?xr|arm\.ld[ar]ex": Rule(arguments={0: _ELEMENT}, needs_opaque_pointers=True),
    r"aarch64\.stl?xr|arm\.st[lr]ex": Rule(arguments={1: _ELEMENT}, needs_opaque_pointers=True),
    r"amdgcn\.(?:cs\.chain|set\.inactive\.chain\.arg)": _lacking("a chain calling convention"),
    r"amdgcn\.image\.sample\..*nortn.*": Rule("f32.f32.f32", _ONE_CHANNEL),
    r"amdgcn\.image\.(?:sample|gather4|getlod)\..*": Rule("v4f32.f32.f32.f32", _ONE_CHANNEL),
    r"amdgcn\.image\.(?:load|msaa\.load|getresinfo)\..*": Rule("v4f32.i32", _ONE_CHANNEL),
    r"amdgcn\.image\.store\..*": Rule("v4f32.i32", {1: "15"}),
    r"amdgcn\..*\.load\.lds": Rule(arguments={2: "4"}),
    r"callbr\.landingpad": _lacking("a callbr"),
    r"call\.preallocated\.(?:arg|teardown)": _lacking("a call of llvm.call.preallocated.setup"),
    r"eh\.exception(?:code|pointer)": _lacking("a catchpad"),
    r"experimental\.convergence\.loop": _lacking("a convergence token"),
    r"experimental\.gc\.(?:relocate|result|statepoint)": _lacking(
        "a garbage collector and a real statepoint"
    ),
    r"localrecover": _lacking("a function that calls llvm.localescape"),
    r"coro\.id": Rule(arguments={2: "null", 3: "null"}),
    r"experimental\.constrained\.fcmps?": Rule(arguments={-2: '!"oeq"', -1: _STRICT}, is_strict=True),
    r"experimental\.constrained\.fpext": Rule("f64.f32", {-1: _STRICT}, is_strict=True),
    r"experimental\.constrained\.fptrunc": Rule(
        "f32.f64", {-2: '!"round.dynamic"', -1: _STRICT}, is_strict=True
    ),
    r"experimental\.constrained\..*": Rule(arguments={-2: '!"round.dynamic"', -1: _STRICT}, is_strict=True),
    r"experimental\.convergence\.entry": Rule(function_suffix=" convergent"),
    r"experimental\.(?:deoptimize|guard)": Rule(call_suffix=_DEOPT),
    r"experimental\.get\.vector\.length": Rule(arguments={1: "4"}),
    r"experimental\.noalias\.scope\.decl": Rule(
        arguments={0: "!0"}, after="\n!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}\n"
    ),
    r"fptrunc\.round": Rule("f16.f32", {1: '!"round.upward"'}),
    r"gc(?:read|write)": Rule(function_suffix=_COLLECTED),
    r"gcroot": Rule(
        arguments={0: "%slot", 1: "null"}, function_suffix=_COLLECTED, before="%slot = alloca PTR"
    ),
    r"get\.active\.lane\.mask": Rule("v4i1.i32"),
    r"call\.preallocated\.setup": Rule(arguments={0: "1"}),
    r"init\.trampoline": Rule(arguments={1: "@example"}, needs_opaque_pointers=True),
    r"masked\.(?:load|gather)": Rule(arguments={1: "4"}),
    r"masked\.(?:store|scatter)": Rule(arguments={2: "4"}),
    r"matrix\.column\.major\.(?:load|store)": Rule("v4f32.i64", {-2: "2", -1: "2"}),
    r"matrix\.transpose": Rule("v4f32", {1: "2", 2: "2"}),
    r"matrix\.multiply": Rule("v4f32.v4f32.v4f32", {2: "2", 3: "2", 4: "2"}),
    r"mem(?:cpy|move)\.element\.unordered\.atomic": Rule(arguments={0: _ALIGNED, 1: "align 4 %src", 3: "4"}),
    r"memset\.element\.unordered\.atomic": Rule(arguments={0: _ALIGNED, 3: "4"}),
    r"nvvm\.setmaxnreg\..*": Rule(arguments={0: "96"}),
    r"preserve\.(?:array|struct)\.access\.index": Rule("p0i8.p0i8", {0: "elementtype(i8) %base"}),
    r"stackprotector": Rule(arguments={1: "%slot"}, before="%slot = alloca PTR"),
    r"threadlocal\.address": Rule("p0", {0: "@counter"}, after="\n@counter = thread_local global i32 0\n"),
    r"va_start": Rule(is_variadic=True),
    r"vector\.reduce\.f(?:add|mul)": Rule("v4f32"),
    r"vp\.fcmp": Rule("v4f32", {2: '!"oeq"'}),
    r"vp\.icmp": Rule("v4i32", {2: '!"eq"'}),
    r"x86\.(?:cast\.tile\.to\.vector|t(?:dp|cmm|ilestored).*\.internal)": Rule(
        before="%tile = bitcast <256 x i32> zeroinitializer to x86_amx"
    ),
}
_MATCHER = re.compile("|".join(f"({pattern})" for pattern in _RULES))


def rule_for(name: str, typed_pointers: bool) -> Rule:
    match = _MATCHER.fullmatch(name.removeprefix("llvm."))
    rule = list(_RULES.values())[match.lastindex - 1] if match and match.lastindex else _NO_RULE
    if rule.needs_opaque_pointers and typed_pointers:
        return _NO_RULE
    return (
        replace(rule, before=rule.before.replace("PTR", "i8*" if typed_pointers else "ptr"))
        if rule.before
        else rule
    )
