"""The decoder and the assembler, beside a bare run of llvm-mc. No request repeats."""

import random
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from urllib.parse import urlencode
from urllib.request import urlopen

from bench.measuring import Row, serving
from bench.workshop import MAJOR, Workshop, say
from webref.sources.tools import find_tool

_SINGLES, _MANY = 30, 10_000
# A unit's triple and processor, and lines with three registers to fill in.
_TARGETS = {
    "AMDGPU": ("amdgcn", "gfx942", ("v_fma_f32 v{}, v{}, v{}, 1.0", "s_add_u32 s{}, s{}, s{}")),
    "AArch64": ("aarch64", "neoverse-n1", ("madd x{}, x{}, x{}, x3", "fadd v{}.4s, v{}.4s, v{}.4s")),
    "RISCV": ("riscv64", "sifive-u74", ("mulw x{}, x{}, x{}", "fadd.d f{}, f{}, f{}")),
    "X86": ("x86_64", "znver4", ("vaddps %zmm{}, %zmm{}, %zmm{}", "vpxord {}(%rax), %ymm{}, %ymm{}")),
}


def machine_code(shop: Workshop) -> Iterator[Row]:
    snapshot = shop.snapshot("all")
    with serving(shop.index) as server:
        for unit in _TARGETS:
            yield from _rows(server.url.rstrip("/"), snapshot.name, unit)


def _rows(site: str, snapshot: str, unit: str) -> Iterator[Row]:
    triple, cpu, forms = _TARGETS[unit]
    command = [
        str(find_tool("llvm-mc", MAJOR, say)),
        f"--triple={triple}",
        f"--mcpu={cpu}",
        "--show-encoding",
    ]
    numbers = random.Random(unit).sample(range(30**3), _MANY + _SINGLES + 1)
    lines = [forms[n % 2].format(n % 30, n // 30 % 30, n // 900) for n in numbers]

    def bare(text: str) -> str:
        return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout

    def ask(route: str, field: str, text: str, start: str = "/api/v1", **options: object) -> None:
        address = f"{site}{start}/{snapshot}/{route}/{unit}"
        with urlopen(address, urlencode({field: text, **options}).encode()) as answer:
            answer.read()

    listing = [line for line in bare("\n".join(lines)).split("\n") if "encoding:" in line]
    for route, field, texts in (("decode", "bytes", listing), ("encode", "text", lines)):
        ask(route, field, texts[-1])  # loads the unit's tables
        named, unnamed, peer = [], [], []
        for line, text in zip(lines[:_SINGLES], texts, strict=False):
            peer.append(_seconds(bare, line))
            named.append(_seconds(ask, route, field, text, cpu=cpu))
            unnamed.append(_seconds(ask, route, field, text, start=""))  # it loads any comparison later
        for detail, samples in ((cpu, named), ("the page with no processor", unnamed)):
            ratio = statistics.median(samples) / statistics.median(peer)
            yield Row(f"{route} one line of {unit}, {detail}", "median, against llvm-mc", ratio, "×", 3)
        many = _seconds(ask, route, field, "\n".join(texts[_SINGLES:-1]), cpu=cpu, n=_MANY)
        yield Row(
            f"{route} {_MANY:,} different instructions of {unit}", "all as JSON", 1000 * many, " ms", 5000
        )


def _seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started
