"""X86's answers to the catalog's questions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from webref.catalog.targets import triple_modes
from webref.catalog.targets.hooks import TargetHooks
from webref.catalog.targets.x86.operands import manual_word
from webref.catalog.targets.x86.unstated import Unstated
from webref.model.processors import Predicate
from webref.model.records.record import Record


class X86(TargetHooks):
    subtarget_header = "X86Subtarget.h"
    renamed_getters: ClassVar[Mapping[str, str]] = {"hasLAHFSAHF": "canUseLAHFSAHF"}

    def operand_words(self, name: str, types: Mapping[str, Record | None], pseudo: Record) -> tuple[str, str]:
        _, takes = super().operand_words(name, types, pseudo)
        return name, manual_word(takes) or takes

    def is_special_form(self, record: Record) -> bool:
        """With a mask, a broadcast, a rounding mode or a prefix."""
        return any(map(record.flag, ("hasEVEX_K", "hasEVEX_B", "hasLockPrefix", "hasNoTrackPrefix")))

    def modes(self, features: frozenset[str]) -> dict[str, frozenset[str]]:
        return triple_modes.modes(self.records, features)

    def unstated_predicates(
        self, record: Record, stated: Callable[[Record], Sequence[Predicate]]
    ) -> Iterable[Predicate]:
        return self._unstated.of(record, stated)

    @cached_property
    def _unstated(self) -> Unstated:
        return Unstated(self.records)
