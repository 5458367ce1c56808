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
    result_attribute: str = ""  # of the call
    call_suffix: str = ""
    function_suffix: str = ""
    before: str = ""  # the lines before the call, where PTR is a pointer's type
    after: str = ""  # the rest of the module
    convention: str = ""  # of the function that calls it
    is_last: bool = False  # nothing may follow the call
    uniform: frozenset[int] = frozenset()  # the arguments that this function takes `inreg`
    result_pointer: str = ""  # the type of a pointer to store the result through, where none can be returned


_NO_RULE = Rule()
_STRICT = '!"fpexcept.strict"'
_ELEMENT = "elementtype(i32) %ptr"
_EIGHT_BITS = '!"Float8E4M3FN"'
_ALIGNED = "align 4 %dest"
_COLLECTED = ' gc "shadow-stack"'
_ONE_CHANNEL = {0: "1"}  # with an empty dmask, the call is dropped
_DEOPT = ' [ "deopt"() ]'
_PREALLOCATED = Rule(
    arguments={0: "%setup", 1: "0"},
    before="%setup = call token @llvm.call.preallocated.setup(i32 1)",
    after="\ndeclare token @llvm.call.preallocated.setup(i32)\n",
)
_STATEPOINTS = ' gc "statepoint-example"'
_AFTER_A_STATEPOINT = Rule(
    arguments={0: "%point"},
    function_suffix=_STATEPOINTS,
    before="%point = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, "
    "i32 0, ptr elementtype(i32 ()) @callee, i32 0, i32 0, i32 0, i32 0) "
    '[ "gc-live"(ptr addrspace(1) null) ]',
    after="\ndeclare i32 @callee()\n"
    "declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)\n",
    needs_opaque_pointers=True,
)
_ASM_GOTO = """%value = callbr i32 asm "", "=r,!i"() to label %direct [label %indirect]
direct:
ret i32 %value
indirect:"""
_CATCH = """invoke void @may_throw() to label %never unwind label %dispatch
never:
unreachable
dispatch:
%switch = catchswitch within none [label %catch] unwind to caller
catch:
%pad = catchpad within %switch [ptr null]"""
_ESCAPING = """
declare void @llvm.localescape(...)

define void @parent() {
  %local = alloca i32
  call void (...) @llvm.localescape(ptr %local)
  ret void
}
"""
# By the name after `llvm.`; the first that matches holds.
_RULES = {
    r"aarch64\.lda?xr|arm\.ld[ar]ex": Rule(arguments={0: _ELEMENT}, needs_opaque_pointers=True),
    r"aarch64\.stl?xr|arm\.st[lr]ex": Rule(arguments={1: _ELEMENT}, needs_opaque_pointers=True),
    r"amdgcn\.call\.whole\.wave": Rule(
        arguments={0: "@callee"}, after="\ndeclare amdgpu_gfx_whole_wave i32 @callee(i1)\n"
    ),
    r"amdgcn\.(?:cooperative\.atomic|av)\..*": Rule(arguments={-1: "!0"}, after='\n!0 = !{!"agent"}\n'),
    r"amdgcn\.cs\.chain": Rule(arguments={2: "inreg %scalars"}, convention="amdgpu_cs", is_last=True),
    r"amdgcn\.set\.inactive\.chain\.arg": Rule(
        convention="amdgpu_cs_chain", result_pointer="ptr addrspace(1)"
    ),
    r"amdgcn\.init\.exec\.from\.input": Rule(uniform=frozenset({0})),
    r"amdgcn\.mfma\.scale\..*": Rule("v8i32.v8i32"),
    r"amdgcn\.wmma\..*\.f8f6f4": Rule("v8f32.v16i32.v16i32"),
    r"amdgcn\.image\.sample\..*nortn.*": Rule("f32.f32.f32", _ONE_CHANNEL),
    r"amdgcn\.image\.(?:sample|gather4|getlod)\..*": Rule("v4f32.f32.f32.f32", _ONE_CHANNEL),
    r"amdgcn\.image\.(?:load|msaa\.load|getresinfo)\..*": Rule("v4f32.i32", _ONE_CHANNEL),
    r"amdgcn\.image\.store\..*": Rule("v4f32.i32", {1: "15"}),
    r"amdgcn\.(?:.*\.load(?:\.async)?|load(?:\.async)?\.to)\.lds": Rule(arguments={2: "4"}),
    r"arm\.mve\.vrint.": Rule("v4f32"),
    r"callbr\.landingpad": Rule("i32", {0: "%value"}, before=_ASM_GOTO, needs_opaque_pointers=True),
    r"call\.preallocated\.arg": replace(_PREALLOCATED, call_suffix=" preallocated(i32)"),
    r"call\.preallocated\.teardown": _PREALLOCATED,
    r"eh\.exception(?:code|pointer)": Rule(
        arguments={0: "%pad"},
        function_suffix=" personality ptr @__C_specific_handler",
        before=_CATCH,
        after="\ndeclare void @may_throw()\ndeclare i32 @__C_specific_handler(...)\n",
        needs_opaque_pointers=True,
    ),
    r"experimental\.convergence\.loop": Rule(
        call_suffix=' [ "convergencectrl"(token %outer) ]',
        before="%outer = call token @llvm.experimental.convergence.anchor()\nbr label %body\nbody:",
        after="\ndeclare token @llvm.experimental.convergence.anchor()\n",
    ),
    r"experimental\.gc\.statepoint": Rule(
        arguments={2: "elementtype(i32 ()) @callee", 4: "0, i32 0, i32 0"},  # two more that are always 0
        function_suffix=_STATEPOINTS,
        after="\ndeclare i32 @callee()\n",
        needs_opaque_pointers=True,
    ),
    r"experimental\.gc\.relocate": replace(_AFTER_A_STATEPOINT, types="p1"),
    r"experimental\.gc\.result": replace(_AFTER_A_STATEPOINT, types="i32"),
    r"get\.dynamic\.area\.offset": Rule("i64"),
    r"lifetime\.(?:start|end)": Rule("p0i8", {-1: "%slot"}, before="%slot = alloca i8"),
    r"localrecover": Rule(arguments={0: "@parent"}, after=_ESCAPING, needs_opaque_pointers=True),
    r"reloc\.none": Rule(arguments={0: '!"symbol"'}),
    r"coro\.id": Rule(arguments={0: "0", 1: "null", 2: "null", 3: "null"}),
    r"coro\.begin(?:\.custom\.abi)?": Rule(
        arguments={0: "%id"},
        before="%id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)",
        after="\ndeclare token @llvm.coro.id(i32, ptr, ptr, ptr)\n",
        needs_opaque_pointers=True,
    ),
    r"convert\.from\.arbitrary\.fp": Rule("f32.i8", {1: _EIGHT_BITS}),
    r"convert\.to\.arbitrary\.fp": Rule("i8.f32", {1: _EIGHT_BITS, 2: '!"round.tonearest"', 3: "false"}),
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
    r"nvvm\.fence\.proxy\.tensormap_generic\.acquire\..*": Rule(arguments={1: "128"}),
    r"nvvm\.setmaxnreg\..*": Rule(arguments={0: "96"}),
    r"preserve\.(?:array|struct)\.access\.index": Rule("p0i8.p0i8", {0: "elementtype(i8) %base"}),
    r"ptrmask": Rule("p0i8.i64"),  # the mask is as wide as the pointer's index
    r"stackprotector": Rule(arguments={1: "%slot"}, before="%slot = alloca PTR"),
    r"structured\.alloca": Rule(result_attribute="elementtype(i32) "),
    r"structured\.gep": Rule(arguments={0: _ELEMENT}),
    r"write_volatile_register": Rule("i64", {0: "!0"}, after='\n!0 = !{!"sp"}\n'),
    r"threadlocal\.address": Rule("p0", {0: "@counter"}, after="\n@counter = thread_local global i32 0\n"),
    r"va_start": Rule(is_variadic=True),
    r"(?:vector|vp)\.reduce\.f\w+": Rule("v4f32"),
    r"vp\.fcmp": Rule("v4f32", {2: '!"oeq"'}),
    r"vp\.icmp": Rule("v4i32", {2: '!"eq"'}),
    r"vp\.fpext": Rule("v4f64.v4f32"),
    r"vp\.fptrunc": Rule("v4f32.v4f64"),
    r"vp\.fpto[su]i": Rule("v4i32.v4f32"),
    r"vp\.[su]itofp": Rule("v4f32.v4i32"),
    r"vp\.[sz]ext": Rule("v4i64.v4i32"),
    r"vp\.trunc": Rule("v4i32.v4i64"),
    r"vp\.inttoptr": Rule("v4p0i8.v4i64"),
    r"vp\.ptrtoint": Rule("v4i64.v4p0i8"),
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
