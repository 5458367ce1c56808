"""The annotated listing: its agreement with llc on kernels of LLVM's tests, and its speed."""

import random
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode
from urllib.request import urlopen

from bench.measuring import Row, serving
from bench.workshop import MAJOR, Workshop, say
from webref.queries.explain.answers import ExplainRequest, Function
from webref.queries.explain.page import explain_page
from webref.sources.tools import find_tool
from webref.store.snapshot import Snapshot

# Each with the features that it is compiled with.
GPUS = (
    *((cpu, "") for cpu in ("gfx600", "gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950")),
    *((cpu, "") for cpu in ("gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1250")),
    ("gfx1030", "+wavefrontsize64"),
    ("gfx1100", "+cumode"),
)
_KERNELS, _FROM_A_FILE, _LARGEST_FILE = 200, 3, 150_000
_LINES = 10_000
# A unit's processor, its branch, and lines with three registers and an offset to fill in.
_LOOPS = {
    "AMDGPU": (
        "gfx942",
        "s_cbranch_scc0",
        (
            "global_load_dword v{0}, v{1}, s[0:1] offset:{3}",
            "ds_read_b32 v{0}, v{1} offset:{3}",
            "v_fma_f32 v{0}, v{1}, v{2}, 1.0",
            "v_mfma_f32_16x16x4_f32 a[0:3], v{0}, v{1}, a[0:3]",
            "s_add_u32 s{0}, s{1}, {3}",
            "s_waitcnt vmcnt({0})",
        ),
    ),
    "X86": ("znver4", "jne", ("vaddps %zmm{0}, %zmm{1}, %zmm{2}", "vpxord {3}(%rax), %ymm{0}, %ymm{1}")),
}
_COMMENTS = {
    "vgprs": "NumVgprs",
    "agprs": "NumAgprs",
    "sgprs": "(?:Total)?NumSgprs",
    "lds": "LDSByteSize",
    "scratch": "ScratchSize",
    "occupancy": "Occupancy",
}
_KERNEL = re.compile(r"\.amdhsa_kernel (\S+)\n.*?; Kernel info:(.*?); WaveLimiterHint", re.DOTALL)
_REGISTERS = re.compile(r"\b([vsa])(?:(\d+)\b|\[(\d+):(\d+)\])")
_LOAD = re.compile(
    r"(?!v_|\w+_(?:lds|async)_|.* lds\b)\w+_(?:load|read|sample|gather4|bpermute|swizzle)\w* [vsa][\d\[]"
)
_BLOCK_END = re.compile(r"\.LBB\w+:|s_(?:c?branch|swap_?pc|set_?pc|endpgm)")
_VECTOR = "(?:t?buffer|global|flat|scratch|image)_"
# What each counter counts, roughly and in other words than webref's own.
_COUNTED = {
    "vmcnt": _VECTOR,
    "lgkmcnt": "ds_|flat_|s_(?:buffer_)?load",
    "loadcnt": rf"{_VECTOR}(?!store)",
    "samplecnt": "image_",
    "bvhcnt": "image_bvh",
    "dscnt": "ds_|flat_",
    "kmcnt": "s_(?:buffer_)?load",
}


class Compiled(NamedTuple):
    name: str
    assembly: str
    object: bytes


def compiled(llc: Path, source: str, cpu: str, features: str = "", name: str = "") -> Compiled | None:
    """None where llc refuses it."""
    command = [str(llc), "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={cpu}", f"-mattr={features}"]
    source = re.sub(r'"target-(?:cpu|features)"="[^"]*"', '"plain"', source)
    outputs = []
    for kind in ("asm", "obj"):
        done = subprocess.run([*command, f"-filetype={kind}"], input=source.encode(), capture_output=True)
        if done.returncode:
            return None
        outputs.append(done.stdout)
    return Compiled(f"{name} on {cpu}{features}", outputs[0].decode(), outputs[1])


def stated_resources(assembly: str) -> dict[str, dict[str, int]]:
    """By kernel, those of llc's comments that are plain numbers."""
    return {
        name: {
            key: int(found[1])
            for key, title in _COMMENTS.items()
            if (found := re.search(rf"^; {title}: (\d+)(?: bytes.*)?$", comments, re.MULTILINE))
        }
        for name, comments in _KERNEL.findall(assembly)
    }


def disagreements(snapshot: Snapshot, code: Compiled, kernels: Sequence[str]) -> Iterator[tuple[str, str]]:
    """For each kernel and each thing that is compared, what is wrong; empty where nothing is."""
    stated, stripped = stated_resources(code.assembly), re.sub(r";.*", "", code.assembly)
    forms = {"with comments": code.assembly.encode(), "stripped": stripped.encode(), "object": code.object}
    for form, data in forms.items():
        page = explain_page(snapshot, "AMDGPU", ExplainRequest(), data, must_confine=False)
        functions = {function.name: function for function in page.functions}
        for name in kernels:
            found = {key: getattr(functions[name].resources, key) for key in stated[name]}
            if form == "object" and ".amdgpu_metadata" not in code.assembly and found["sgprs"] is None:
                found["sgprs"] = stated[name]["sgprs"]  # a descriptor alone does not tell them
            place = f"{code.name}, {name}"
            yield form, "" if found == stated[name] else f"{place}: {found}, and not {stated[name]}"
            if form == "stripped":
                for check, fault in _wait_faults(functions[name], stripped.split("\n")):
                    yield check, fault and f"{place}: {fault}"


