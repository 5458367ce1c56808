"""Runs a tool on what a reader gave, confined by the kernel where it can be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from webref.decode.llvm.tools import Tools
from webref.driver.programs import UnconfinedError, own_files, why_unconfined
from webref.tools.runner import Run


@dataclass(frozen=True)
class ConfinedTools:
    plain: Tools
    must_confine: bool

    def run(self, name: str, arguments: Sequence[str], data: str | bytes) -> Run:
        """Only for a tool that `plain` has found. Once it has read `data`, it can open no file."""
        tool = self.plain.find(name)
        assert tool
        if (why := why_unconfined(tool.path)) and self.must_confine:
            raise UnconfinedError(
                f"this server runs {name} on your code only where it can confine it, and {why}. "
                "`webref explain` works without that"
            )
        return self.plain.run(
            name, arguments, data, None if why else replace(own_files(tool.path), is_sealed=True)
        )
