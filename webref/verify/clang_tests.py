"""What Clang's own tests call from an intrinsic header, and which IR intrinsics they check for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from webref.model.source.corpus import Tree
from webref.text.lines import decode_text

FOLDER = "clang/test/CodeGen"

_COMMENT = re.compile(r"//.*")
_FUNCTION = re.compile(r"^(\w[^\n(){};=#]*?)\b\w+ ?\(([^(){};]*)\)[^{};]*\{(.*)", re.MULTILINE | re.DOTALL)
_CALL = re.compile(r"\b(\w+) ?\(")
_CHECKED = re.compile(r"^\s*//(?!.*-NOT:).*?@(llvm\.[\w.]*\w)", re.MULTILINE)
# The tests of SVE spell a name in pieces, of which every second is left out of the overloaded name.
_IN_PIECES = re.compile(r"S[VM]E_ACLE_FUNC\(([^()]*)\)")
_PASSED_ON = re.compile(r"\s*return \w+ ?\(([\w, ]*)\);\s*")


@dataclass(frozen=True)
class Suite:
    title: str
    unit: str
    paths: str  # a pattern for those below FOLDER
    names: str  # one for the header's names
    alike: float  # the share of its tests that have the very types that they pass on; the rest are converted
    unrelated: str = "(?!)"  # a pattern for the intrinsics of other targets that the same tests check for
    is_compiled_whole: bool = True  # else one name of each operation


_AARCH64 = "(?:aarch64-|AArch64/)"
SUITES = (
    Suite(
        "X86", "X86", r"X86/(?!ms-|builtin-).*(?:builtins|intrin).*", r"_(?:mm\d*|m|tile|k[a-z]+)_\w+", 0.95
    ),
    Suite("NEON", "AArch64", rf"{_AARCH64}[^/]*neon[^/]*", r"v\w+_[a-z]+\d+\w*", 0.95, r"llvm\.arm\."),
    Suite("SVE", "AArch64", rf"{_AARCH64}sve\w*-intrinsics/.*", r"sv\w+", 0.99),
    Suite(
        "RVV", "RISCV", r"RISCV/rvv-intrinsics-(?!.*sf_).*", r"__riscv_v\w+", 0.999, is_compiled_whole=False
    ),
)


@dataclass
class Tested:
    intrinsics: set[str] = field(default_factory=set)  # as far as the CHECK lines spell them
    function_type: str = ""  # of a test that passes its own parameters on, and returns the result


def tested_names(tree: Tree, suite: Suite) -> dict[str, Tested]:
    found: dict[str, Tested] = {}
    is_own = re.compile(suite.names).fullmatch
    for path in tree.walk(FOLDER):
        # Strict floating point gives other intrinsics than the default options do.
        if re.fullmatch(rf"{FOLDER}/{suite.paths}\.c", path) and "constrained" not in path:
            for test in decode_text(tree.read(path) or b"").split("\n}"):
                for function in _functions(test):
                    names = set(filter(is_own, _CALL.findall(function[3])))
                    for name in names:
                        tested = found.setdefault(name, Tested())
                        if len(names) == 1:
                            tested.intrinsics.update(_CHECKED.findall(test))
                            tested.function_type = tested.function_type or _function_type(function)
    return found


def _functions(test: str) -> Iterator[re.Match[str]]:
    code = _COMMENT.sub("", test)
    spellings = dict.fromkeys(_IN_PIECES.sub(partial(_joined, step), code) for step in (1, 2))
    return filter(None, map(_FUNCTION.search, spellings))


def _joined(step: int, pieces: re.Match[str]) -> str:
    return "".join(pieces[1].replace(" ", "").split(",")[::step])


def _function_type(function: re.Match[str]) -> str:
    passed = _PASSED_ON.fullmatch(function[3])
    own = [re.findall(r"\w+", parameter)[-1:] for parameter in function[2].split(",")]
    is_plain = passed and own == [[name.strip()] for name in passed[1].split(",")]
    return " ".join(f"{function[1]}({function[2]})".split()) if is_plain else ""
