"""The `webref` command."""

import io
import sys
import traceback

import click

from webref.cli.commands import (
    add,
    decode,
    diff,
    encode,
    explain,
    export,
    index,
    lsp,
    mcp,
    pack,
    remove,
    repair,
    run,
    search,
    serve,
    show,
    tools,
    verify,
)
from webref.cli.commands import compile as compile_code
from webref.cli.commands import list as list_snapshots
from webref.cli.failures import cause_and_cure
from webref.cli.terminal import printable
from webref.model.errors import WebrefError
from webref.tools.disk import writing_to
from webref.tools.interrupts import interrupt_once


@click.group(
    commands=[
        add.command,
        compile_code.command,
        decode.command,
        diff.command,
        encode.command,
        explain.command,
        export.command,
        index.command,
        list_snapshots.command,
        lsp.command,
        mcp.command,
        pack.command,
        remove.command,
        repair.command,
        run.command,
        search.command,
        serve.command,
        show.command,
        tools.command,
        verify.command,
    ],
    context_settings={"help_option_names": ["--help", "-h"]},
)
@click.version_option(package_name="webref")
def cli() -> None:
    """A cross-linked reference to LLVM's TableGen sources, records and generated tables."""


def main(arguments: list[str] | None = None) -> None:
    """Every failure is one line on standard error, and exit status 2."""
    interrupt_once()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that is not UTF-8
    try:
        with writing_to("standard output"):  # every folder that a command writes has a block of its own
            sys.exit(cli.main(arguments, "webref", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        _fail(_explain_usage(error))
    except WebrefError as error:
        _fail(cause_and_cure(error))
    except OSError as error:
        place = f" at {error.filename}" if error.filename else ""
        _fail(f"{error.strerror or error}{place}; check the path and its permissions")
    except MemoryError:
        _fail("out of memory; free some, or raise this process's limit")
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
    except Exception:  # Python's own status is 1, which `diff` and `verify` give as an answer
        traceback.print_exc()
        sys.exit(2)


def _explain_usage(error: click.UsageError) -> str:
    path = error.ctx.command_path if error.ctx else "webref"
    cause = error.format_message().rstrip(".")
    if path == "webref" and isinstance(error, click.NoSuchOption):
        return f"{cause}; put options after the command, and see `webref --help`"
    return f"{cause}{' See' if cause.endswith(('?', '?)')) else '; see'} `{path} --help`"


def _fail(message: str) -> None:
    click.echo(f"webref: {printable(' '.join(message.splitlines()))}", err=True)
    sys.exit(2)
