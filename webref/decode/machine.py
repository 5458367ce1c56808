"""A unit's decoding table, ready for use. Get it with `snapshot.cached(Machine, unit)`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from heapq import nlargest

from webref.decode.dialects import dialect_of
from webref.decode.modes import Mode, switched_mode
from webref.decode.settings import Setting, switched
from webref.model.encodings.formats import DecodingTable, MachineCode, Row
from webref.model.errors import BadInputError, DamagedSnapshotError
from webref.model.processors import Condition, FeatureFact, SubtargetTable
from webref.store.snapshot import Snapshot

# Positions in `Machine.buckets`.
Hits = tuple[int, ...]
# Rows that are matched against the same word: their size, and whether the dialect recodes them.
Shape = tuple[int, bool]

_TELLING_BITS = 6


def release_of(snapshot: Snapshot) -> int:
    """LLVM's major version, or 0."""
    provenance = snapshot.manifest.provenance
    major = (provenance.llvm_version or provenance.tblgen_version).partition(".")[0]
    return int(major) if major.isdecimal() else 0


class Machine:
    def __init__(self, snapshot: Snapshot, unit: str) -> None:
        code, table = snapshot.facts.get(MachineCode, unit, ""), snapshot.facts.get(DecodingTable, unit, "")
        if code and not code.is_decodable:  # LLVM's tools may read it all the same
            table = DecodingTable.empty(unit)
        if code is None or table is None:
            raise DamagedSnapshotError(
                f"snapshot {snapshot.name} has no decoding table for {unit}; index it again"
            )
        subtargets = snapshot.facts.get(SubtargetTable, unit, "")
        self._snapshot, self.unit, self.code, self.table = snapshot, unit, code, table
        self.dialect = dialect_of(snapshot.unit(unit), code)(table)
        self.release = release_of(snapshot)
        self.processors = subtargets.processors if subtargets else {}
        predicates = subtargets.predicates if subtargets else {}
        self._conditions = {name: predicate.condition for name, predicate in predicates.items()}
        self.gates = list(map(self.conditions, table.gates))
        self.buckets: list[list[Row]] = []  # rows with the same fixed bits
        self.masks = self._group_by_mask(table.rows)
        self._alike, self._groups = cache(self._rank_alike), cache(self._group_processors)
        self.plain_setting = cache(self._setting)
        self._telling_bits, self._masks_with = cache(self._most_fixed_bits), cache(self._agreeing_masks)

    def conditions(self, predicates: Sequence[str]) -> list[Condition]:
        """What the assembler and the disassembler test of them."""
        return [found for name in predicates if (found := self._conditions.get(name))]

    @cached_property
    def rows(self) -> dict[str, Row]:
        return {row.name: row for row in self.table.rows}

    def hits(self, word: int, shape: Shape) -> Hits:
        """The buckets of this shape whose fixed bits match."""
        masks = self._masks_with(shape, word & self._telling_bits(shape))
        return tuple(at for mask, found in masks if (at := found.get(word & mask)) is not None)

    def shape(self, row: Row) -> Shape:
        return row.size, self.table.namespaces[row.namespace] in self.dialect.recoded_namespaces

    def ranked(self, hits: Hits, setting: Setting) -> list[Row]:
        """Best first, before any look at the fields."""
        keyed = []
        for rows in (rows for at in hits for rows in self._alike(at)):
            if (tier := self.tier(rows[0], setting)) is not None:
                precedence = self.dialect.precedence(rows[0], setting.knows_features)
                keyed.append(((rows[0].is_parser_only, tier, precedence), rows))
        return [row for _, rows in sorted(keyed, key=lambda pair: pair[0]) for row in rows]

    def tier(self, row: Row, setting: Setting) -> int | None:
        return setting.tier(row.gate, self.gates[row.gate]) if self._consults(setting.mode, row) else None

    def allowed(self, rows: Iterable[Row], setting: Setting) -> list[Row]:
        """Those that have a tier. Thousands of rows share each gate and namespace."""
        rows = list(rows)
        kinds = {(row.gate, row.namespace): row for row in rows}
        kept = {kind for kind, row in kinds.items() if self.tier(row, setting) is not None}
        return [row for row in rows if (row.gate, row.namespace) in kept]

    def setting(self, cpu: str, mode: Mode | None, switches: Sequence[tuple[bool, str]] = ()) -> Setting:
        """`cpu` is one of `processors`, or empty. With no mode, the first that fits is taken."""
        plain = self.plain_setting(cpu, switched_mode(self.dialect.modes, mode, switches))
        if not switches:
            return plain
        features, everything = self.switched(plain.features, switches), frozenset(self._implies)
        absent = everything - self.switched(everything, [s for s in switches if not s[0]]) - features
        return Setting(plain.mode, features, True, plain.is_processor, plain.chosen, absent=absent)

    def switched(self, features: frozenset[str], switches: Sequence[tuple[bool, str]]) -> frozenset[str]:
        return switched(features, switches, self._implies) if switches else features

    def telling_features(self, cpu: str) -> frozenset[str]:
        """Processors that agree in these read and write alike."""
        return self._features(cpu) & self._telling_features

    def has_feature(self, name: str) -> bool:
        return name in self._implies

    def modes_of(self, cpu: str) -> list[Mode]:
        fitting = [mode for mode in self.dialect.modes if not cpu or mode.fits(self._features(cpu))]
        return fitting or list(self.dialect.modes)

    def mode_with(self, row: Row, cpu: str) -> Mode | None:
        """A mode that does not rule the row out; None where the default does not."""
        fitting = self.modes_of(cpu)
        having = (
            mode for mode in (None, *fitting) if self.tier(row, self.plain_setting(cpu, mode)) is not None
        )
        return next(having, None)

    def processor_groups(self, mode: Mode | None) -> list[tuple[Setting, list[str]]]:
        """Processors that read every byte alike share a setting."""
        return self._groups(mode)

    def _group_processors(self, mode: Mode | None) -> list[tuple[Setting, list[str]]]:
        order = (mode or self.dialect.modes[0]).order
        groups: dict[object, tuple[Setting, list[str]]] = {}
        for cpu in self.processors:
            if mode is None or mode.fits(self._features(cpu)):
                setting = self.plain_setting(cpu, mode)
                if setting.mode.order == order:
                    key = setting.mode, setting.features & self._telling_features
                    groups.setdefault(key, (setting, []))[1].append(cpu)
        return list(groups.values())

    def _setting(self, cpu: str, mode: Mode | None) -> Setting:
        chosen = frozenset() if mode else self.dialect.chosen_features
        if not cpu:
            mode = mode or self.dialect.modes[0]
            return Setting(mode, mode.on, chosen=chosen)
        features, fitting = self._features(cpu), self.modes_of(cpu)
        if mode and mode not in fitting:
            raise BadInputError(
                f"{cpu} has no mode {mode.name}; choose {fitting[0].name} or another processor"
            )
        mode = mode or fitting[0]
        return Setting(mode, features - mode.off | mode.on, True, True, chosen)

    def _rank_alike(self, bucket: int) -> list[list[Row]]:
        """An image opcode has a hundred records that differ in nothing that ranks them."""
        groups = defaultdict(list)
        for row in self.buckets[bucket]:
            groups[row.gate, row.namespace, row.is_parser_only].append(row)
        return list(groups.values())

    def _consults(self, mode: Mode, row: Row) -> bool:
        return not (mode.skips and re.match(mode.skips, self.table.namespaces[row.namespace]))

    def _features(self, cpu: str) -> frozenset[str]:
        return next(iter(self.processors[cpu].modes.values()))

    @cached_property
    def _telling_features(self) -> frozenset[str]:
        conditions = filter(None, self._conditions.values())
        return self.dialect.tested_features | {name for c in conditions for name, _ in c.mentions()}

    @cached_property
    def _implies(self) -> dict[str, frozenset[str]]:
        features = self._snapshot.facts.all(FeatureFact, self.unit)
        return {fact.name: frozenset(fact.implies + fact.implies_indirectly) for fact in features}

    def _most_fixed_bits(self, shape: Shape) -> int:
        """The few that most masks have. Their value rules most masks out."""
        bits = (1 << at for at in range(8 * shape[0]))
        return sum(
            nlargest(_TELLING_BITS, bits, key=lambda bit: sum(bool(m & bit) for m, _ in self.masks[shape]))
        )

    def _agreeing_masks(self, shape: Shape, value: int) -> list[tuple[int, dict[int, int]]]:
        telling = self._telling_bits(shape)
        return [
            (mask, found)
            for mask, found in self.masks[shape]
            if any(bits & telling == value & mask for bits in found)
        ]

    def _group_by_mask(self, rows: Sequence[Row]) -> dict[Shape, list[tuple[int, dict[int, int]]]]:
        """For each shape, each mask with the bucket for each value under it. A target has a few hundred."""
        buckets = defaultdict(list)
        for row in rows:
            buckets[self.shape(row), row.mask, row.bits].append(row)
        masks: dict[Shape, dict[int, dict[int, int]]] = defaultdict(lambda: defaultdict(dict))
        for (shape, mask, bits), bucket in buckets.items():
            masks[shape][int(mask, 16)][int(bits, 16)] = len(self.buckets)
            self.buckets.append(bucket)
        return {shape: list(masks[shape].items()) for shape in sorted(masks)}
