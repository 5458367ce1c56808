"""RISC-V's descriptions are Ruby templates, with a part for each configuration. This keeps every part."""

import re

_CONDITION_WORDS = (
    (r"^ext\?\(:(\w+)\)$", r"with the \1 extension"),
    (r"^!ext\?\(:(\w+)\)$", r"without the \1 extension"),
    (r"^(?!with)", "if "),
    (r"!ext\?\(:(\w+)\)", r"the \1 extension is absent"),
    (r"ext\?\(:(\w+)\)", r"the \1 extension is present"),
    (r"(\w+)\.bit_length", r"the bit length of \1"),
    (r"\[(\w+), (\w+)\]\.min", r"the smaller of \1 and \2"),
    (" == ", " is "),
    (" != ", " is not "),
    (" <= ", " is at most "),
    (" >= ", " is at least "),
    (" > ", " is greater than "),
    (" < ", " is less than "),
    (" && ", " and "),
    (r" \|\| ", " or "),
)
_END = r"<%-? *end *-?%>"
_IN_A_LINE = re.compile(rf" *<%-? *if ([^%\n]*?) *-?%>[, ]*([^<\n]+?) *{_END}")
_BRANCH = re.compile(r"<%-? *(?:els)?if ([^%\n]*?) *-?%>\s*(?:\[NOTE\]\n(?=\w))?(\* )?")
_AFTER_BOTH = re.compile(rf"(<%-? *else *-?%>(?:(?!<%).)*){_END}\s*(?=[^\s<])", re.DOTALL)
_OTHERWISE = re.compile(r"<%-? *else *-?%>\s*")


def with_conditions_in_words(template: str) -> str:
    text = _IN_A_LINE.sub(lambda part: f" ({_in_words(part[1])}: {part[2]})", template)
    text = _AFTER_BOTH.sub(r"\1\n\nIn either case:\n", text)
    text = _OTHERWISE.sub("\n\nOtherwise:\n", _BRANCH.sub(_heading, text))
    return re.sub(r"<%.*?%>", "\n\n", re.sub(r"<%= *(.*?) *%>", r"\1", text))


def _heading(branch: re.Match[str]) -> str:
    """Where the branch is an item of a list, the condition goes inside it."""
    words = _in_words(branch[1])
    return f"\n\n{branch[2] or ''}{words[0].upper()}{words[1:]}:\n"


def _in_words(condition: str) -> str:
    for pattern, words in _CONDITION_WORDS:
        condition = re.sub(pattern, words, condition)
    return condition
