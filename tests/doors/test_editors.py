"""`webref lsp`, driven by pytest-lsp's client. In a text, `‸` marks the cursor."""

import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import pytest_lsp
from anyio.from_thread import start_blocking_portal
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types
from markdown_it import MarkdownIt
from pygls.uris import to_fs_path

from webref.cli.editors.hover import hover_text
from webref.cli.editors.places import file_of
from webref.model.places import Place
from webref.queries.editing.cursor import cursor_at
from webref.queries.editing.files import Machines, OpenFile
from webref.queries.editing.gist import Gist

ROOT = Path(__file__).parents[2]
GFX942 = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"\n'
TWO_RUNS = (
    "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck -check-prefixes=GCN,OLD %s\n"
    "; RUN: llc -mtriple=amdgcn \\\n; RUN:   -mcpu=gfx1100 < %s | FileCheck -check-prefixes=GCN,NEW %s\n"
)
IR_OF_GFX700 = 'target triple = "amdgcn-amd-amdhsa"\nattributes #0 = { "target-cpu"="gfx700" }\n'


class Editor:
    def __init__(self, portal, client, folder):
        self.portal, self.client, self.folder, self._numbers = portal, client, folder, itertools.count()

    def send(self, message, parameters):
        method = getattr(self.client, message)

        async def sending():
            return await method(parameters) if message.endswith("_async") else method(parameters)

        return self.portal.call(sending)

    def open(self, suffix, text, folder=None):
        uri = ((folder or self.folder) / f"file {next(self._numbers)}.{suffix}").as_uri()
        item = types.TextDocumentItem(uri, "plaintext", 1, text.replace("‸", ""))
        self.send("text_document_did_open", types.DidOpenTextDocumentParams(item))
        *above, before = text.partition("‸")[0].split("\n")
        return types.TextDocumentIdentifier(uri), types.Position(
            len(above), len(before.encode("utf-16-le")) // 2
        )

    def configure(self, **own):
        self.send("workspace_did_change_configuration", types.DidChangeConfigurationParams({"webref": own}))

    def hover(self, suffix, text):
        return self.hover_at(*self.open(suffix, text))

    def hover_at(self, document, position):
        found = self.send("text_document_hover_async", types.HoverParams(document, position))
        return found and found.contents.value

    def definition(self, suffix, text, folder=None):
        asked = types.DefinitionParams(*self.open(suffix, text, folder))
        found = self.send("text_document_definition_async", asked)
        return Path(to_fs_path(found.uri)), found.range.start.line

    def completions(self, suffix, text):
        found = self.send("text_document_completion_async", types.CompletionParams(*self.open(suffix, text)))
        return [item.label for item in found.items] if found else []


@pytest.fixture(scope="module")
def running(llvm, cpus, tmp_path_factory):
    """The client's loop has a thread of its own, as Playwright's can be running in this one."""
    folder = tmp_path_factory.mktemp("editors")
    (folder / "index").mkdir()
    (folder / "index/gpu").symlink_to(llvm.folder)
    (folder / "index/cpus").symlink_to(cpus.folder)
    command = [sys.executable, "-m", "webref", "lsp", "--index", str(folder / "index")]
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "WEBREF_CACHE": str(folder / "cache")}
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    opening = types.InitializeParams(capabilities, initialization_options={"snapshot": "gpu"})
    with start_blocking_portal() as portal:
        client = portal.call(pytest_lsp.ClientServerConfig(command, server_env=environment).start)
        portal.call(client.initialize_session, opening)
        yield Editor(portal, client, folder)
        portal.call(client.shutdown_session)
        portal.call(client.stop)


@pytest.fixture
def editor(running):
    running.configure()
    return running


