"""The compile page for one processor, beside a bare run of the command that it shows. No request repeats."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import urlopen

import webref.queries.compiling
from bench.measuring import Row, serving
from bench.workshop import MAJOR, Workshop, say
from webref.sources.tools import find_tool

_RUNS = 15
_SAMPLES = Path(webref.queries.compiling.__file__).with_name("samples")
_WORK = (
    ("matmul.hip", "AMDGPU", "gfx942"),
    ("reduce.hip", "AMDGPU", "gfx1100"),
    ("sigmoid.cl", "AMDGPU", "gfx942"),
    ("average.ll", "AMDGPU", "gfx942"),
    ("dot.c", "X86", "haswell"),
)


def own_code(shop: Workshop) -> Iterator[Row]:
    names = {"AMDGPU": shop.snapshot("default").name, "X86": shop.snapshot("cpus").name}
    with serving(shop.index) as server:
        for file, unit, cpu in _WORK:
            yield _row(f"{server.url}/api/v1/{names[unit]}/compile/{unit}", file, cpu)


def _row(route: str, file: str, cpu: str) -> Row:
    def ask(source: str) -> Any:
        with urlopen(route, urlencode({"source": source, "cpu": cpu}).encode()) as answer:
            return json.load(answer)["compiled"][0]

    source, extra = (_SAMPLES / file).read_text(), []
    first = ask(source)  # loads the unit's tables
    assert first["instructions"], first["error"]
    command = [find_tool(first["tool"], MAJOR, say), *first["arguments"]]
    for text in (source + "\n" * count for count in range(1, _RUNS + 1)):
        started = time.perf_counter()
        subprocess.run(command, input=text, text=True, capture_output=True, check=True)
        between = time.perf_counter()
        ask(text)
        extra.append(time.perf_counter() - between - (between - started))
    detail = f"median, more than bare {first['tool']}"
    return Row(f"compile {file} for {cpu}", detail, 1000 * statistics.median(extra), " ms", 100)
