"""The OpenCL C specification, from its AsciiDoc source."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from webref.manuals.asciidoc import listings, plain_text, tables, without_listings
from webref.manuals.files import content_digest
from webref.model.descriptions.passages import Edition, Topic, VendorManual
from webref.model.errors import WebrefError
from webref.model.source.corpus import OPENCL
from webref.text.lines import decode_text

VERSION = "3.1.1"
COMMIT = "9f68efb5d80e77a4e437c5b8ee67d581666d044c"
DIGEST = "a62ccef4ebb4e126f50160f0885beb186f6ab2acec2a9214489542adf6ead56a"

_PAGE = "https://github.com/KhronosGroup/OpenCL-Docs"
_TITLE = re.compile(r"^= The OpenCL.* C Specification", re.MULTILINE)
_COPYRIGHT = re.compile(r"^// *(Copyright .*\S)", re.MULTILINE)
_REFERENCE_PAGE = re.compile(r"^\[open,refpage=.*\n--\n((?s:.*?))^--$", re.MULTILINE)
# A result's type, and then the function's name.
_DECLARED = re.compile(r"^ *(?!return\b)\w[\w ]*[ *]+([a-z][\w<>]*) *\(", re.MULTILINE)
_WIDTHS = ("2", "3", "4", "8", "16")
_ROUNDINGS = ("_rte", "_rtz", "_rtp", "_rtn")
_TYPES = ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double")
# The placeholders in the names of families of functions.
_FAMILIES = (
    (re.compile(r"(?:(?<=^vload)|(?<=^vstore)|(?<=_half))n(?=_|$)"), _WIDTHS),
    (re.compile("<op>"), ("add", "min", "max")),
    (re.compile("(?<=^atomic_fetch_)key"), ("add", "sub", "or", "xor", "and", "min", "max")),
)


def read(files: Mapping[str, bytes]) -> Iterator[VendorManual]:
    for name, data in files.items():
        if not _TITLE.search(decode_text(data[:4096])):
            continue
        text = decode_text(data)
        topics = (*_table_rows(text), *_reference_pages(text), *_conversions(text))
        if not topics:
            raise WebrefError(f"the OpenCL C specification {name} describes no function; get an intact copy")
        digest = content_digest({name: data})
        edition = Edition(
            title="The OpenCL C Specification",
            version=VERSION if digest == DIGEST else f"a copy with the digest {digest[:12]}",
            url=_PAGE,
            copyright="\n".join(_COPYRIGHT.findall(text[:4096])),
            licence="CC-BY-4.0",
        )
        yield VendorManual(unit=OPENCL, name="specification", edition=edition, topics=topics)


def _table_rows(text: str) -> Iterator[Topic]:
    """Where several rows are about one function, each starts with its first declaration."""
    rows = [
        (names, plain_text(declarations), plain_text(description))
        for cells in tables(text)
        if re.fullmatch(r"\W*(built-in )?function\W*description\W*", " ".join(cells[:2]), re.IGNORECASE)
        for declarations, description in zip(cells[2::2], cells[3::2], strict=False)
        if (names := _names(plain_text(declarations)))
    ]
    counts = Counter(name for names, _, description in rows if description for name in names)
    for names, declarations, description in rows:
        first = re.search(r"^ *\w[^()/]*\([^()]*\)", declarations, re.MULTILINE)
        lead = f"{' '.join(first[0].split())}: " if first and max(map(counts.__getitem__, names)) > 1 else ""
        if description:
            yield Topic(names=names, text=lead + description)


def _reference_pages(text: str) -> Iterator[Topic]:
    """The atomic functions have a page each: their declarations, and prose."""
    for page in _REFERENCE_PAGE.finditer(text):
        names = tuple(name for name in _names("\n".join(listings(page[1]))) if name.startswith("atomic_"))
        if names and "| Function" not in page[1]:
            prose = re.sub(r"^\[NOTE\]\n====\n.*?^====$", "", page[1], flags=re.DOTALL | re.MULTILINE)
            yield Topic(names=names, text=plain_text(without_listings(prose)))


def _conversions(text: str) -> Iterator[Topic]:
    """Each `convert_` function gets the general rule, and then the paragraphs about its modifiers."""
    found = re.search(r"^=== Explicit Conversions\n(.*?)^=== ", text, re.DOTALL | re.MULTILINE)
    if not found:
        return
    section, paragraphs = found[1], plain_text(found[1]).split("\n\n")
    every = [
        f"convert_{''.join(parts)}"
        for parts in product(_TYPES, ("", *_WIDTHS), ("", "_sat"), ("", *_ROUNDINGS))
    ]

    def topic(names: Iterable[str], prose: Iterable[str]) -> Topic:
        return Topic(names=tuple(names), text=" ".join(prose))

    ends = (at + 1 for at, paragraph in enumerate(paragraphs) if paragraph.endswith((".", ":")))
    yield topic(every, [re.sub(":$", ".", " ".join(paragraphs[: next(ends, 1)]))])
    yield topic((name for name in every if "_sat" in name), (p for p in paragraphs if "saturated mode" in p))
    for cells in tables(section):
        for modifier, meaning in zip(map(plain_text, cells[::2]), map(plain_text, cells[1::2]), strict=False):
            if modifier in _ROUNDINGS:
                yield topic((name for name in every if name.endswith(modifier)), [f"{modifier}: {meaning}."])
            elif modifier.startswith("no modifier"):
                yield topic((name for name in every if not name.endswith(_ROUNDINGS)), [meaning])


def _names(declarations: str) -> tuple[str, ...]:
    names = _DECLARED.findall(declarations)
    for placeholder, values in _FAMILIES:
        names = [placeholder.sub(value, name) for name in names for value in values]
    return tuple(dict.fromkeys(names))
