import shutil

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.middleware.shared_data import SharedDataMiddleware

# A packed page loads in several steps, which a busy machine draws out.
expect.set_options(timeout=30_000)

UNITS = [
    "mini/Mini.td",
    "opcodes/Orbit.td",
    "latency/Clock.td",
    "OpenCL=opencl/Kernel.td",
    "intrinsics/llvm/include/llvm/IR/Intrinsics.td",
]

# Enough of everything that a list, a table, a class and a symbol each take several pages.
MANY = """
class Numbered<int n> { int Number = n; bit IsOdd = !and(n, 1); string Label = "<b>" # n; }
foreach n = 0...2099 in def N#n : Numbered<n>;
def NumberTable : GenericTable {
  let FilterClass = "Numbered";
  let Fields = ["Number", "IsOdd", "Label"];
  let PrimaryKey = ["Number"];
  let PrimaryKeyName = "lookupNumber";
}
def "</script><script>alert(1)</script>";
""" + "".join(f"defvar use{n} = R0;\n" for n in range(400))

FILES = {
    "Huge.inc": "".join(f"// row {n}{' dim' * (n % 5000 == 0)}\n" for n in range(1, 20_601)).encode(),
    "Windows.inc": b"\xef\xbb\xbfdim first\r\n// DIM, dim2\r\n// \xa9 Dim\r\n"
    b"// <img src=x onerror=alert(1)> dim",
    "Empty.inc": b"",
    "Hidden.inc": "// hidden\u202etext\n".encode(),
    "aux.h": b"// reserved on Windows\n",
    "Case.h": b"// upper\n",
    "case.h": b"// lower\n",
    "sub dir/é#?%41.inc": b"// _dim dim\n",
    f"{'deep/' * 30}Deep.inc": b"// far down\n",
}


@pytest.fixture(scope="session")
def sample_tree(fixtures, tmp_path_factory):
    """Several small units, and files that are awkward to export."""
    tree = tmp_path_factory.mktemp("export") / "tree"
    for folder in ("mini", "opcodes", "latency", "opencl", "intrinsics"):
        shutil.copytree(fixtures / folder, tree / folder)
    with (tree / "mini" / "Mini.td").open("a") as root:
        root.write(MANY)
    for name, data in FILES.items():
        (tree / "mini" / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / "mini" / name).write_bytes(data)
    return tree


@pytest.fixture(scope="session")
def sample(build, sample_tree):
    units = (f"--td={unit}" for unit in UNITS)
    return build(sample_tree, *units, "-I", "intrinsics/llvm/include", name="sample")


@pytest.fixture(scope="session")
def export(webref):
    """export(snapshot, folder, "--zip") runs the command, and gives its finished process."""

    def run(snapshot, folder, *arguments, status=0, **options):
        done = webref("export", folder, *arguments, "--index", snapshot.folder.parent, **options)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def site(export, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "an export #1"
    export(sample, folder)
    return folder


@pytest.fixture(scope="session")
def contents():
    """Every file below a folder, with its bytes."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture(scope="session")
def hosted(serve, site):
    return serve(SharedDataMiddleware(NotFound(), {"/docs/llvm": str(site)})) + "/docs/llvm"


@pytest.fixture(params=["file", "hosted"])
def base(request, page, site, hosted):
    """The export's address. The test fails if the page asks for anything else, or shows a dialog."""
    address = site.as_uri() if request.param == "file" else hosted
    strays = []
    page.context.set_offline(request.param == "file")
    page.on("request", lambda asked: asked.url.startswith((address, "blob:")) or strays.append(asked.url))
    page.on("response", lambda answer: answer.status < 400 or strays.append(answer.url))
    page.on("dialog", lambda dialog: strays.append(dialog.message) or dialog.dismiss())
    yield address
    assert not strays