@pytest.mark.llvm
class TestServer:
    @pytest.mark.parametrize(
        ("suffix", "text", "said"),
        [
            (
                "s",
                GFX942 + "loop: v_add‸_f32_e32 v0, v1, v2",
                "v_add_f32_e32 vdst|gfx942 has it|32-bit float",
            ),
            (
                "s",
                "\ufeff" + GFX942.replace("\n", "\r\n") + "\tS_DELAY_ALU‸ 0\r\n",
                "gfx942 does not have it",
            ),
            ("s", "/* 😀😀😀😀 */ ‸.amdhsa_next_free_vgpr 8", "VGPR|AMDGPUUsage.rst"),
            ("s", GFX942 + "global_load_dword v0, v[4:‸5], off", "VGPR4_VGPR5|VReg_64"),
            ("s", ".amdhsa_ker‸nel k", "kernel descriptor|AMDGPUUsage"),
            ("s", GFX942.replace("gfx9", "gfx‸9"), "AMDGPU processor|CDNA3"),
            ("s", "v_dual_mov_b32 v0, v1 :: v_dual_‸add_f32 v1, v2, v3", "**v_dual_add_f32**|GFX11"),
            (
                "ll",
                IR_OF_GFX700 + "call i32 @llvm.amdgcn.ds.b‸permute(i32 0, i32 1)",
                "gfx700 does not have it",
            ),
            ("ll", "%n = call i64 @llvm.ct‸pop.i64(i64 %x)", "counts the number of bits set"),
            ("ll", "  %old = atomic‸rmw add ptr %p, i32 1 monotonic", "atomically modify memory"),
            ("ll", 'attributes #0 = { "amdgpu-flat-‸work-group-size"="1,64" }', "flat work group size"),
            ("ll", IR_OF_GFX700 + 'call void asm sideeffect "s_nop 0\\0A‸s_trap 2", ""()', "**s_trap**"),
            ("ll", TWO_RUNS + "; GCN-NEXT: s_del‸ay_alu", "gfx900 does not have it|gfx1100 has it"),
            (
                "ll",
                "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -mattr=+dot10-insts\n; CHECK: ‸v_dot2_f32_f16",
                "adds: dot10",
            ),
            (
                "mir",
                "# RUN: llc -mcpu=gfx1100\n  %1:vgpr_32 = V_MOV_‸B32_e32 0",
                "$vdst = V_MOV_B32_e32|gfx1100 has",
            ),
            ("mir", "  %1:_(s32) = G_CT‸POP %0", "$dst = G_CTPOP|generic opcode"),
            ("mir", "# RUN: llc -mcpu=gfx1100\n  %1:vgpr‸_32 = COPY $vgpr0", "**VGPR_32**|register class"),
            ("mir", "# RUN: llc -mcpu=gfx1100\n  %1:vgpr_32 = COPY $vg‸pr0", "**VGPR0**"),
            ("hip", "x = __builtin_amdgcn_‸rcpf(y);", "float __builtin_amdgcn_rcpf(float)"),
            (
                "hip",
                'asm volatile(\n  "s_nop 0\\n\\t"\n  "s_wait‸cnt vmcnt(0)" ::: "memory");',
                "**s_waitcnt**",
            ),
            ("cl", "y = nat‸ive_exp2(x);", "OpenCL C builtin|float native_exp2(float)"),
        ],
    )
    def test_hover_tells(self, editor, suffix, text, said):
        hover = editor.hover(suffix, text) or ""
        assert [part for part in said.split("|") if part not in hover] == [], hover

    @pytest.mark.parametrize(
        ("suffix", "text"),
        [
            ("td", "def X : Pat<(int_amdgcn_rcp), (V_RCP_‸F32_e32)>; // llvm.amdgcn.rcp"),
            ("c", "y = nat‸ive_exp2(x);"),
            ("c", "int v_add‸_f32 = 1;"),
            ("c", 'puts("v_add‸_f32");'),
            ("cl", "float ‸min = 0;"),
            ("s", GFX942 + "s_nop 0 ; v_add‸_f32"),
            ("s", "main:\n  pushq %rbp\n  m‸ov %rsp, %rbp\n  leaq 1(%rdi), %rax\n  retq"),
            ("ll", "; RUN: llc -mtriple=x86_64\n; CHECK: s_n‸op"),
        ],
    )
    def test_what_is_not_its_own_gets_no_answer(self, editor, suffix, text):
        assert editor.hover(suffix, text) is None

    def test_a_check_line_is_about_the_runs_that_use_its_prefix(self, editor):
        hover = editor.hover("ll", TWO_RUNS + "; NEW: s_del‸ay_alu")
        assert "gfx1100 has it" in hover
        assert "gfx900" not in hover

    def test_an_edit_changes_the_processor(self, editor):
        document, position = editor.open("s", GFX942 + "s_del‸ay_alu 0")
        assert "gfx942 does not have it" in editor.hover_at(document, position)
        first_line = types.Range(types.Position(0, 0), types.Position(1, 0))
        change = types.TextDocumentContentChangePartial(first_line, GFX942.replace("942:xnack-", "1100"))
        edited = types.VersionedTextDocumentIdentifier(2, document.uri)
        editor.send("text_document_did_change", types.DidChangeTextDocumentParams(edited, [change]))
        assert "gfx1100 has it" in editor.hover_at(document, position)

    def test_a_setting_holds_where_the_file_names_nothing(self, editor):
        editor.configure(cpu="MI300X")
        assert "gfx942 has it" in editor.hover("hip", "__builtin_amdgcn_mfma_f32_16x16x16‸f16(a, b, c);")
        assert "gfx700 has it" in editor.hover("ll", IR_OF_GFX700 + "; CHECK: s_n‸op")

    def test_a_wrong_setting_is_told_once(self, editor):
        editor.configure(cpu="gfx94")
        for _ in range(2):
            assert "**s_nop**" in editor.hover("s", "s_n‸op 0")
        (told,) = (each.message for each in editor.client.messages if "'gfx94'" in each.message)
        assert "gfx942" in told

    def test_the_mnemonics_tell_a_cpus_target(self, editor):
        editor.configure(snapshot="cpus")
        assert "X86" in editor.hover("s", "pushq %rbp\nvpshufb %ymm0, %ymm1, %ymm2\n‸add $1, %eax\nretq")
        assert "AArch64" in editor.hover("s", "ldp x0, x1, [sp]\ncsel x0, x1, x2, eq\n‸add x0, x0, 1\nret")
        assert "**Q1**" in editor.hover(
            "ll", "; RUN: llc -mtriple=aarch64\n; CHECK: add v‸1.4s, v0.4s, v0.4s"
        )
        assert "X86" in editor.hover("s", "  401000:\tc5 f4 58 c2 \tvadd‸ps %ymm2,%ymm1,%ymm0")

    def test_completion_offers_what_the_assembler_takes(self, editor, tool):
        offers = {}
        for cpu in ("gfx942", "gfx1100"):
            offers[cpu] = editor.completions("s", GFX942.replace("gfx942:xnack-", cpu) + "  v_dot‸")
        everything = sorted({*offers["gfx942"], *offers["gfx1100"]})
        for cpu, offered in offers.items():
            command = [tool("llvm-mc"), "-triple=amdgcn", f"-mcpu={cpu}"]
            errors = subprocess.run(
                command, input="\n".join(everything), text=True, capture_output=True
            ).stderr
            refused = {
                everything[int(n) - 1] for n in re.findall(r":(\d+):1: error: instruction not sup", errors)
            }
            assert refused
            assert refused.isdisjoint(offered)
        assert "v_dot2c_f32_f16" in offers["gfx942"]
        assert "v_dot4_i32_iu8" in offers["gfx1100"]

    def test_completion_follows_the_language_and_the_features(self, editor):
        intrinsics = editor.completions("ll", IR_OF_GFX700 + "call i32 @llvm.amdgcn.ds.‸")
        assert "llvm.amdgcn.ds.swizzle" in intrinsics
        assert "llvm.amdgcn.ds.bpermute" not in intrinsics
        assert editor.completions("ll", IR_OF_GFX700 + "call i32 @llvm.x86.‸") == []
        assert "__builtin_amdgcn_rcpf" in editor.completions("hip", "x = __builtin_amdgcn_r‸")
        assert "V_MOV_B32_e32" in editor.completions("mir", IR_OF_GFX700 + "  %0:vgpr_32 = V_MOV‸")
        assert "ds_bpermute_b32" in editor.completions("s", "ds_b‸")
        run = "// RUN: llvm-mc -mcpu=gfx900 {}\nv_dot2_f32‸"
        assert editor.completions("s", run.format("")) == []
        assert "v_dot2_f32_f16" in editor.completions("s", run.format("-mattr=+dot10-insts"))

    def test_a_definition_opens_a_copy_or_the_users_checkout(self, editor):
        text = GFX942 + "ds_bper‸mute_b32 v0, v1, v2"
        copy, line = editor.definition("s", text)
        assert "DS_BPERMUTE_B32" in copy.read_text().split("\n")[line]
        own = editor.folder / "my llvm/llvm/lib/Target/AMDGPU" / copy.name
        own.parent.mkdir(parents=True)
        own.write_text("// A patch.\n" * 3 + copy.read_text())
        assert editor.definition("s", text, editor.folder / "my llvm/llvm/test") == (own, line + 3)


