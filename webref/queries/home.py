"""What an index holds, and what one snapshot holds."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct

from webref.model.errors import WebrefError
from webref.model.facts import Notice
from webref.model.intrinsics.intrinsic import GENERIC
from webref.model.source.corpus import INTRINSICS
from webref.queries.encodings.requests import is_decodable
from webref.queries.menu import BY_TARGET
from webref.search.index.folder import looks_whole
from webref.store.database import damaged_search, forbidden
from webref.store.index import LATEST, Index, SnapshotSummary, summarise
from webref.store.order import newest_first
from webref.store.snapshot import Snapshot

# Each is offered only where the snapshot has the entry that makes it find something. Its kind may lead.
_EXAMPLES = (
    ("image sample 2d", "parts of a name, in any order", "llvm.amdgcn.image.sample.2d"),
    ("v_fmac_f32", "an opcode, with all its variants", "v_fmac_f32"),
    ("V_FMAC_F32_e64_gfx11", "a record that no source file spells", "V_FMAC_F32_e64_gfx11"),
    ("__builtin_amdgcn_ds_bpermute", "a Clang builtin", "__builtin_amdgcn_ds_bpermute"),
    ("vload_half4", "an OpenCL builtin's overloads", "vload_half4"),
    ("funnel shift", "an intrinsic, by what it does", "llvm.fshl"),
    ("v[4:5]", "a register, as assembly or MIR spells it", "register VGPR4"),
    ("-amdgpu-function-calls", "an option of llc", "option amdgpu-function-calls"),
    ("D3CD000A 0C1A0902", "bytes to decode", "gfx942"),
    ("dot2 cpu:gfx942", "only what one processor has", "gfx942"),
    ("refs:vdata path:MIMG", "every line with an identifier", "image_sample"),
    (
        "defs:int_amdgcn_image_sample_d_cl_o_2d",
        "the line that makes a name",
        "int_amdgcn_image_sample_d_cl_o_2d",
    ),
)


# Text as tools print it, with the same condition.
_PASTES = (
    ("LLVM ERROR: Cannot select: intrinsic %llvm.amdgcn.ds.bpermute", "an error", "llvm.amdgcn.ds.bpermute"),
    ("Running pass 'Greedy Register Allocator' on function '@f'", "a crash", "pass greedy"),
    ("$vgpr0 = V_MOV_B32_e32 0, implicit $exec", "a line of MIR", "V_MOV_B32_e32"),
    ("%r = call i32 @llvm.ctpop.i32(i32 %x)", "a line of IR", "llvm.ctpop"),
)


class Example(Struct):
    query: str
    finds: str


class IndexPage(Struct):
    snapshots: list[SnapshotSummary]  # `latest` first
    problems: dict[str, str]

    def predecessors(self) -> dict[str, str]:
        return {newer.name: older.name for newer, older in pairwise(newest_first(self.snapshots))}


class FrontPage(IndexPage):
    examples: list[Example] = []  # for `latest`


class UnitSummary(Struct):
    name: str
    root: str
    counts: dict[str, int]
    is_decodable: bool

    def target_facet(self, kind: str) -> str:
        """What picks this unit's part of a list that all units share; empty for any other list."""
        if kind not in BY_TARGET or kind == "intrinsic":
            return ""
        return GENERIC if self.name == INTRINSICS else self.name


class HomePage(Struct):
    name: str
    snapshot: SnapshotSummary
    units: list[UnitSummary]
    notices: tuple[Notice, ...]
    examples: list[Example]
    pastes: list[Example]


def index_page(index: Index) -> IndexPage:
    listed, problems = index.listing()
    for summary, folder, files, _ in listed:
        try:
            if not looks_whole(folder, files):
                problems[summary.name] = str(damaged_search(summary.name))
        except PermissionError:
            problems[summary.name] = str(forbidden(f"the search index of snapshot {summary.name}"))
        except FileNotFoundError:  # it was removed just now
            continue
    return IndexPage([found.summary for found in listed], problems)


def front_page(index: Index) -> FrontPage:
    listed = index_page(index)
    page = FrontPage(listed.snapshots, listed.problems)
    with suppress(WebrefError):  # there is no snapshot, or it is damaged
        page.examples = _examples(index.open(LATEST))
    return page


def home_page(snapshot: Snapshot) -> HomePage:
    manifest = snapshot.manifest
    units = [
        UnitSummary(
            unit.name, unit.root, manifest.counts.get(unit.name, {}), is_decodable(snapshot, unit.name)
        )
        for unit in manifest.units
    ]
    pastes = _offered(snapshot, _PASTES)
    return HomePage(snapshot.name, summarise(snapshot), units, manifest.notices, _examples(snapshot), pastes)


def _offered(snapshot: Snapshot, rows: Iterable[tuple[str, str, str]]) -> list[Example]:
    def has(needed: str) -> bool:
        kind, _, name = needed.rpartition(" ")
        return any(kind in ("", entry.kind) for entry in snapshot.entries.named(name))

    return [Example(query, finds) for query, finds, needed in rows if has(needed)]


def _examples(snapshot: Snapshot) -> list[Example]:
    examples = _offered(snapshot, _EXAMPLES)
    for kind, prefix, finds in (
        ("record", "", "a record"),
        ("class", "refs:", "every line with an identifier"),
    ):
        names = snapshot.entries.names(kind, snapshot.manifest.units[-1].name) if len(examples) < 2 else []
        examples += [Example(prefix + name, finds) for name in names[:1]]
    return examples
