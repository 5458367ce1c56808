from functools import partial
from typing import TYPE_CHECKING

import click

from webref.cli.options import index_option
from webref.cli.terminal import print_table

if TYPE_CHECKING:
    from webref.store.index import Index

_TOOLS = ("llvm-mc", "llvm-objdump", "llvm-mca", "llc", "clang")


@click.command("tools")
@click.argument("majors", metavar="[MAJOR]...", nargs=-1, type=click.IntRange(1))
@index_option
def command(majors: tuple[int, ...], index: "Index") -> None:
    """Install the tools of LLVM that decoding, compiling and explaining use, where they are missing.

    MAJOR is a version such as 22. Default: those of the snapshots in the index.
    """
    from webref.cli.progress import showing_steps
    from webref.decode.machine import release_of
    from webref.model.errors import BadInputError, WebrefError
    from webref.sources.libclc import install_libclc
    from webref.sources.tools import find_tool
    from webref.tools.finding import installed_tool, tool_version
    from webref.tools.libclc import installed_libclc

    wanted = majors or sorted({release_of(index.peek(name)) for name in index.names()} - {0})
    if not wanted:
        raise BadInputError("the index has no snapshot of LLVM; name a version, as in `webref tools 22`")
    rows = []
    with showing_steps() as steps:
        for major in wanted:
            paths = {
                name: installed_tool(name, major) or find_tool(name, major, steps.say) for name in _TOOLS
            }
            rows += [(name, tool_version(path), path) for name, path in paths.items()]
            find_library = partial(installed_libclc, "amdgcn", major, paths["clang"])
            try:
                if find_library() is None:
                    install_libclc(major, steps.say)
            except WebrefError as error:
                steps.say(f"OpenCL's builtins will stay calls: {error}")
            if library := find_library():
                rows.append(("libclc", library.version, library.path.parent))
    print_table(rows, ("tool", "version", "path"))
