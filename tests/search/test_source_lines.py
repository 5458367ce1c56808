"""Source search, against the real grep."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.model.errors import BadInputError
from webref.search.patterns import pattern_of
from webref.search.syntax import Term
from webref.search.text import source
from webref.search.text.lines import MatchedLine
from webref.search.words import Text

INTRINSICS_TD = "llvm/include/llvm/IR/IntrinsicsAMDGPU.td"
MIMG_TD = "llvm/lib/Target/AMDGPU/MIMGInstructions.td"


@pytest.mark.parametrize(
    "word", ["dim", "Dim", "_dim", "0", "caf", "café", "and", "if", "P", "OR", "dim.x", "$x"]
)
def test_whole_words_equal_grep(small, tree, found_lines, grep, word):
    assert found_lines(small, f"refs:{word}") == grep(tree, "-wF", word)
    assert found_lines(small, f"full:{word}") == grep(tree, "-iwF", word)


@pytest.mark.parametrize(
    ("query", "arguments"),
    [
        ("!cast<Instruction>(NAME)", ["-F", "!cast<Instruction>(NAME)"]),
        ("gpr:$SRC", ["-iF", "GPR:$src"]),
        ("Inst{15-9}", ["-F", "Inst{15-9}"]),
        ('"', ["-F", '"']),
        ("“", ["-F", "“"]),
        ("::", ["-F", "::"]),
        ("im-vda", ["-iF", "im-vda"]),
        ('"Dim, dim"', ["-F", "Dim, dim"]),
        ("“let Size”", ["-F", "let Size"]),
        ("vdata", ["-iw", "vdata"]),
        ("vdat", ["-i", r"\<vdat"]),
        ("egisterclas", ["-i", "egisterclas"]),
        ("di*", ["-iw", r"di\w*"]),
        ("v*t*", ["-iw", r"v\w*t\w*"]),
        ("refs:*im", ["-w", r"\w*im"]),
        ("/^dim (first|last)/", ["-E", "dim (first|last)"]),
        (r"/dim2?[.$]x/", ["-E", "dim2?[.$]x"]),
        (r"/(?i)VDATA\s+IF/", ["-iE", r"vdata\s+if"]),
        ("refs:/dim|Dim/", ["-wE", "dim|Dim"]),
        ("refs:vdata OR refs:needle", ["-wE", "vdata|needle"]),
        ("refs:dim path:LATIN", ["-w", "dim", "--include=Latin.inc"]),
        ("refs:dim -path:p*.inc", ["-w", "dim", "--exclude=Plain.inc"]),
        ("refs:dim -refs:vdata", ["-w", "dim", "--include=Latin.inc"]),
        ("refs:dim refs:only_latin", ["-wE", "dim|only_latin", "--include=Latin.inc"]),
    ],
)
def test_the_language_equals_grep(small, tree, found_lines, grep, query, arguments):
    expected = grep(tree, *arguments)
    assert expected
    assert found_lines(small, query) == expected


def test_a_regex_sees_crlf_as_a_line_end(small, found_lines):
    assert found_lines(small, "/first$/") == {("Windows.inc", 1)}


def test_defs_finds_spelled_and_expanded_names(small, tree, found_lines, grep):
    narrow, wide = (grep(tree, "-F", f"def _{width} :") for width in ("narrow", "wide"))
    assert found_lines(small, "defs:MUL_wide") == found_lines(small, "defs:mul_WIDE") == wide
    assert (
        found_lines(small, "defs:ADD_*")
        == found_lines(small, "defs:ADD_wide OR defs:ADD_narrow")
        == narrow | wide
    )
    assert found_lines(small, "defs:TwoRegisters") == grep(tree, "-F", "class TwoRegisters")
    assert found_lines(small, "defs:MiniLowering::pick") == grep(tree, "-F", "MiniLowering::pick")


def test_fields_work_as_parameters(small, api):
    assert api(small, "search", refs="dim", path="Latin") == api(small, "search", q="refs:dim path:Latin")


def test_a_line_that_has_every_term_is_the_preview(small, api):
    (file,) = api(small, "search", q="let Inst{3-0} = src;")["files"]
    assert [line["text"] for line in file["lines"]] == ["  let Inst{3-0} = src;"]


def test_long_lines_keep_their_match(small, api):
    whole, cut = api(small, "more/Long.inc", q="refs:needle")["lines"]
    assert len(whole["text"]) == 806
    assert cut["text"].startswith("…") and len(cut["text"]) <= 2_002
    lines = [line for file in api(small, "search", q="full:NEEDLE")["files"] for line in file["lines"]]
    assert [line["text"][slice(*line["spans"][0])] for line in lines] == ["needle"] * 3


@given(st.integers(0, 300), st.integers(0, 300), st.integers(1, 150), st.integers(0, 300))
def test_shortening_never_loses_the_start_of_the_match(indent, before, length, after):
    start = indent + before
    text = " " * indent + "a" * before + "M" * length + "z" * after
    short = MatchedLine(1, text, [(start, start + length)]).shortened()
    assert len(short.text) <= 102 and short.text.strip("…") in text
    assert "".join(plain + marked for plain, marked in short.pieces()) == short.text
    marked = short.pieces()[0][1]
    assert set(marked) == {"M"} and len(marked) >= min(length, 60)


ATOMS = [
    *"ab_ .|()?*+^$",
    "(?:",
    "(?i)",
    "[ab]",
    "[]a]",
    "[^(]",
    "{0}",
    "{1,2}",
    r"\b",
    r"\s",
    r"\.",
    r"\x61",
    r"\pL",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(ATOMS), min_size=1, max_size=6).map("".join), st.text("ab_ .A", max_size=8))
def test_narrowing_a_regex_never_loses_a_line(expression, line):
    try:
        pattern = pattern_of(Term(expression, "regex"))
    except BadInputError:
        return
    if list(pattern.lines(Text(line))):
        for part in pattern.fragments:
            assert re.search(r"\b" * part.starts + part.text + r"\b" * part.ends, line.lower())


@pytest.mark.parametrize(
    ("query", "cause"), [("/(/", "RE2"), (r"/(a)\1/", "RE2"), (r"/\pL{900}/", "too large")]
)
def test_a_bad_regex_is_named(small, api, query, cause):
    assert cause in api(small, "search", 400, q=query)["error"]


def test_a_search_that_is_cut_says_so(small, api, client_of, monkeypatch):
    monkeypatch.setattr(source, "MAX_SECONDS", -1)
    assert api(small, "search", q="/./")["truncated"]
    assert "stopped at its limit" in client_of(small).get("/small/search?q=/./").text


@pytest.mark.llvm
@pytest.mark.parametrize(
    ("query", "path", "count"),
    [
        ("full:dim", INTRINSICS_TD, 48),
        ("refs:UInt", "clang/lib/Sema/OpenCLBuiltins.td", 101),
        ("refs:vdata", MIMG_TD, 78),
        ("refs:BaseOpcode", MIMG_TD, 82),
        ("refs:IMAGE_SAMPLE_D_CL_O", "gen/lib/Target/AMDGPU/AMDGPUGenSearchableTables.inc", 286),
    ],
)
def test_known_counts(older, api, query, path, count):
    assert len(api(older, f"more/{path}", q=query)["lines"]) == count
    assert {file["path"]: file["count"] for file in api(older, "search", q=query)["files"]}[path] == count


@pytest.mark.llvm
def test_sampled_words_equal_grep(llvm, found_lines, grep, tmp_path):
    words = set()
    for file in llvm.files:
        data = llvm.files.read(file.path)
        (tmp_path / file.path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file.path).write_bytes(data)
        words.update(re.findall(r"\w+", data[-3000:].decode(errors="replace")))
    for word in random.Random(19).sample(sorted(words), 12):
        assert found_lines(llvm, f"refs:{word}") == grep(tmp_path, "-wF", word) != set()
        assert found_lines(llvm, f"full:{word}") == grep(tmp_path, "-iwF", word)


@pytest.mark.llvm
def test_defs_finds_a_name_that_only_expansion_spells(llvm, found_lines):
    assert found_lines(llvm, "defs:int_amdgcn_image_sample_d_cl_o_2d") == {(INTRINSICS_TD, 1292)}
    assert found_lines(llvm, "defs:IMAGE_SAMPLE_D_CL_O_V1_V3_gfx10") == {(MIMG_TD, 1373)}
