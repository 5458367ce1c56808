"""The vendors' manuals, from fixtures in their formats."""

import functools
import hashlib
import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.exceptions import NotFound
from werkzeug.middleware.shared_data import SharedDataMiddleware

from webref.manuals import files, loading
from webref.manuals.asciidoc import plain_text
from webref.manuals.loading import load_manuals
from webref.model.errors import WebrefError

load = functools.partial(load_manuals, report=lambda text: None)


def texts(page):
    return [(each["text"], each["processors"], each["called"]) for each in page["explanation"]["passages"]]


def test_each_generation_has_its_own_text_and_equal_texts_are_one(described, api):
    twist = api(described, "opcode/AMDGPU/v_twist_b32")
    assert sorted(texts(twist)) == [
        ("Twists to the left.", "gfx942", ""),
        ("Twists to the right.", "gfx1100", ""),
    ]
    nop = api(described, "opcode/AMDGPU/v_nop")
    assert texts(nop) == [("Idles for one <b>cycle</b>.", "all", "")]
    assert "AMD CDNA 3 ISA, 2026-01-02 (MIT)" in nop["description_source"]
    assert nop["reading"] == "vector ALU: do nothing"


def test_a_text_joins_by_an_alias_but_never_for_a_processor_that_lacks_the_opcode(described, api):
    assert texts(api(described, "opcode/AMDGPU/ds_read_b32")) == [
        ("Fetches a word.", "gfx1100", "ds_load_b32")
    ]
    assert api(described, "opcode/AMDGPU/v_old_b32")["description"] == "Old on CDNA 3."
    unjoined = {use["name"]: use["unjoined"] for use in api(described, "manuals")["manuals"]}
    assert unjoined == {
        "CDNA3": [],
        "RDNA3": ["v_old_b32"],
        "unified database": ["future"],
        "specification": ["vload2"],
    }


@pytest.mark.parametrize(
    ("route", "description"),
    [
        ("opcode/RISCV/add", "Plain sum. Sums xs1 and xs2."),
        ("opcode/RISCV/lr.w", "Watches a word.\n\nIf MXLEN is 64: It is widened."),
        ("opcode/RISCV/sub", None),
        ("opencl/paint", "Paints the canvas."),
        ("opcode/AMDGPU/v_spin_b32", "v_spin_b32 turns each lane's value once."),
        ("opcode/AMDGPU/v_wmma_f32_16x16x16_f16", None),
        ("opcode/AMDGPU/v_mfma_f32_32x32x8_f16", None),
    ],
)
def test_descriptions(described, api, route, description):
    page = api(described, route)
    assert (page["description"], page["description_source"] is None) == (description, description is None)


def test_markup_goes_and_families_of_names_are_spelled_out(manuals):
    (manual,) = load([str(manuals / "OpenCL_C.txt")])
    assert [(topic.names, topic.text) for topic in manual.topics] == [
        (("blend", "blend_fast"), "Mixes x and y, where |x| ≤ π. See the toys."),
        (("paint",), "Paints the canvas."),
        (("vload2", "vload3", "vload4", "vload8", "vload16"), "Loads n values."),
    ]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Is latexmath:[$-\\infty$], or __rs1__ \\<= _v[i]_.", "Is -∞, or rs1 <= v[i]."),
        ("See https://example.org/a_b.html[_the curve_].", "See the curve."),
        ("[NOTE]\n----\nUse `neg`\nfirst.\n----", "Use neg first."),
        ("Try:\n\n---\n  neg a\n  max a\n---", "Try:\n\n  neg a\n  max a"),
        ("Reads `a`<% if ext?(:H) %>, and `b`<% end %>.", "Reads a (with the H extension: and b)."),
        ("One.\n\n<% if ext?(:Zx) %>\nTwo.\n<% end %>\n", "One.\n\nWith the Zx extension: Two."),
        ("  <%- if ext?(:H) -%>\n  * One\n  <%- end -%>\n  * Two", "* With the H extension: One\n\n* Two"),
        (
            "<%- if SIZE.bit_length > [A, B].min -%>\nOne.\n<%- else -%>\nTwo.\n<%- end -%>\nThree.",
            "If the bit length of SIZE is greater than the smaller of A and B: One.\n\n"
            "Otherwise: Two.\n\nIn either case: Three.",
        ),
        (".Bits.\n|===\n|Bit |Meaning\n|0 |It is odd.\n|===", "Bits:\nBit 0: It is odd."),
        (
            "|===\n2+| in 2+| out\n\n| 3 | 2 | 1 | 0\n| A | B | C | D\n|===",
            "in 3: A; in 2: B; out 1: C; out 0: D",
        ),
        (
            '[cols=",,"]\n!===\n.2+h![.rotate]#`TW`#\n2+^.>h! Effect\nh! S h! U +\nV\n'
            "! 0 ! Wait !\n3+! A note\n!===",
            "Effect:\nTW: 0; S: Wait\nA note",
        ),
    ],
)
def test_tables_formulas_and_conditions_read_as_text(tmp_path, source, text):
    (tmp_path / "x.yaml").write_text(f"kind: instruction\nname: x\ndescription: {json.dumps(source)}\n")
    assert load([str(tmp_path)])[0].topics[0].text == text


