"""Registers, classes, conventions and LangRef's codes, worked out from fixtures/registers/."""

import re
import shutil

import pytest
from msgspec.structs import replace

from tests.verify.conftest import failures_with  # noqa: F401
from tests.versions.test_versions import includes
from webref.model.registers.register_file import InferredClasses, RegisterFile
from webref.tools.finding import tool_version
from webref.verify.runner import verify

pytestmark = pytest.mark.llvm

RST = '''
Supported Constraint Code List
""""""""""""""""""""""""""""""

Some constraint codes are typically supported by all targets:

- ``r``: Any register.
- ``s``: A symbol.

Other constraints are target-specific:

Slate:

- ``s``: A stone,
  on two lines.
- ``Ua``, ``Ub`` or ``S``: One of ``r0-r3``.

  .. FIXME: not shown

Shale:

- ``z``: Another target's.

Asm template argument modifiers
^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

Slate:

- ``h``: Print the low half.

Next section
^^^^^^^^^^^^

- ``x``: No code.
'''
MARKDOWN = RST.replace("``", "`").replace(".. FIXME", "% FIXME")
for title in ("Supported Constraint Code List", "Asm template argument modifiers", "Next section"):
    for rule in '"^':
        MARKDOWN = MARKDOWN.replace(f"{title}\n{rule * len(title)}", f"#### {title}")
POINTERS = """
def Address : RegClassByHwMode<[DefaultMode], [Early]>;
defm : RemapAllTargetPseudoPointerOperands<Address>;
"""


@pytest.fixture(scope="module", params=[19, 22])
def slate(request, tool, build, fixtures, tmp_path_factory):
    """Of 19 a quick snapshot, whose LangRef is in the old format, and of 22 a full one."""
    major = request.param
    tree = shutil.copytree(fixtures / "registers", tmp_path_factory.mktemp("registers") / "tree")
    shutil.copytree(includes(tool_version(tool("llvm-tblgen", major))) / "include", tree / "llvm/include")
    # Cataloguing the intrinsics of LLVM's targets would take most of the time.
    intrinsics = tree / "llvm/include/llvm/IR/Intrinsics.td"
    intrinsics.write_text(re.sub(r'include "llvm/IR/Intrinsics\w+.td"', "", intrinsics.read_text()))
    (tree / "llvm/lib/Target/Slate/Version.td").write_text(POINTERS if major == 22 else "")
    (tree / "llvm/CMakeLists.txt").write_text(f"set(LLVM_VERSION_MAJOR {major})\n")
    (tree / "llvm/docs").mkdir()
    (tree / f"llvm/docs/LangRef.{'md' if major == 22 else 'rst'}").write_text(
        MARKDOWN if major == 22 else RST
    )
    return build(tree, "--target", "Slate", *(["--quick"] if major == 19 else []))


def declared(names):
    return {name for name in names if "_with_" not in name and "_and_" not in name}


def test_a_register_has_its_relatives_and_numbers(slate, api):
    page = api(slate, "register/Slate/R1")
    assert (page["spellings"], page["encoding"]["value"]) == (["r1"], 1)
    assert page["dwarf"] == [{"number": 41, "flavour": ""}]
    assert page["subregisters"] == ["H1"]
    assert set(page["superregisters"]) == {"R0_R1", "R1_R2", "R0_R1_R2"}
    assert page["classes"] == ["Early", "Word"]
    assert (page["assigned_by"], page["saved_by"]) == ([], ["CSR_Slate"])
    assert [cell.get("bits") for row in page["nesting"] for cell in row] == [[31, 0], [31, 16], [15, 0]]
    assert api(slate, "register/Slate/H1")["encoding"] is None
    assert api(slate, "register/Slate/FLAGS")["writers"] == ["sum"]


def test_a_tuple_holds_the_tuples_that_its_parts_make(slate, api):
    triple = api(slate, "register/Slate/R0_R1_R2")
    assert set(triple["subregisters"]) == {"R0", "R1", "R2", "H0", "H1", "H2", "R0_R1", "R1_R2"}
    assert api(slate, "register/Slate/R1_R2")["superregisters"] == ["R0_R1_R2"]


@pytest.mark.parametrize("text", ["r[2:3]", "$r2_r3", "R[2:3]", "r2_r3"])
def test_a_tuple_is_found_as_it_is_spelled(slate, api, client_of, text):
    first = api(slate, "search", q=text)["entries"][0]
    assert (first["kind"], first["name"]) == ("register", "R2_R3")
    assert client_of(slate).get(f"/t/register/Slate/{text}").location.endswith("/register/Slate/R2_R3")