def test_a_place_never_leaves_its_folder(mini, tmp_path):
    (tmp_path / "other.td").write_text("text\n")
    (tmp_path / "work").mkdir()
    for path in ("../other.td", str(tmp_path / "other.td")):
        assert file_of(mini, Place(path, 1), [tmp_path / "work"]) is None


SIGNS = st.lists(
    st.sampled_from([*"*_`[]()<>!#-+&;|~\\ a1.", "```", "http://a.b", "<b>", "&lt;"]), max_size=12
)


@given(SIGNS.map("".join))
def test_quoted_text_never_becomes_markup(text):
    gist = Gist(name="name", what="kind", place=None, signatures=[f"x\n{text}\nx"], paragraphs=[text])
    tokens = MarkdownIt().parse(hover_text(gist, is_markdown=True))
    assert tokens[3].content == f"x\n{text}\nx\n"
    assert {token.type for token in tokens[4:]} <= {"paragraph_open", "inline", "paragraph_close"}
    pieces = [piece for token in tokens[4:] for piece in token.children or ()]
    assert {piece.type for piece in pieces} <= {"text", "code_inline"}
    assert "".join(piece.content for piece in pieces) == " ".join(text.split())


PIECES = st.sampled_from([*'";:#\\ {}[]%@$.', "asm", "\\n", "//", "/*", "*/", "CHECK:", "v_add", "v[0:1]"])


@settings(max_examples=200)
@given(
    st.sampled_from(["assembly", "ir", "mir", "c"]),
    st.lists(PIECES, max_size=10).map("".join),
    st.integers(0, 30),
)
def test_any_line_has_a_word_at_the_cursor_or_none(language, line, column):
    cursor = cursor_at(OpenFile(language, [line], Machines(), {}), 0, min(column, len(line)))
    assert line[cursor.start :].startswith(cursor.word)
    assert cursor.start <= min(column, len(line)) <= cursor.start + len(cursor.word)
