"""The options and the passes that a test's RUN lines ask for."""

import re
from collections.abc import Iterator

_HEAD_BYTES = 1 << 16  # RUN lines stand at the top of a test, which can have megabytes
_RUN_LINE = re.compile(r"RUN:(.*)")
_WORD = re.compile(r"[^\s|;&]+|[|;&]")
_TOOLS = re.compile(r"%?(?:llc|opt|llvm-mc)(?:_\w+)?")
_FLAG = re.compile(r"""["']?--?(\w[^=\s"']*)(?:=(.*))?""")
_TAKES_PASSES = re.compile(r"run-pass|p|passes|(?:start|stop|print)-(?:before|after)")
_PASS_NAME = re.compile(r"[\w-]+")
_PARAMETERS = re.compile(r"(?<!require)<[^<>]*>")


def asked_for(data: bytes) -> Iterator[tuple[str, bool, int]]:
    """Each name, whether it is given as a pass, and its line. What FileCheck or clang itself takes is not."""
    last = data.rfind(b"RUN:", 0, _HEAD_BYTES)
    head = data[: data.find(b"\n", last) % (len(data) + 1)].decode(errors="replace") if last >= 0 else ""
    in_tool, previous = False, ""
    for number, line in enumerate(head.split("\n"), 1):
        if not (command := _RUN_LINE.search(line)):
            continue
        in_tool &= previous == "\\"
        for word in _WORD.findall(command[1]):
            flag = _FLAG.fullmatch(word)
            if flag and (in_tool or previous == "-mllvm"):
                yield flag[1], False, number
            taker, passes = (flag[1], flag[2] or "") if flag else (previous.lstrip("-"), word)
            if in_tool and _TAKES_PASSES.fullmatch(taker):
                yield from ((name, True, number) for name in _PASS_NAME.findall(_PARAMETERS.sub("", passes)))
            in_tool = word not in "|;&" and (in_tool or bool(_TOOLS.fullmatch(word)))
            previous = word
