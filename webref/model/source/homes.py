"""Which units a file belongs to."""

import posixpath
from collections.abc import Sequence

from webref.model.source.corpus import Unit


def units_of_file(units: Sequence[Unit], path: str) -> list[Unit]:
    """Those that generate or include it, those whose folder it is in first; else those of its folder."""
    makers = [unit for unit in units if any(output.path == path for output in unit.generated)]
    including = [unit for unit in units if path in unit.files]
    around = [unit for unit in including or units if path.startswith(_folder(unit))]
    around.sort(key=lambda unit: (path != unit.root, -len(_folder(unit))))
    return makers or list(dict.fromkeys(around + including))


def _folder(unit: Unit) -> str:
    return posixpath.join(posixpath.dirname(unit.root), "")