def _wait_faults(function: Function, lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    waits = {line.line: line.waits_for for line in function.lines}
    loaded: dict[str, int] = {}
    paired: set[int] = set()
    for number in range(function.lines[0].line, function.lines[-1].line + 1):
        text = lines[number - 1].strip()
        for access in waits.get(number, ()):
            paired.add(access)
            if _LOAD.match(lines[access - 1].strip()):
                is_done = _is_done([line.strip() for line in lines[access - 1 : number]])
                yield "pairs", "" if is_done else f"line {number} leaves line {access} outstanding"
        first, _, rest = text.partition(",") if number in waits else ("", "", "")
        only_reads = re.match(r"\w+_(?:store|write|cmp_|bitcmp|setreg)|exp|s_set_?pc", text)
        for load in {loaded[each] for each in _registers(text if only_reads else rest) if each in loaded}:
            yield "uses", "" if load in paired else f"line {number} uses line {load}, which no wait is for"
        for register in () if only_reads else _registers(first):
            loaded.pop(register, None)
            loaded.update({register: number} if _LOAD.match(text) else {})
        if _BLOCK_END.match(text):
            loaded.clear()


def _is_done(lines: Sequence[str]) -> bool:
    """Whether the wait in the last line leaves fewer outstanding than have been issued since the first."""
    load, *between, wait = lines
    counts = {name: int(count) for name, count in re.findall(r"(\w+cnt)\((\d+)\)", wait)}
    if split := re.fullmatch(r"s_wait_(\w+cnt) (0x\w+)", wait):
        names, value = split[1].split("_"), int(split[2], 16)
        counts = dict(zip(names, divmod(value, 256) if names[1:] else [value], strict=True))
    return any(
        count
        <= (0 if load.startswith("s_") else sum(bool(re.match(_COUNTED[name], each)) for each in between))
        for name, count in counts.items()
        if name in _COUNTED and re.match(_COUNTED[name], load)
    )


def _registers(text: str) -> set[str]:
    ranges = ((file, one or first, one or last) for file, one, first, last in _REGISTERS.findall(text))
    return {f"{file}{at}" for file, first, last in ranges for at in range(int(first), int(last) + 1)}


def sample(llc: Path, tests: Path, count: int, seed: int) -> Iterator[tuple[Compiled, list[str]]]:
    """Every other file uses LDS, AGPRs or an attribute that bears on occupancy, as few of the rest do."""
    chance, texts = random.Random(seed), {}
    for path in sorted(tests.glob("*.ll")):
        if path.stat().st_size < _LARGEST_FILE and "define amdgpu_kernel" in (
            text := path.read_text(errors="replace")
        ):
            texts[path.name] = text
    demanding = [
        name for name, text in texts.items() if re.search(r"\(3\) global|mfma|-per-eu|group-size", text)
    ]
    used: set[str] = set()
    while count > 0:
        name, gpu = chance.choice(demanding if len(used) % 2 else list(texts)), chance.choice(GPUS)
        if name not in used and (code := compiled(llc, texts[name], *gpu, name)):
            used.add(name)
            kernels = list(stated_resources(code.assembly))
            kernels = chance.sample(kernels, min(len(kernels), _FROM_A_FILE, count))
            count -= len(kernels)
            if kernels:
                yield code, kernels


def explained_kernels(shop: Workshop) -> Iterator[Row]:
    snapshot, tests = shop.snapshot("default"), shop.corpus.tree.root / "llvm/test/CodeGen/AMDGPU"
    compared, wrong = Counter[str](), Counter[str]()
    for code, kernels in sample(find_tool("llc", MAJOR, say), tests, _KERNELS, seed=3):
        for check, fault in disagreements(snapshot, code, kernels):
            compared[check] += 1
            if fault:
                wrong[check] += 1
                say(fault)
    titles = {"uses": "uses of a loaded register follow its wait", "pairs": "loads are done at their wait"}
    for check, count in compared.items():
        title = titles.get(check, f"kernels have llc's resources, {check}")
        yield Row(f"explain: {count:,} {title}", "disagreeing", wrong[check], "", 0)


def long_listing(unit: str) -> str:
    """Loops in which hardly a line repeats, as that is the most work. A compiler's lines repeat often."""
    chance, lines = random.Random(unit), list[str]()
    _, branch, forms = _LOOPS[unit]
    for number in range(_LINES // 100):
        body = [
            chance.choice(forms).format(*(chance.randrange(32) for _ in range(3)), 4 * chance.randrange(999))
            for _ in range(96)
        ]
        lines += [
            f".type f{number},@function",
            f"f{number}:",
            f".LBB{number}_1:",
            *body,
            f"{branch} .LBB{number}_1",
        ]
    return "\n".join(lines)


def explaining(shop: Workshop) -> Iterator[Row]:
    names = {"AMDGPU": "default", "X86": "cpus"}
    for name in names.values():
        shop.snapshot(name)
    with serving(shop.index) as server:
        for unit, (cpu, _, _) in _LOOPS.items():
            form = urlencode({"text": long_listing(unit), "cpu": cpu}).encode()
            for detail, prefix in (("as JSON, the first request", "/api/v1"), ("as a page", "")):
                started = time.perf_counter()
                with urlopen(
                    f"{server.url.rstrip('/')}{prefix}/{names[unit]}/explain/{unit}", form
                ) as answer:
                    answer.read()
                seconds = time.perf_counter() - started
                yield Row(f"explain {_LINES:,} lines of {unit}", detail, 1000 * seconds, " ms", 2000)
