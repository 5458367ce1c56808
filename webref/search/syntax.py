"""The query language. Whatever is not syntax is text to find, so only a limit or a bad regex is an error."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from webref.model.errors import BadInputError
from webref.search import rules
from webref.search.filters import FILTERS
from webref.search.pasted.shapes import RUNNING_PASS
from webref.search.rules import MAX_EXCLUDED, MAX_LENGTH, MAX_PATTERNS, MAX_TERMS

# The export's scripts get these too, as they get those of rules.py.
FIELDS = ("full", "refs", "defs", *FILTERS)
# Ignoring case with a flag would also take the long s for an s.
_FIELD = "|".join("".join(f"[{c}{c.upper()}]" for c in name) for name in FIELDS)
TERM = re.compile(
    r'(?P<minus>-(?=(?!\d)[\w"“/$!]))?'  # -1, -> and --flag are text
    rf"(?:(?P<field>{_FIELD}):(?!:)(?:\s+(?!-?(?:{_FIELD}):))?)?"
    r'(?:["“”„](?P<quoted>(?:\\"|[^"“”])+)["“”](?!\S)'
    r"|/(?P<regex>(?![*\s])(?:\\.|[^/\\])+)/(?!\S)"  # nor is a comment a regex
    r"|(?P<plain>\S+))"
)
BARE_FIELD = re.compile(f"^(?:{_FIELD}):$")

Form: TypeAlias = Literal["plain", "quoted", "wildcard", "regex"]


@dataclass(frozen=True)
class Term:
    text: str
    form: Form = "plain"
    field: str = ""

    @property
    def is_name(self) -> bool:
        return self.form == "plain" and not self.field and bool(rules.NAME.match(self.text))


@dataclass
class Query:
    """Every group must match, by any of its terms, and no excluded term may."""

    text: str
    groups: list[list[Term]] = field(default_factory=list)
    excluded: list[Term] = field(default_factory=list)
    filters: list[Term] = field(default_factory=list)  # those of one field are alternatives
    excluding_filters: list[Term] = field(default_factory=list)

    @property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(term for group in self.groups for term in group))

    def filters_on(self, name: str) -> tuple[list[str], list[str]]:
        """What is wanted, and what is unwanted, as typed."""
        return (
            [term.text for term in self.filters if term.field == name],
            [term.text for term in self.excluding_filters if term.field == name],
        )


def parse(text: str) -> Query:
    if len(text) <= rules.MAX_PASTED:
        text = _essence(_tidy(text)) or text
    if len(text) > MAX_LENGTH:
        raise BadInputError(
            f"a query can have {MAX_LENGTH:,} characters, and a tool's output with an error in it "
            f"{rules.MAX_PASTED:,}, not {len(text):,}; search for less"
        )
    query = Query(_tidy(text))
    scanned = list(_scan(query.text))
    _check_limits([term for _, term in scanned], sum(is_negated for is_negated, _ in scanned))
    is_joined = False
    for at, (is_negated, term) in enumerate(scanned):
        if _is_operator(scanned, at) and not is_joined:
            is_joined = True
            continue
        if term.field in FILTERS:
            (query.excluding_filters if is_negated else query.filters).append(term)
        elif is_negated:
            query.excluded.append(term)
        elif is_joined and query.groups and scanned[at - 2][1].field not in FILTERS:
            query.groups[-1].append(term)
        else:
            query.groups.append([term])
        is_joined = False
    if query.excluded and not query.groups and not query.filters:
        # With nothing to exclude from, `-mattr` can only be text.
        query.groups, query.excluded = [[Term(word)] for word in query.text.split()], []
    return query


def with_field(name: str, value: str) -> str:
    """A parameter such as `refs=a b` as query text."""
    if (whole := TERM.fullmatch(value)) and not whole["plain"]:
        return f"{name}:{value}"
    return " ".join(_prefixed(name, word) for word in value.split())


def without_fields(text: str, *names: str) -> str:
    return TERM.sub(lambda match: "" if (match["field"] or "").lower() in names else match[0], text).strip()


def quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def _prefixed(name: str, word: str) -> str:
    if word == "OR":
        return word
    return f"-{name}:{word[1:]}" if re.match(r"-\w", word) else f"{name}:{word}"


def _tidy(text: str) -> str:
    """Drops what copying leaves behind and nobody sees: colour codes, zero-width and control characters."""
    text = rules.ODD_SPACE.sub(" ", rules.COLOUR_CODE.sub("", text))
    if text.isprintable():
        return text.strip()
    return "".join(c for c in text if c == "\t" or unicodedata.category(c) not in ("Cc", "Cf", "Cs")).strip()


def _essence(text: str) -> str:
    """The part that matters, if the text is all that a tool printed as it failed. That ends in the pass."""
    kept, passes = _diagnosis(text), [found[0] for found in RUNNING_PASS.finditer(text)]
    is_lost = passes and passes[-1] not in kept and (kept or rules.STACK_DUMP.search(text))
    return f"{kept} {passes[-1]}".strip() if is_lost else kept


def _diagnosis(text: str) -> str:
    dump, most = rules.STACK_DUMP.search(text), rules.DIAGNOSIS_CHARACTERS
    if not dump and len(text) <= most:
        return ""
    if start := rules.DIAGNOSIS.search(text):
        kept = rules.STACK_DUMP.split(text[start.start() : start.start() + most + 1], 1)[0]
        return (kept if len(kept) <= most else kept.rpartition(" ")[0]).strip()
    if dump and "UNREACHABLE" in (before := text[: dump.start()][-most:]):
        return before.strip()
    return frame[0].strip() if dump and (frame := rules.TELLING_FRAME.search(text)) else ""


def _scan(text: str) -> Iterator[tuple[bool, Term]]:
    for match in TERM.finditer(text):
        name = (match["field"] or "").lower()
        if match["quoted"]:
            term = Term(match["quoted"].replace('\\"', '"'), "quoted", name)
        elif match["regex"] and name in FILTERS:
            term = Term(f"/{match['regex']}/", "plain", name)
        elif match["regex"]:
            term = Term(match["regex"], "regex", name)
        elif match.start() and BARE_FIELD.match(match["plain"]):
            continue  # a filter that is still being typed
        else:
            is_wildcard = "*" in match["plain"] if name in FILTERS else rules.WILDCARD.match(match["plain"])
            term = Term(match["plain"], "wildcard" if is_wildcard else "plain", name)
        yield bool(match["minus"]), term


def _is_operator(scanned: list[tuple[bool, Term]], at: int) -> bool:
    """OR is also an instruction's name, so it joins only where it stands between two wanted terms."""
    is_between = 0 < at < len(scanned) - 1 and not scanned[at - 1][0] and not scanned[at + 1][0]
    return is_between and scanned[at] == (False, Term("OR"))


def _check_limits(terms: list[Term], excluded_count: int) -> None:
    if excluded_count > MAX_EXCLUDED:
        raise BadInputError(
            f"a query can exclude {MAX_EXCLUDED} terms; put text with dashes in double quotes"
        )
    if len(terms) > MAX_TERMS:
        raise BadInputError(f"a query can have {MAX_TERMS} terms, not {len(terms):,}; search for less")
    if sum(term.form in ("regex", "wildcard") for term in terms) > MAX_PATTERNS:
        raise BadInputError(
            f"a query can have {MAX_PATTERNS} regexes and wildcards; join some with | in one regex"
        )
