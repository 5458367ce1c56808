"""The query language, by examples that find something in this snapshot."""

from msgspec import Struct

from webref.search import rules
from webref.store.snapshot import Snapshot

# What it finds; its examples; and an entry without which they would find nothing.
_FORMS = (
    ("Entries, by parts of the name in any order and case, the last maybe unfinished; then source lines",
     ("image sample 2d", "mfma f32"), "image_sample"),
    ("The same despite a typo", ("smaple",), "image_sample"),
    ("Entries, by what their names stand for, or by their description",
     ("packed bf16 atomic add", "float to half", "funnel shift"), "v_cvt_f16_f32"),
    ("The same within a target, a processor, a language or a kind",
     ("gfx1100 dot product", "opencl clamp", "ballot intrinsic"), "gfx1100"),
    ("An opcode as one processor spells it", ("ds_read_b32 gfx1100",), "ds_load_b32"),
    ("The opcodes that take an operand, a modifier or a constant", ("vmcnt", "HW_REG_MODE"), "s_waitcnt"),
    ("One intrinsic, however it is spelled",
     ("int_amdgcn_div_fixup", "Intrinsic::amdgcn_div_fixup", "@llvm.amdgcn.div.fixup.f32"),
     "llvm.amdgcn.div.fixup"),
    ("What a mangled name or one of MLIR's stands for", ("_Z13get_global_idj", "rocdl.workitem.id.x"),
     "get_global_id"),
    ("An opcode; or a record, by exactly its name", ("v_fmac_f32_e32", "V_FMAC_F32_e32"), "v_fmac_f32"),
    ("What a pasted line of assembly, MIR, IR, a FileCheck test, a listing or an error is about",
     ("v_add_f32_e32 v0, v1, v2", "%2:vgpr_32 = V_MOV_B32_e32 0, implicit $exec",
      "; GFX12-NEXT: s_endpgm", "LLVM ERROR: Cannot select: t5: v2bf16,ch = BUFFER_ATOMIC_FADD"),
     "v_add_f32"),
    ("A processor, by a product, an architecture or a compiler's option",
     ("MI250X", "RDNA3", "-mcpu=gfx942"), "gfx942"),
    ("A line of the source, also from a compiler's message or a GitHub URL",
     ("MIMGInstructions.td:424",), "image_sample"),
    ("Instruction bytes, to open in the decoder", ("D3CD000A 0C1A0902 gfx942",), "gfx942"),
    ("A whole identifier in any case, like grep -iw", ("full:dim",), "image_sample"),
    ("A whole identifier in exact case, like grep -w", ("refs:vdata",), "image_sample"),
    ("Where a name is defined, even if only expansion spells it",
     ("defs:int_amdgcn_image_sample_d_cl_o_2d",), "int_amdgcn_image_sample_d_cl_o_2d"),
    ("Only files with this in their path, and the entries that they define",
     ("refs:vdata path:MIMG", "dot2 path:VOP3P", "path:AMDGPU/*.td"), "image_sample"),
    ("Only one kind of entry, or one target", ("dot2 kind:opcode", "mul target:R600"), "v_dot2_f32_f16"),
    ("Only what one processor has", ("dot2 cpu:gfx942",), "gfx942"),
    ("Exact text, in exact case", ('"let mayLoad = 1"',), "ds_read_b32"),
    ("Identifiers and names, with a star for any part", ("image_sam*",), "image_sample"),
    ("A regular expression (RE2), within a line", ("/def int_amdgcn_s_\\w+id/",), "llvm.amdgcn.rcp"),
    ("Terms are ANDed per file, and a line shows when it matches any. OR joins two; a minus excludes one",
     ("refs:vdata OR refs:vdst", "refs:vdata -path:gen/"), "image_sample"),
    ("Whatever is not syntax is text to find, in any case",
     ("!cast<Instruction>(NAME)", "VGPR_32:$src0", "Inst{31-0}"), "VGPR_32"),
)  # fmt: skip


class QueryForm(Struct):
    finds: str
    examples: tuple[str, ...]
    runs_here: bool


class HelpPage(Struct):
    forms: list[QueryForm]
    max_length: int = rules.MAX_LENGTH
    max_terms: int = rules.MAX_TERMS


def help_page(snapshot: Snapshot) -> HelpPage:
    named = snapshot.entries.named
    return HelpPage([QueryForm(finds, examples, bool(named(needed))) for finds, examples, needed in _FORMS])
