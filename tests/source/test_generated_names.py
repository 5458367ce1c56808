"""Names that only a generated file defines."""

import shutil

import pytest

GENERATED = """\
#ifdef GET_INSTRINFO_ENUM
namespace llvm::Toy {
  enum {
    RET = 1, // ToyInstrInfo.td:3
    INSTRUCTION_LIST_END = 2
  };
} // namespace llvm::Toy
#endif
#ifdef GET_INSTRINFO_OPERAND_ENUM
namespace llvm {
namespace Toy {
enum class OpName : uint8_t {
  vaddr = 0,
};
} // end namespace Toy
namespace Other {
namespace OpName {
enum {
  vaddr = 1,
};
} // end namespace OpName
int getWide(uint16_t Opcode) {
static const uint16_t Inner[][2] = {
}; // End of Inner
}
} // end namespace Other
} // end namespace llvm
#endif
#ifdef GET_Widths_IMPL
constexpr Width WidthTable[] = {
};
#endif
"""
USES = [
    ("Toy::OpName::vaddr", 13, False),
    ("llvm::Other::OpName::vaddr", 19, False),
    ("Toy::OpName", 12, False),
    ("Toy::INSTRUCTION_LIST_END", 5, False),
    ("Other::getWide", 22, False),
    ("Toy::WidthTable", 30, True),
    ("Toy::getWide", None, False),
    ("Other::Inner", None, False),
    ("x.WidthTable", None, False),
    ("vaddr", None, False),
]
SOURCE = "llvm/lib/Target/Toy/Uses.cpp"


@pytest.fixture(scope="module")
def snapshot(build, whole_tree, tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    tree = shutil.copytree(whole_tree, folder / "tree")
    (tree / SOURCE).write_text("".join(f"int u{at} = {use[0]};\n" for at, use in enumerate(USES)))
    (folder / "output").write_text(GENERATED)
    tblgen = folder / "llvm-tblgen"
    tblgen.write_text(
        f'#!/bin/sh\n[ "$1" = --gen-instr-info ] && exec cat {folder}/output\n'
        f'exec {tool("llvm-tblgen")} "$@"\n'
    )
    tblgen.chmod(0o755)
    return build(tree, "--target", "Toy", "--quick", "--tblgen", tblgen)


@pytest.mark.parametrize("at", range(len(USES)))
def test_a_use_leads_to_the_generated_line(snapshot, api, at):
    spelling, line, by_name = USES[at]
    page = api(snapshot, f"definition/{SOURCE}", line=at + 1, column=len(f"int u{at} = {spelling}"))
    assert page["definitions"] == [{"path": "gen/lib/Target/Toy/ToyGenInstrInfo.inc", "line": line}] * bool(
        line
    )
    assert page["by_name"] == by_name


def test_a_record_keeps_its_one_meaning_and_a_miss_claims_nothing(snapshot, api, client_of):
    assert [symbol["kind"] for symbol in api(snapshot, "symbol/RET")["symbols"]] == ["record"]
    assert [symbol["kind"] for symbol in api(snapshot, "symbol/Toy::OpName::vaddr")["symbols"]] == [
        "enumerator"
    ]
    assert "definition not found" in client_of(snapshot).get("/t/symbol/Other::Inner").text
