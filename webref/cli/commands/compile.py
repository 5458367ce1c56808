from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from webref.cli.options import index_option, json_option, snapshot_option
from webref.cli.terminal import print_json
from webref.model.errors import BadInputError

if TYPE_CHECKING:
    from webref.store.index import Index

_SECONDS, _LINES = 300, 1_000_000


@click.command("compile")
@click.argument("file", type=click.File("rb"))
@click.option("--target", required=True, metavar="UNIT", help="The target, such as AMDGPU.")
@click.option("--cpu", "cpus", multiple=True, metavar="NAME", help="A processor. Repeat it to compare.")
@click.option(
    "--language", default="", metavar="L", help="ir, c, cpp, opencl or hip. Default: by the suffix."
)
@click.option("-O", "--level", default="", metavar="N", help="The optimisation level: 0, 1, 2, 3 or s.")
@click.option("--mode", default="", metavar="NAME", help="The wave size: wave32 or wave64.")
@click.option("--fast-math", is_flag=True, help="Compile as -ffast-math does.")
@click.option("--features", default="", metavar="LIST", help="Features to turn on or off, as in -mattr.")
@click.option(
    "--selector", default="", metavar="NAME", help="dag for SelectionDAG, or global for GlobalISel."
)
@click.option("--triple", default="", metavar="TRIPLE", help="Another of the target's triples.")
@click.option("--ir", "shows_ir", is_flag=True, help="Print the optimised IR in place of the listing.")
@click.option(
    "-I",
    "folders",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="DIR",
    help="A folder of headers that clang may read. Repeatable.",
)
@snapshot_option
@json_option
@index_option
@click.pass_context
def command(
    context: click.Context,
    /,
    file: IO[bytes],
    target: str,
    cpus: tuple[str, ...],
    language: str,
    fast_math: bool,
    shows_ir: bool,
    folders: tuple[Path, ...],
    snapshot_name: str,
    as_json: bool,
    index: "Index",
    **choices: str,
) -> None:
    """Compile your own code for several processors. FILE of `-` reads the input. Exits 1 if none takes it."""
    from webref.cli.compiled_code import print_compiled
    from webref.queries.compiling.page import Terms, compile_page
    from webref.queries.compiling.request import MAX_SOURCE_SIZE, CompileRequest, language_of_file
    from webref.text.lines import decode_text

    source = decode_text(file.read(2 * MAX_SOURCE_SIZE + 8))  # enough to be past the limit, even with CRLF
    if not source.strip():
        raise BadInputError("there is no code to compile; give a file of IR, C, C++, OpenCL C or HIP")
    language = language or language_of_file(str(getattr(file, "name", "")))
    request = CompileRequest(source, language, cpus, fast_math=fast_math, shows_ir=shows_ir, **choices)
    terms = Terms(
        shows_folders=True, must_confine=False, seconds=_SECONDS, lines=_LINES, include_folders=folders
    )
    page = compile_page(index.open(snapshot_name), target, request, terms)
    (print_json if as_json else print_compiled)(page)
    context.exit(0 if page.has_code else 1)
