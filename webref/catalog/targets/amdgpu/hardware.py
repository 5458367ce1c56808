"""Each GPU's architecture, products and ISA manual: from AMDGPUUsage's table, and then from AMD's own."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from webref.catalog.context import Context
from webref.catalog.targets.amdgpu import usage_guide
from webref.model.descriptions.passages import Cited, Hardware, short_name
from webref.model.facts import Notice
from webref.sources.layout import DOCS

_ARCHITECTURES = {
    "CDNA1": "gfx908",
    "CDNA2": "gfx90a",
    "CDNA3": "gfx94[012]",
    "CDNA4": "gfx950",
    "CDNA5": r"gfx125\d(?:-strict)?|gfx12-5-generic",
    "RDNA1": r"gfx101\d|gfx10-1-generic",
    "RDNA2": r"gfx103\d|gfx10-3-generic",
    "RDNA3": r"gfx110\d|gfx11-generic",
    "RDNA3.5": r"gfx115\d",
    "RDNA4": r"gfx120\d|gfx12-generic",
    "RDNA4m": r"gfx117\d|gfx11-7-generic",
    "RDNA5": r"gfx131\d|gfx13-generic",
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


def gpus(context: Context, processors: Iterable[str]) -> Iterator[Hardware | Notice]:
    path = next((path for path in context.files if PurePosixPath(path).stem == "AMDGPUUsage"), "")
    text = (path and context.text(path)) or ""
    rows, cited = usage_guide.processor_rows(path, text), usage_guide.documents(path, text)
    for name in processors:
        own = [row for row in rows if name in row.names]
        architecture = _architecture(own[0].names[0] if own else name)
        labels = _labels(own[0], architecture) if own else []
        products, documents = _products(name, own), tuple(cited[label] for label in labels if label in cited)
        if architecture or products or documents:
            yield Hardware(
                unit=context.unit.name,
                name=name,
                architecture=architecture,
                products=products,
                documents=documents,
                nicknames=_NICKNAMES.get(name, ()),
            )
    found = {
        "products": any(row.products for row in rows),
        "ISA manuals": any(label in cited for row in rows for label in row.labels),
    }
    lacking = " or ".join(subject for subject, is_found in found.items() if not is_found)
    if lacking and context.provenance.llvm_version:
        why = f"webref finds none in {path}" if path else f"the tree has no {DOCS}/AMDGPUUsage.rst or .md"
        yield Notice(context.unit.name, f"Processors have no {lacking} from LLVM's docs: {why}.")


def _architecture(processor: str) -> str:
    return next((name for name, chips in _ARCHITECTURES.items() if re.fullmatch(chips, processor)), "")


def _products(processor: str, rows: list[usage_guide.Row]) -> tuple[Cited, ...]:
    """A code name has only those of its own row."""
    listed = [product for row in rows for product in row.products]
    known = {short_name(product.name).lower() for product in listed}
    further = (name for name in _AMD_PRODUCTS.get(processor, ()) if short_name(name).lower() not in known)
    return (*listed, *(Cited(name, url=_AMD_TABLE) for name in further))


def _labels(row: usage_guide.Row, architecture: str) -> list[str]:
    """LLVM lists a new chip under the last heading, whose manual is about another architecture."""
    labels = (label for label in row.labels if len(row.labels) == 1 or _covers(label, row.names[0]))
    return [label for label in labels if "".join(re.findall(r"[CR]DNA.*", label)) == architecture]


def _covers(label: str, processor: str) -> bool:
    """A label names one chip, as AMD-GCN-GFX908-CDNA1 does, or the two ends of a range."""
    ends = re.findall(r"gfx\w+", label.lower())
    return bool(ends) and ends[0] <= processor <= ends[-1]
