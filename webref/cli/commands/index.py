from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webref.cli.options import index_option
from webref.cli.terminal import print_text

if TYPE_CHECKING:
    from webref.sources.request import Request
    from webref.store.index import Index

# Each but --name is a field of `Request`.
_REQUEST_OPTIONS = (
    click.option(
        "--name", help="The snapshot's name. Default: the release, the commit, or a hash of the content."
    ),
    click.option(
        "--target", "targets", multiple=True, metavar="NAME", help="A target, or all. Default: AMDGPU."
    ),
    click.option("--td", multiple=True, metavar="[UNIT=]FILE", help="Index this TableGen root, not LLVM's."),
    click.option("-I", "include_dirs", multiple=True, metavar="DIR", help="An include folder for --td."),
    click.option("--rev", metavar="REV", help="A git revision of SOURCE; its work tree is left alone."),
    click.option(
        "--build-dir", type=Path, metavar="DIR", help="Run this build's llvm-tblgen, llc and clang."
    ),
    click.option("--tblgen", type=Path, metavar="PATH", help="The llvm-tblgen to run."),
    click.option(
        "--quick", is_flag=True, help="Compile nothing, and leave out the common code and the tests."
    ),
    click.option(
        "--all-files", is_flag=True, help="Take every text file of SOURCE, or each that git tracks."
    ),
    click.option("--cpu", "cpus", multiple=True, metavar="NAME", help="Also compile for this processor."),
    click.option(
        "--manual",
        "manuals",
        multiple=True,
        metavar="M",
        help="Add a vendor's text: amd, riscv, opencl or all, which download; a path; or none.",
    ),
)


def request_options(function: Callable[..., None]) -> Callable[..., None]:
    return reduce(lambda decorated, option: option(decorated), reversed(_REQUEST_OPTIONS), function)


@click.command("index")
@click.argument("source")
@request_options
@click.option("--force", is_flag=True, help="Replace what the name stands for, although its links change.")
@index_option
def command(name: str | None, force: bool, index: "Index", **options: Any) -> None:
    """Build a snapshot of SOURCE: a release (22, 22.1.8), a release tarball or a folder."""
    from webref.sources.request import Request

    publish(index, Request(**options), name, force=force)


def publish(
    index: "Index", request: "Request", name: str | None, *, force: bool = False, is_stopgap: bool = False
) -> None:
    from webref.cli.progress import showing_steps
    from webref.indexer.pipeline import index_source

    with showing_steps() as steps:
        outcome = index_source(index, request, steps, name, force=force, is_stopgap=is_stopgap)
        manifest = outcome.snapshot.manifest
        for notice in () if outcome.was_current else manifest.notices:
            steps.say(f"Notice: {notice.unit}{': ' if notice.unit else ''}{notice.text}")
    unchanged = "is there already" if is_stopgap else "is up to date"
    units = ", ".join(unit.name for unit in manifest.units)
    state = unchanged if outcome.was_current else "is published"
    print_text(f"{manifest.name} {state}: {manifest.file_count:,} files; {units}")
