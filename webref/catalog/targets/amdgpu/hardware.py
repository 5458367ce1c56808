"""Each GPU's architecture, products and ISA manual: from AMDGPUUsage's table, and then from AMD's own."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath

from webref.catalog.context import Context
from webref.model.descriptions.passages import Cited, Hardware, short_name
from webref.model.places import Place

_ARCHITECTURES = {
    "CDNA1": "gfx908",
    "CDNA2": "gfx90a",
    "CDNA3": "gfx94[012]",
    "CDNA4": "gfx950",
    "CDNA5": r"gfx125\d",
    "RDNA1": r"gfx101\d|gfx10-1-generic",
    "RDNA2": r"gfx103\d|gfx10-3-generic",
    "RDNA3": r"gfx110\d|gfx11-generic",
    "RDNA3.5": r"gfx115\d",
    "RDNA4": r"gfx120\d|gfx12-generic",
}
# LLVM's table says "TBA" for most recent GPUs.
_AMD_TABLE = "https://github.com/ROCm/ROCm/blob/e396b4898f45/docs/reference/gpu-arch-specs.rst"
_AMD_PRODUCTS = {
    "gfx942": ("Instinct MI325X", "Instinct MI300X", "Instinct MI300A"),
    "gfx1012": ("Radeon Pro W5500",),
    "gfx1030": (
        "Radeon PRO W6800",
        "Radeon PRO V620",
        "Radeon RX 6950 XT",
        "Radeon RX 6900 XT",
        "Radeon RX 6800 XT",
        "Radeon RX 6800",
    ),
    "gfx1031": ("Radeon RX 6750 XT", "Radeon RX 6700 XT", "Radeon RX 6700"),
    "gfx1032": ("Radeon PRO W6600", "Radeon RX 6650 XT", "Radeon RX 6600 XT", "Radeon RX 6600"),
    "gfx1100": (
        "Radeon PRO W7900",
        "Radeon PRO W7800",
        "Radeon RX 7900 XTX",
        "Radeon RX 7900 XT",
        "Radeon RX 7900 GRE",
    ),
    "gfx1101": ("Radeon PRO V710", "Radeon PRO W7700", "Radeon RX 7800 XT", "Radeon RX 7700 XT"),
    "gfx1102": ("Radeon RX 7600",),
}
# What else people call a chip: its series and its code name.
_NICKNAMES = {
    "gfx900": ("Vega 10",),
    "gfx902": ("Raven Ridge",),
    "gfx904": ("Vega 12",),
    "gfx906": ("Vega 20",),
    "gfx908": ("Arcturus",),
    "gfx90a": ("MI200", "Aldebaran"),
    "gfx90c": ("Renoir",),
    "gfx942": ("MI300", "Aqua Vanjaram"),
    "gfx950": ("MI350", "MI350X", "MI355X"),
    "gfx1010": ("Navi 10",),
    "gfx1011": ("Navi 12",),
    "gfx1012": ("Navi 14",),
    "gfx1030": ("Navi 21",),
    "gfx1031": ("Navi 22",),
    "gfx1032": ("Navi 23",),
    "gfx1033": ("Van Gogh", "Steam Deck"),
    "gfx1034": ("Navi 24",),
    "gfx1035": ("Rembrandt",),
    "gfx1036": ("Raphael",),
    "gfx1100": ("Navi 31",),
    "gfx1101": ("Navi 32",),
    "gfx1102": ("Navi 33",),
    "gfx1103": ("Phoenix",),
    "gfx1150": ("Strix Point",),
    "gfx1151": ("Strix Halo",),
    "gfx1152": ("Krackan Point",),
    "gfx1200": ("Navi 44", "RX 9060", "RX 9060 XT"),
    "gfx1201": ("Navi 48", "RX 9070", "RX 9070 XT"),
}

_TABLE = re.compile(r"table:: AMDGPU Processors\s*$")
_RULER = re.compile(r"\s*=+(?: +=+){3,}\s*")
_GROUP = re.compile(r"\s*\*\*(.*?)\*\*(.*)")
_NAME = re.compile(r"``([\w-]+)``")
_CITATION = re.compile(r"\.\. \[([\w.-]+)\] `([^`<]+?) <(https?://[^<>\s]+)>`_")


@dataclass
class _Row:
    names: list[str]
    heading: str  # of its group of rows
    labels: list[str]  # of the documents that the heading cites
    products: list[Cited] = field(default_factory=list)


def gpus(context: Context, generations: Mapping[str, str]) -> Iterator[Hardware]:
    path = next((path for path in context.files if PurePosixPath(path).stem == "AMDGPUUsage"), "")
    guide = _UsageGuide(path, (path and context.text(path)) or "")
    for name, generation in generations.items():
        described = (
            _architecture(guide.first_name(name)),
            guide.products(name),
            guide.documents(name, generation),
        )
        if any(described):
            architecture, products, documents = described
            yield Hardware(
                unit=context.unit.name,
                name=name,
                architecture=architecture,
                products=products,
                documents=documents,
                nicknames=_NICKNAMES.get(name, ()),
            )


def _architecture(processor: str) -> str:
    return next((name for name, chips in _ARCHITECTURES.items() if re.fullmatch(chips, processor)), "")


class _UsageGuide:
    def __init__(self, path: str, text: str) -> None:
        lines = text.split("\n")
        self._rows = list(_rows(path, lines))
        cited = ((number, _CITATION.match(line.strip())) for number, line in enumerate(lines, 1))
        self._documents = {c[1]: Cited(c[2], Place(path, number), c[3]) for number, c in cited if c}

    def first_name(self, processor: str) -> str:
        """`gfx803` for `fiji`."""
        return next((row.names[0] for row in self._rows if processor in row.names), processor)

    def products(self, processor: str) -> tuple[Cited, ...]:
        """A code name has only those of its own row."""
        listed = [product for row in self._rows if processor in row.names for product in row.products]
        known = {short_name(product.name).lower() for product in listed}
        further = (name for name in _AMD_PRODUCTS.get(processor, ()) if short_name(name).lower() not in known)
        return (*listed, *(Cited(name, url=_AMD_TABLE) for name in further))

    def documents(self, processor: str, generation: str) -> tuple[Cited, ...]:
        """LLVM 19 lists gfx12 under GFX11's heading, whose manual is not about it."""
        row = next((row for row in self._rows if processor in row.names), None)
        if row is None or (generation and not re.search(rf"\b{generation}\b", row.heading)):
            return ()
        labels = [label for label in row.labels if len(row.labels) == 1 or _covers(label, row.names[0])]
        return tuple(self._documents[label] for label in labels if label in self._documents)


