"""Takes from a paste what a terminal, a chat or an editor added to it."""

import re

from webref.model.errors import BadInputError

MAX_PASTED_SIZE = 2 << 20
TOO_LARGE = "the input is more than the limit of 2 MB; paste it in parts"

# A browser drops the escape character, and `cat -v` spells it.
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|(?:\^\[|[␛�])?\[[0-9]{1,3}(?:;[0-9]{1,3}){0,9}m")
_NOISE = re.compile(r"(?:`{3,}|~{3,})[\w+-]*|(?:\$|\(gdb\)|\(lldb\)|>>>)(?: .*)?")  # a fence, or a prompt
_PAGER = re.compile(r"-{2,3}Type <(?:RET|return)>[^\n-]*-{2,3}c?|--More--(?:\(\d+%\))?")
# Mail's quotation marks, then a kernel log's time.
_QUOTING = re.compile(r"^(?:> ?(?:> )*+(?!>))?(?:(?:<\d>)?\[ *\d+\.\d+\](?:\[ *[TC]\d+\])?)?", re.MULTILINE)
_SPELLINGS = str.maketrans({"\ufeff": "", "\u200b": "", "\xa0": " ", "−": "-", "…": "...", "\r": "\n"})
_FILE_FORMAT = re.compile(r":\s+file format +([\w -]+)")


def clean_lines(text: str) -> list[str]:
    """One for each line of the text, so that their numbers hold."""
    text = text.replace("\r\n", "\n")
    if len(text) > MAX_PASTED_SIZE:
        raise BadInputError(TOO_LARGE)
    text = _QUOTING.sub("", _PAGER.sub("", _COLOUR.sub("", text).translate(_SPELLINGS)))
    lines = map(str.strip, text.split("\n"))
    return ["" if _NOISE.fullmatch(line) else line for line in lines]


def file_format(text: str) -> str:
    """What the header of objdump's listing calls the file, such as `elf32-littleriscv`."""
    found = _FILE_FORMAT.search(text)
    return found[1].strip().lower() if found else ""
