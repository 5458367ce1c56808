"""The tests and the C++ that name something."""

from collections.abc import Sequence

from webref.cli.terminal import print_table
from webref.model.places import Place
from webref.queries.instructions.code import OpcodeCode
from webref.queries.source.references import FileRows
from webref.queries.source.tests import SHOWN_TESTS


def print_tests(places: Sequence[Place], dedicated: int) -> None:
    rows = ((place, "dedicated" * (at < dedicated)) for at, place in enumerate(places[:SHOWN_TESTS]))
    title = f"Named in {len(places):,} tests" + f" (the first {SHOWN_TESTS})" * (len(places) > SHOWN_TESTS)
    print_table(rows, title=title, section="tests")


def print_uses(files: Sequence[FileRows], title: str, section: str = "") -> None:
    rows = (
        (f"{file.path}:{row.line}", row.before + row.match + row.after) for file in files for row in file.rows
    )
    print_table(rows, title=title, section=section)


def print_opcode_code(code: OpcodeCode) -> None:
    print_uses(code.files, f"Named in {len(code.references):,} lines of C++", "c++")
    checks = (
        (
            check.kind,
            check.name,
            " ".join(f"{file.path.rpartition('/')[2]}:{file.line}" for file in check.files),
        )
        for check in code.checks
    )
    print_table(checks, title="C++ that tests its flags and tables", section="c++")
