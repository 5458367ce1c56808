"""How pages refer to arguments."""

import re
import subprocess

import pytest

from webref.catalog.intrinsics.comments import names_in_synopsis
from webref.model.intrinsics.intrinsic import Quote
from webref.model.intrinsics.positions import ordinal
from webref.model.places import Place


def test_positions_are_ordinals():
    assert " ".join(map(ordinal, (0, 1, 2, 3, 10, 11, 20))) == "1st 2nd 3rd 4th 11th 12th 21st"


@pytest.mark.llvm
@pytest.mark.parametrize("route", ["builtin/__builtin_amdgcn_ds_swizzle", "intrinsic/llvm.amdgcn.ds.swizzle"])
def test_a_page_counts_arguments_one_way(llvm, client_of, route):
    html = client_of(llvm).get(f"/{llvm.name}/{route}").text
    assert set(re.findall(r"The (\d\w+) argument", html)) == {"2nd"}
    assert not re.search(r"[Aa]rguments? \d", html)


def test_a_comment_can_name_the_arguments_in_bare_words():
    quotes = [Quote(text, Place("x.td", 1)) for text in ("llvm.x is deprecated", "llvm.x src offset")]
    assert names_in_synopsis("llvm.x", quotes, 2) == ["src", "offset"]


@pytest.mark.llvm
def test_a_builtin_has_the_names_of_its_intrinsics_arguments(llvm, client_of):
    html = client_of(llvm).get(f"/{llvm.name}/builtin/__builtin_amdgcn_sdot4").text
    assert "The 4th argument, clamp, must be a constant." in html


@pytest.mark.llvm
def test_the_constant_argument_is_the_one_that_clang_points_at(llvm, client_of, tool):
    call = "int f(int a, int b, int c, int d, int e) { return __builtin_amdgcn_mov_dpp(a, b, c, d, e); }"
    command = [tool("clang"), "--target=amdgcn", "-mcpu=gfx900", "-nogpulib", "-fsyntax-only", "-xc", "-"]
    html = client_of(llvm).get(f"/{llvm.name}/builtin/__builtin_amdgcn_mov_dpp").text
    stated = {int(number) for number in re.findall(r"The (\d+)\w+ argument[^<]* must be a constant", html)}
    for number in range(1, 6):
        values = ", ".join(name if at == number else "1" for at, name in enumerate("abcde", 1))
        source = call.replace("(a, b, c, d, e)", f"({values})")
        errors = subprocess.run(command, input=source, capture_output=True, text=True).stderr
        assert ("must be a constant" in errors) == (number in stated)
