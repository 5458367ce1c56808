"""The commands, routes and JSON keys that links and scripts rely on. Add to these; never rename or remove."""

import re

import pytest

from webref.cli.main import cli

COMMANDS = {
    "index": "--name --target --td -I --rev --build-dir --tblgen --force --quick --cpu --all-files",
    "run": "--name --target --td --quick --host --port",
    "serve": "--host --port --behind-proxy --workers --no-tools",
    "list": "--json",
    "lsp": "--snapshot --target --cpu",
    "mcp": "--snapshot",
    "remove": "",
    "repair": "--snapshot",
    "search": "--snapshot --json --start --limit --group",
    "show": "--snapshot --json --kind --target --cpu --section --all",
    "decode": "--target --cpu --mode --features --snapshot --json",
    "encode": "--target --cpu --mode --features --snapshot --json",
    "verify": "--snapshot --check --json",
    "diff": "--json --markdown",
    "export": "--snapshot --target --zip --all-files",
}

# A dot steps into an object, or into the first item of a list.
ROUTES = {
    "": "name units.name",
    "search?q=image_sample": "entries.kind entries.name entries.unit entries.url total_lines truncated",
    "search?refs=vdata&path=MIMG": "files.path files.count files.lines.line files.lines.text",
    "search?full=dim": "files.path",
    "search?defs=DS_Pseudo": "files.path",
    "more/llvm/include/llvm/IR/IntrinsicsAMDGPU.td?q=full:dim": "lines.line lines.text total",
    "xref/llvm": "children.path",
    "xref/llvm/include/llvm/IR/Intrinsics.td": "lines.line lines.text total",
    "definition/llvm/lib/Target/AMDGPU/DSInstructions.td?line=70&column=7": (
        "name definitions.path definitions.line"
    ),
    "symbol/TargetLowering::LowerOperation": (
        "definitions declarations.path references derived overrides.line"
    ),
    "record/AMDGPU/DS_READ_B32_vi": (
        "name classes origin.kind origin.path origin.line mnemonic number processors latency.gfx90a "
        "fields.mayLoad.type fields.mayLoad.value fields.mayLoad.path fields.mayLoad.line "
        "fields.mayLoad.via.line"
    ),
    "class/AMDGPU/DS_Pseudo": "name",
    "multiclass/AMDGPU/MIMG_Sampler": "name",
    "table/AMDGPU/MIMGInfoTable": "columns rows total",
    "opcode/AMDGPU/": "items.name total",
    "opcode/AMDGPU/ds_read_b32": "records spellings processors examples.text examples.path examples.line",
    "encoding/AMDGPU/": "items.name total",
    "encoding/AMDGPU/VOP3e_gfx10": "name",
    "processor/AMDGPU/": "items.name total",
    "processor/AMDGPU/gfx942": "features",
    "feature/AMDGPU/": "items.name total",
    "feature/AMDGPU/dot10-insts": "description processors",
    "decode/AMDGPU?bytes=D3CD000A+0C1A0902&cpu=gfx942": (
        "instructions.offset instructions.size instructions.record instructions.mnemonic instructions.text "
        "instructions.fields instructions.candidates"
    ),
    "intrinsic/": "items.name total",
    "intrinsic/llvm.amdgcn.ds.bpermute": (
        "record declaration example description builtins instructions.unit instructions.name"
    ),
    "builtin/__builtin_amdgcn_ds_bpermute": "name",
    "opencl/": "items.name total",
    "opencl/vload_half4": "description overloads.returns overloads.parameters overloads.extensions",
}


def options_of(command):
    return {option for parameter in command.params for option in parameter.opts if option.startswith("-")}


@pytest.mark.parametrize("name", COMMANDS)
def test_commands_keep_their_options(name):
    assert options_of(cli.commands[name]) >= {"--index", *COMMANDS[name].split()}


@pytest.mark.llvm
@pytest.mark.parametrize("route", ROUTES)
def test_routes_keep_their_pages_and_keys(llvm, api, client_of, route):
    assert client_of(llvm).get(f"/{llvm.name}/{route}").mimetype == "text/html"
    assert client_of(llvm).get(f"/latest/{route}", follow_redirects=True).status_code == 200
    answer = api(llvm, route)
    for path in ROUTES[route].split():
        value = answer
        for key in path.split("."):
            value = value[0] if isinstance(value, list) else value
            assert key in value, path
            value = value[key]


def test_the_manual_names_every_command_and_option(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "commands.md").read_text()
    common, *rest = re.split(r"^### webref (\w+).*$", manual, flags=re.MULTILINE)
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    assert sections.keys() == cli.commands.keys()
    sections["run"] += sections["index"]  # to which it refers
    for name, command in cli.commands.items():
        named = set(re.findall(r"`(-[\w-]+)", sections[name])) | set(re.findall(r"`(--index)", common))
        assert options_of(command) <= named, name
