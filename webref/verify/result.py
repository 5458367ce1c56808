"""The outcome of one check."""

from enum import StrEnum

from msgspec import Struct

_MAX_EXAMPLES = 10


class Verdict(StrEnum):
    OK = "ok"
    MISMATCH = "mismatch"
    NOT_RUN = "not run"  # it had no tool or no input, or compared nothing
    DOES_NOT_APPLY = "does not apply"


class Result(Struct):
    """`required` is the share that must agree. It is below 1 only where LLVM decides some cases in C++."""

    check: str
    unit: str
    tool: str
    required: float = 1.0
    checked: int = 0
    agreed: int = 0
    mismatches: list[str] = []  # the first few
    not_run: str = ""  # the reason
    applies: bool = True  # False where no tool and no input could ever make it run; `not_run` says why
    known: dict[str, int] = {}  # mismatches that are left out of the counts, by their reason

    def expect(self, agrees: bool, mismatch: str) -> None:
        self.checked += 1
        self.agreed += agrees
        if not agrees and len(self.mismatches) < _MAX_EXAMPLES:
            self.mismatches.append(mismatch)

    def compare(self, subject: str, ours: object, theirs: object, excuse: str = "") -> None:
        """`excuse` is the reason why these two are known to differ, if they are."""
        agrees = ours == theirs
        if excuse and not agrees:
            self.excuse(excuse)
            return
        self.expect(
            agrees, "" if agrees else f"{subject}: webref has {ours!r:.200}, {self.tool} {theirs!r:.200}"
        )

    def excuse(self, reason: str) -> None:
        self.known[reason] = self.known.get(reason, 0) + 1

    @property
    def has_failed(self) -> bool:
        return self.agreed < self.required * self.checked

    @property
    def verdict(self) -> Verdict:
        if self.has_failed:
            return Verdict.MISMATCH
        if not self.applies:
            return Verdict.DOES_NOT_APPLY
        return Verdict.NOT_RUN if self.not_run or not self.checked else Verdict.OK
