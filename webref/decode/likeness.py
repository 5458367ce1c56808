"""How near two texts of an instruction are. Tools differ in spaces, aliases and the base of numbers."""

import re

_WORD = re.compile(r"[\w.]+")
_ASIDE = re.compile(r"\s(?://|[#;]\s|<[^=]*>).*")


def likeness(first: str, second: str) -> float:
    """From 0 to 2. Their mnemonics count as much as all their operands."""
    (own, *ours), (other, *theirs) = (_WORD.findall(bare(text).lower()) or [""] for text in (first, second))
    is_named_alike = own == other or own.startswith(f"{other}_e") or other.startswith(f"{own}_e")
    words = {*ours, *theirs}
    return int(is_named_alike) + (len(set(ours) & set(theirs)) / len(words) if words else 1)


def bare(listed: str) -> str:
    """Without the symbol or the comment that a listing adds."""
    return _ASIDE.sub("", listed[:400])
