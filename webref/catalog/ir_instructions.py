"""A fact and an entry for each IR instruction that LangRef describes or Instruction.def lists."""

import re
import textwrap
from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.manuals import Manual
from webref.model.facts import Entry, Finding, Notice
from webref.model.intrinsics.compiled import IrInstruction
from webref.model.source.corpus import INTRINSICS

_LIST = "llvm/include/llvm/IR/Instruction.def"
_LISTED = re.compile(r"^HANDLE_(\w+)_INST *\( *\d+, *(\w+)", re.MULTILINE)
_TITLE = re.compile(r"'?`+(\w+)[ .to]*`+'? Instruction")
_SYNTAX = re.compile(
    r'Syntax:?\n(?:"+\n)?\s*(?:::|\.\. code-block::.*|```.*)\n+((?:(?!```|\S.*\n"{4}).*\n)+)'
)
_WRITTEN = {"AtomicCmpXchg": "cmpxchg", "VAArg": "va_arg", "CondBr": "br", "UncondBr": "br"}
_GROUPS = {"TERM": "terminator", "CAST": "conversion", "FUNCLETPAD": "other"}


def listed_instructions(context: Context) -> Iterator[tuple[str, str, str]]:
    """Each one's name in C++, its name in IR, and its group."""
    for group, opcode in _LISTED.findall(context.text(_LIST) or ""):
        if group != "USER":
            yield opcode, _WRITTEN.get(opcode, opcode.lower()), _GROUPS.get(group, group.lower())


def derive(context: Context) -> Iterator[Finding]:
    if context.unit.name != INTRINSICS:
        return
    groups = {name: group for _, name, group in listed_instructions(context)}
    manual = Manual.find(context, "LangRef")
    titled = ((_TITLE.fullmatch(each.title.strip()), each) for each in (manual.sections() if manual else ()))
    sections = {title[1]: section for title, section in titled if title}
    if manual and groups and not sections:
        yield Notice(INTRINSICS, f"IR instructions have no descriptions: webref finds none in {manual.path}.")
    if not groups and context.text(_LIST):
        yield Notice(INTRINSICS, f"IR instructions have no groups: webref finds none in {_LIST}.")
    for name in dict.fromkeys((*sections, *groups)):
        section = sections.get(name)
        syntax = _SYNTAX.search(section.body) if section else None
        fact = IrInstruction(
            unit=INTRINSICS,
            name=name,
            group=groups.get(name, "other"),
            syntax=textwrap.dedent(syntax[1]).strip() if syntax else "",
            passage=manual.passage(section) if manual and section else None,
        )
        yield fact
        yield Entry(
            kind="ir",
            unit=INTRINSICS,
            name=name,
            summary=" ".join(fact.syntax.partition("\n")[0].partition(";")[0].split()),
            description=fact.passage.text if fact.passage else "",
            facets={"group": (fact.group,)},
        )