def test_a_class_has_its_members_relatives_and_operands(slate, api, client_of):
    page = api(slate, "register-class/Slate/Word")
    assert page["registers"] == [f"R{number}" for number in range(7, -1, -1)]
    assert [(span["first"]["text"], span["last"]["text"]) for span in page["members"]] == [("r0", "r7")]
    assert (page["bits"], page["value_types"], page["subclasses"]) == (32, ["i32", "f32"], ["Early"])
    assert page["comment"]["text"] == "Every word, the last first."
    assert ([each["operand"]["name"] for each in page["operands"]], page["opcodes"]) == (
        ["WordOperand"],
        ["sum"],
    )
    even = api(slate, "register-class/Slate/EvenPair")
    assert (declared(even["superclasses"]), even["members"][0]["step"]) == ({"Pair"}, 2)
    assert 'href="/t/register-class/Slate/EvenPair"' in client_of(slate).get("/t/opcode/Slate/sum").text


def test_only_a_full_snapshot_has_inferred_classes(slate, api):
    route = "register-class/Slate/Pair_with_sub0_in_Early"
    if slate.manifest.quick:
        assert "without --quick" in str(api(slate, route, status=404))
        return
    page = api(slate, route)
    assert (page["registers"], page["bits"]) == (["R0_R1", "R1_R2", "R2_R3", "R3_R4"], 64)
    assert (page["inferred_from"], page["superclasses"], page["value_types"]) == ("Pair", ["Pair"], ["i64"])
    assert api(slate, "search", q="pair_with_sub0_in_early")["entries"][0]["name"] == page["name"]


def test_the_verifiers_messages_say_how_classes_differ(slate, api):
    def said(text):
        return [
            " ".join(each["sentences"]) for each in api(slate, "search", q=text)["understood"]["mismatches"]
        ]

    (narrower,) = said("Expected a Early register, but got a Word register")
    assert "Only Word has r4–r7." in narrower and "Early is a subclass of Word" in narrower
    (other,) = said("Expected a Half register,\r\n but got a Word register")
    assert "16 bits, and 32 bits" in other and "no register in common" in other
    assert said("$r1_r2 is not a EvenPair register.") == ["EvenPair is wanted, which does not hold r[1:2]."]
    assert said("Expected a Early register, but got a Nothing register") == []


def test_a_conventions_rules_come_in_order(slate, api, webref):
    done = webref("show", "CC_Common", "--all", "--index", slate.folder.parent)
    assert [line.strip() for line in done.stdout.splitlines() if line[:2].strip().isdigit()] == [
        "1. If its type is i8/i16: go on with it promoted to i32",
        "2. If it is inreg, and its type is i32: the first free register of r3–r5, r0",
        "3. Always: a stack slot of 4 bytes, aligned to 8",
    ]
    assert api(slate, "calling-convention/Slate/CC_Slate")["registers"] == ["R7", "R3", "R4", "R5", "R0"]
    assert api(slate, "calling-convention/Slate/CC_Common")["tried_by"] == ["CC_Slate"]


def test_a_list_of_saved_registers_can_name_another(slate, api):
    assert api(slate, "calling-convention/Slate/CSR_Slate")["registers"] == ["R5", "R6", "R7", "R1"]


def test_langref_gives_the_common_codes_and_the_targets_own(slate, api):
    described = {item["name"]: item["description"] for item in api(slate, "constraint/Slate/")["items"]}
    shared = dict.fromkeys(("Ua", "Ub", "S"), "One of r0-r3.")
    assert described == {"r": "Any register.", "s": "A stone, on two lines.", **shared}
    assert [item["name"] for item in api(slate, "modifier/Slate/")["items"]] == ["h"]
    page = api(slate, "constraint/Slate/Ub")
    assert (page["in_ir"], page["gives"]) == ('"^Ub"', [])
    assert "One of" in slate.files.text(*page["place"].values())


def test_tblgen_confirms_them_and_a_wrong_member_or_part_fails(slate, failures_with):  # noqa: F811
    assert [(each.verdict, each.checked > 20) for each in verify(slate, print, ["registers"])] == [
        ("ok", True)
    ] * 2
    file = slate.facts.get(RegisterFile, "Slate", "")
    classes = [replace(each, members=((0, 3, 1),)) if each.name == "Half" else each for each in file.classes]
    registers = [replace(each, parts=()) if each.name == "R5" else each for each in file.registers]
    failed = failures_with(slate, "registers", replace(file, classes=classes, registers=registers))
    assert [each.check for each in failed] == ["register classes", "sub-registers"]
    if inferred := slate.facts.get(InferredClasses, "Slate", ""):
        (failed,) = failures_with(slate, "registers", replace(inferred, classes=inferred.classes[1:]))
        assert failed.mismatches == [f"{inferred.classes[0].name}: webref lacks it"]