@given(st.lists(st.sampled_from(["|", " 2+|", " .3+|", " 0+|", " 9.9+h|", "a ", "\n"]), max_size=30))
def test_any_table_is_read_without_its_bars(pieces):
    body = "".join(pieces)
    assert "|" not in plain_text(f"|===\n|b |c\n{body}\n|===")


@given(st.text(alphabet="ab *_`|=-+[]{}<>\\^~:\n", max_size=80))
def test_any_markup_becomes_text_without_empty_paragraphs_at_its_ends(source):
    text = plain_text(source)
    assert text == text.strip("\n")


def test_text_stays_text_and_is_found(described, client_of, api, webref):
    page = client_of(described).get("/t/opcode/AMDGPU/v_nop").text
    assert "one &lt;b&gt;cycle" in page
    assert api(described, "search", q="idles cycle")["entries"][0]["name"] == "v_nop"
    printed = webref("show", "v_twist_b32", "--index", described.folder.parent).stdout
    assert "Twists to the left.\n(On gfx942. From AMD CDNA 3 ISA" in printed


def test_an_export_carries_the_notices(described, webref, tmp_path):
    assert webref("export", tmp_path / "site", "--index", described.folder.parent).returncode == 0
    notices = (tmp_path / "site" / "manuals" / "index.html").read_text()
    for wanted in ("Copyright (c) the fixture", "Permission is hereby granted", "PATENT RIGHTS", "CC-BY-4.0"):
        assert wanted in notices


def test_a_page_names_the_option_and_indexing_again_keeps_the_manual(build, manuals, client_of, api):
    def index(*options, **where):
        return build(manuals / "tree", "--td", "RISCV=Cpu.td", *options, **where)

    bare = index()
    assert "--manual riscv" in client_of(bare).get("/t/opcode/RISCV/add").text
    with_manual = index("--manual", manuals / "udb", index=bare.folder.parent)
    again = index(index=bare.folder.parent)
    assert again.manifest.build_id == with_manual.manifest.build_id != bare.manifest.build_id
    assert api(again, "opcode/RISCV/add")["description"].startswith("Plain sum")


@pytest.mark.parametrize("form", ["zip", "gztar", "windows"])
@pytest.mark.parametrize("name", ["amd", "udb"])
def test_archives_and_files_saved_on_windows_read_the_same(manuals, tmp_path, name, form):
    copy = shutil.copytree(manuals / name, tmp_path / name)
    if form == "windows":
        for path in filter(lambda path: path.is_file(), copy.rglob("*")):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    given = copy if form == "windows" else shutil.make_archive(tmp_path / "packed", form, tmp_path, name)
    assert [each.topics for each in load([str(given)])] == [
        each.topics for each in load([str(manuals / name)])
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("isa.xml", "<Spec><ISA>", "isa.xml is damaged"),
        ("isa.xml", "<Spec></Spec>", "describes no instruction"),
        ("add.yaml", "kind: instruction\nname: [", "add.yaml is damaged"),
        ("OpenCL_C.txt", "= The OpenCL C Specification\n", "describes no function"),
        ("isa.zip", "PK", "cannot read the manual"),
        ("isa.tar.gz", "\x1f", "cannot read the manual"),
        ("notes.txt", "Some notes", "no manual that webref knows"),
        ("empty.xml", "", "no manual that webref knows"),
        ("absent", None, "neither a path nor one of amd, riscv, opencl"),
    ],
)
def test_a_damaged_or_unknown_file_is_named(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(WebrefError, match=message):
        load([str(tmp_path / name)])


def test_too_much_text_is_refused(manuals, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    with pytest.raises(WebrefError, match="holds over"):
        load([str(manuals / "amd")])


def test_a_download_is_checked_against_its_digest_and_kept(manuals, serve, tmp_path, monkeypatch):
    pinned = loading.PINNED["amd"]
    archive = tmp_path / "mirror" / pinned.url.rpartition("/")[2]
    shutil.make_archive(archive.with_suffix(""), "zip", manuals / "amd")
    monkeypatch.setenv("WEBREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv(
        "WEBREF_MANUALS_URL", serve(SharedDataMiddleware(NotFound(), {"/": str(archive.parent)}))
    )
    with pytest.raises(WebrefError, match="digest differs"):
        load(["amd"])
    with pytest.raises(WebrefError, match="HTTP 404"):
        load(["opencl"])
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    monkeypatch.setitem(loading.PINNED, "amd", replace(pinned, digest=digest))
    assert [manual.name for manual in load([" AMD "])] == ["CDNA3", "RDNA3"]
    archive.unlink()
    assert len(load(["amd"])) == 2
