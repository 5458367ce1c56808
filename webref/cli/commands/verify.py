from typing import TYPE_CHECKING

import click
import msgspec

from webref.cli.options import index_option, snapshot_option
from webref.cli.terminal import print_json, print_table

if TYPE_CHECKING:
    from webref.store.index import Index
    from webref.verify.result import Result


@click.command("verify")
@click.option("--check", "only", multiple=True, metavar="NAME", help="Run only this family of checks.")
@click.option(
    "--strict",
    is_flag=True,
    help="Also exit 1 where a check that applies could not run, or compared nothing.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@snapshot_option
@index_option
@click.pass_context
def command(
    context: click.Context,
    only: tuple[str, ...],
    strict: bool,
    as_json: bool,
    snapshot_name: str,
    index: "Index",
) -> None:
    """Check a snapshot against LLVM's own tools. Exits 1 on a mismatch."""
    from webref.verify.result import Verdict
    from webref.verify.runner import verify

    results = verify(index.open(snapshot_name), lambda text: click.echo(text, err=True), only)
    failed = [result for result in results if result.has_failed]
    not_run = [result for result in results if result.verdict is Verdict.NOT_RUN]
    if as_json:
        print_json([msgspec.structs.asdict(result) | {"verdict": result.verdict} for result in results])
    else:
        print_table(
            map(_row, results), ("Check", "Unit", "Against", "Agree", "Of", "Share", "Needs", "Result")
        )
        print_table(((r.check, r.unit, text) for r in failed for text in r.mismatches), title="Mismatches")
        known = ((r.check, r.unit, count, why) for r in results for why, count in r.known.items())
        print_table(known, title="Known mismatches, which are not counted")
    if not_run:
        click.echo(
            f"{len(not_run)} of {len(results)} checks did not run, so their facts are unconfirmed.", err=True
        )
    context.exit(1 if failed or (strict and not_run) else 0)


def _row(result: "Result") -> tuple[object, ...]:
    subject = result.check, result.unit, result.tool
    outcome = f"{result.verdict}: {result.not_run}" if result.not_run else result.verdict
    if not result.checked:
        return *subject, "", "", "", "", outcome
    counts = f"{result.agreed:,}", f"{result.checked:,}", f"{result.agreed / result.checked:.2%}"
    return *subject, *counts, f"{result.required:.1%}", "MISMATCH" if result.has_failed else outcome
