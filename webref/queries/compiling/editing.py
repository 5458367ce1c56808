"""What the link "Edit" of a stored compilation passes to the compile page."""

import re
from collections.abc import Sequence

from webref.model.intrinsics.compiled import Compilation
from webref.model.urls import Parameter
from webref.queries.compiled.code import InstanceCode
from webref.queries.compiling.request import choices_of
from webref.store.snapshot import Snapshot

_MOST_PROCESSORS = 2
_LANGUAGES = {"-xc": "c", "-xc++": "cpp", "-xcl": "opencl", "-xhip": "hip", "-xcuda": "cuda"}
_TRIPLE = re.compile(r"(?:-mtriple|--target)=(\S+)")


def edit_parameters(
    snapshot: Snapshot, instance: InstanceCode, compiled: Sequence[Compilation]
) -> dict[str, Parameter]:
    """The newest processors that give different code, of those that share their source with the newest."""
    rows = [compiled[row.positions[-1]] for row in instance.rows]
    rows = [each for each in rows if each.error is None] or rows
    lead = next((each for each in reversed(rows) if not each.mode), rows[-1])
    choices, triple = choices_of(snapshot, lead.unit), _triple(lead)
    alike = [each for each in rows if _setting(each) == _setting(lead)][-_MOST_PROCESSORS:]
    features = dict.fromkeys(name for each in alike for name in each.features if choices.has_feature(name))
    return {
        "language": next((_LANGUAGES[word] for word in lead.arguments if word in _LANGUAGES), "ir"),
        "cpu": [each.cpu for each in alike],
        "mode": lead.mode if lead.mode in choices.modes else "",
        "features": ",".join(f"+{name}" for name in features),
        "triple": "" if triple == choices.usual_triple(lead.cpu, lead.source) else triple,
        "source": lead.source,
    }


def _triple(compilation: Compilation) -> str:
    return "".join(_TRIPLE.findall(" ".join(compilation.arguments))[:1])


def _setting(compilation: Compilation) -> tuple[str, str, str]:
    """A triple's first part can name the processor, but for its width."""
    architecture, _, system = _triple(compilation).partition("-")
    return compilation.source, compilation.mode, system or architecture