def _covers(label: str, processor: str) -> bool:
    """A label names one chip, as AMD-GCN-GFX908-CDNA1 does, or the two ends of a range."""
    ends = re.findall(r"gfx\w+", label.lower())
    return bool(ends) and ends[0] <= processor <= ends[-1]


def _rows(path: str, lines: list[str]) -> Iterator[_Row]:
    start = next((at for at, line in enumerate(lines) if _TABLE.search(line)), len(lines))
    rulers = [at for at in range(start, len(lines)) if _RULER.fullmatch(lines[at])][:3]
    if len(rulers) < 3:
        return
    starts = [column.start() for column in re.finditer("=+", lines[rulers[0]])]
    heading, labels, row = "", [], None
    for at in range(rulers[1] + 1, rulers[2]):
        if group := _GROUP.fullmatch(lines[at]):
            heading, labels, row = group[1], re.findall(r"\[([\w.-]+)\]_", group[2]), None
            continue
        first, other, *_, product = (lines[at][a:b].strip() for a, b in pairwise([*starts, None]))
        if _NAME.match(first) or (first == "\\" and row):
            row = _Row(_NAME.findall(first) or (row.names[:1] if row else []), heading, labels)
            yield row
        if row:
            row.names += _NAME.findall(other)
            _add_product(row.products, product, Place(path, at + 1))


def _add_product(products: list[Cited], cell: str, place: Place) -> None:
    """An item of the list can run on in the next line."""
    if cell.startswith("- "):
        products.append(Cited(cell[2:], place))
    elif (
        products
        and (last := products[-1]).place
        and re.match(r"\w", cell)
        and place.line == last.place.line + 1
    ):
        products[-1] = Cited(f"{last.name} {cell}", last.place)
