"""An option of llc."""

import re
from itertools import groupby

from msgspec import Struct, structs

from webref.model.codegen.options import OptionFact, OptionValue
from webref.model.codegen.passes import HAS_OPTION
from webref.model.places import Place
from webref.queries.codegen.lookup import entry_called
from webref.queries.page import EntryPage
from webref.queries.source.references import DEFINING_ROLES, FileRows, file_of, file_rows, in_reading_order
from webref.store.snapshot import Snapshot
from webref.store.symbols import Use

_MOST_FILES = 12
_MOST_ROWS = 20
_LINES_OF_A_HEAD = 3  # from `cl::opt` to its variable
_ASKS_WHETHER_GIVEN = ("getNumOccurrences", "isPassEnabled(", "OPT_EXP(")


class Usage(Struct):
    tool: str
    arguments: str


class OptionPass(Struct):
    name: str
    place: (
        Place | None
    )  # of the line that tests the option to add the pass; None where they only share a file


class OptionPage(EntryPage, kw_only=True):
    """The fields that it shares with `OptionFact` are explained there."""

    description: str
    default: str | None
    place: Place
    initialiser: str
    argument: str
    values: tuple[OptionValue, ...]
    is_list: bool
    alias_of: str
    variable: str
    is_located: bool
    guard: str
    is_unlisted: bool
    in_llc: bool | None
    in_clang: bool | None
    tests: tuple[Place, ...]
    test_count: int
    usage: list[Usage]
    passes: list[OptionPass]
    uses: list[FileRows]
    use_count: int
    # The code asks whether the option was given, so leaving it out need not be the same as its default.
    depends_on_being_given: bool


def option_page(snapshot: Snapshot, name: str) -> OptionPage:
    entry = entry_called(snapshot, "option", name)
    fact = snapshot.facts.get(OptionFact, "", entry.name)
    assert fact
    uses = _uses(snapshot, fact)
    lines = [row.before + row.match + row.after for file in uses for row in file.rows]
    is_for_gpu = snapshot.unit(entry.unit).known_target.is_gpu
    return OptionPage(
        **structs.asdict(structs.replace(fact, unit=entry.unit)),
        usage=_usage(fact, is_for_gpu=is_for_gpu),
        passes=[
            OptionPass(own.source, own.place) for own in snapshot.links.incoming(HAS_OPTION, [fact.name])
        ],
        uses=uses[:_MOST_FILES],
        use_count=sum(file.total for file in uses),
        depends_on_being_given=any(words in line for line in lines for words in _ASKS_WHETHER_GIVEN),
    )


def _usage(fact: OptionFact, *, is_for_gpu: bool) -> list[Usage]:
    """A switch is shown as it changes something."""
    flag = f"-{fact.name}"
    if fact.argument:
        others = (value.name for value in fact.values if value.name not in ("", fact.default))
        flag += f"={next(others, f'<{fact.argument}>')}"
    elif fact.default == "true":
        flag += "=false"
    usage = [Usage("llc", flag)]
    if fact.in_clang is not False or fact.in_llc is False:
        usage.append(Usage("clang", f"-mllvm {flag}"))
        usage += [
            Usage("clang, for the GPU's side of HIP or CUDA", f"-Xarch_device -mllvm={flag}")
        ] * is_for_gpu
    return usage


def _uses(snapshot: Snapshot, fact: OptionFact) -> list[FileRows]:
    named = [
        symbol for symbol in snapshot.symbols.named(fact.variable) if symbol.kind in ("variable", "field")
    ]
    in_file = [symbol for symbol in named if symbol.path == fact.place.path]
    at_line = [symbol for symbol in in_file if 0 <= symbol.line - fact.place.line < _LINES_OF_A_HEAD]
    own = at_line or in_file or (named if fact.is_located else [])
    resolved = snapshot.symbols.uses([own[0].id])[own[0].id] if len(own) == 1 else []
    uses = [use for use in resolved if use.role not in DEFINING_ROLES] or _in_macros(snapshot, fact)
    files = [list(rows) for _, rows in groupby(in_reading_order(snapshot, uses, fact.place.path), file_of)]
    return [file_rows(snapshot, fact.variable, rows[:_MOST_ROWS], len(rows)) for rows in files]


def _in_macros(snapshot: Snapshot, fact: OptionFact) -> list[Use]:
    """CommandFlags.cpp reads its options only through getters that macros such as CGOPT(bool, Name) write."""
    file, call = (
        snapshot.files.get(fact.place.path),
        re.compile(rf"\s*[A-Z_]+\(.*\b({re.escape(fact.variable)})\)"),
    )
    if file is None or not fact.variable:
        return []
    lines = enumerate(snapshot.files.lines(file, 1, file.line_count), 1)
    return [
        Use(file.id, at, found.start(1) + 1, "reference") for at, text in lines if (found := call.match(text))
    ]
