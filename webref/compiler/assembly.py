"""Reads one function of llc's annotated assembly into its instructions."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

# Comments that a source can put around its operation, with inline assembly.
BEGIN, END = "the operation begins", "the operation ends"
LISTED = "records: "  # starts a comment with all of a function's records, where its lines have none

_RECORD = re.compile(r"<MCInst #\d+ (?!BUNDLE\b)(\w+)")
_ENCODING = re.compile(r"encoding: \[((?:0x\w\w,?)+)\]")
_LISTING = re.compile(rf"^\S+ {LISTED}(.*)", re.MULTILINE)
_STEM = re.compile(r"(?:@\S+ )?([a-z\d]*)")
_LABEL = re.compile(r"(\S+):")
# Labels carry their function's number, or count on through the module.
_FUNCTION_NUMBER = re.compile(r"(?<=BB)\d+(?=_\d)|(?:(?<=CPI)|(?<=JTI))\d+(?=_\d)")
_COUNTED_LABEL = re.compile(r"([.$]L?(?:tmp|pcrel_hi|func_[a-z]+))\d+\b")


@dataclass(slots=True)
class Statement:
    text: str
    label: str
    record: str = ""
    bytes: str = ""
    is_outside: bool = False  # before BEGIN or after END


def read_function(assembly: str, terminator: str = "") -> list[Statement]:
    """`assembly` is as `batches.Output` holds it. With a terminator, a statement can span lines."""
    statements: list[Statement] = []
    label, is_open, is_outside = "", False, f" {BEGIN}\n" in assembly
    for code, comment in _body(assembly):
        if not code and comment.strip() in (BEGIN, END):
            is_outside = comment.strip() == END
        if named := _LABEL.fullmatch(code):
            label = named[1]
        elif code and is_open:
            statements[-1].text += f" {code}"
        elif code and code[0] != "." and code.strip("{} "):
            statements.append(Statement(code, label, is_outside=is_outside))
            label = ""
        if terminator and statements:
            is_open = not statements[-1].text.rstrip("} ").endswith(terminator)
        if statements and (record := _RECORD.search(comment)):
            statements[-1].record = statements[-1].record or record[1]
        if statements and (encoding := _ENCODING.search(comment)):
            statements[-1].bytes = encoding[1].replace("0x", "").replace(",", " ")
    return statements


def add_listed_records(
    statements: Sequence[Statement], assembly: str, mnemonic: Callable[[str], str]
) -> None:
    """Some records print nothing, and some print several statements. So a statement gets a record only
    where the two start alike, and come in the same order."""
    if listing := _LISTING.search(assembly):
        records = listing[1].split()
        printed = [_stem(statement.text) for statement in statements]
        listed = [_stem(mnemonic(record) or record.lower()) for record in records]
        for at, first, count in SequenceMatcher(None, printed, listed, autojunk=False).get_matching_blocks():
            for statement, record in zip(statements[at : at + count], records[first:], strict=False):
                statement.record = record


def _stem(text: str) -> str:
    return "".join(_STEM.findall(text)[:1])


def without_frame(statements: Sequence[Statement], empty: Sequence[Statement]) -> list[Statement]:
    """Leaves out what the function has in common with an empty one: its entry and its return."""
    kept, frame = list(statements), [statement.text for statement in empty]
    returning = [text for text in frame if text != "nop"][-1:]
    if not any(statement.text in returning for statement in kept[-2:]):
        return kept
    while len(frame) > 1 and kept and kept[0].text == frame[0]:
        del kept[0], frame[0]
    # An instruction of the function's own can follow the return, in its delay slot.
    tail = len(frame)
    return kept[:-tail] + [statement for statement in kept[-tail:] if statement.text not in frame]


def loops(statements: Sequence[Statement]) -> bool:
    """Whether it branches back to a label."""
    seen: set[str] = set()
    for statement in statements:
        seen.update([statement.label] if "BB" in statement.label else [])
        if seen and not seen.isdisjoint(re.split(r"[ ,;]", statement.text)):
            return True
    return False


def _body(assembly: str) -> Iterator[tuple[str, str]]:
    """The code and the comment of each line that follows the function's heading."""
    mark, _, text = assembly.partition("\n")
    numbers: dict[str, int] = {}
    text = _COUNTED_LABEL.sub(lambda label: f"{label[1]}{numbers.setdefault(label[0], len(numbers))}", text)
    start = re.search(r"^(?:.* %bb\.0:|\S*BB\d+_0:)", text, re.MULTILINE)
    for line in _FUNCTION_NUMBER.sub("0", text[start.start() if start else len(text) :]).split("\n"):
        code, *comment = _comment_start(mark).split(line, 1)
        yield " ".join(code.split()), "".join(comment)


@cache
def _comment_start(mark: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|\s){re.escape(mark)}")
