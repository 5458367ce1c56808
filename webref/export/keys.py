"""A page's key: its path below /S/, and the parameters that make it another page. site.js makes the same."""

from collections.abc import Mapping

from webref.model.kinds import UNITLESS_KINDS

# For each family of pages, the parameters that choose among those with one path.
_CHOOSERS = {
    "patterns": ("of",),
    "symbol": ("id",),
    "made": ("line",),
    "encoding": ("cpu",),
    "matrix": ("cpu", "mode", "format"),
}
# It sorts before all else, so that the pages with one path are neighbours.
_SEPARATOR = "\0"


def page_key(path: str, parameters: Mapping[str, object] | None = None) -> str:
    if not parameters or is_filled_by_script(path):
        return path + _SEPARATOR * 2
    chosen = " ".join([_first(parameters.get(name)) for name in _CHOOSERS.get(family_of(path), ())]).strip()
    return _SEPARATOR.join((path, chosen, _first(parameters.get("start"))))


def path_of(key: str) -> str:
    return key.rsplit(_SEPARATOR, 2)[0]


def parameters_of(key: str) -> dict[str, str]:
    path, chosen, start = key.rsplit(_SEPARATOR, 2)
    given = dict(zip(_CHOOSERS.get(family_of(path), ()), chosen.split(" "), strict=False), start=start)
    return {name: value for name, value in given.items() if value}


def family_of(path: str) -> str:
    """`record`, `xref` and so on."""
    return path.partition("/")[0]


def is_filled_by_script(path: str) -> bool:
    """A list or a table is one page, which filters and pages its rows itself."""
    family, _, rest = path.partition("/")
    is_list = path.endswith("/") and rest.count("/") <= (family not in UNITLESS_KINDS)
    return family == "table" or (is_list and family not in ("xref", "symbol"))


def sort_text(key: str) -> str:
    """Symbols go by their ids, which follow the files, so that neighbours in a shard quote the same lines."""
    path, chosen, _ = key.rsplit(_SEPARATOR, 2)
    return f"symbol{_SEPARATOR}{chosen:0>9}{key}" if chosen and family_of(path) == "symbol" else key


def in_script_order(key: str) -> bytes:
    """JavaScript compares strings by their UTF-16 units."""
    return sort_text(key).encode("utf-16-be")


def _first(value: object) -> str:
    return str((value[0] if isinstance(value, list) else value) or "")
