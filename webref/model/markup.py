"""The HTML and the web addresses that a snapshot stores. It may come from anyone, so reading checks both."""

from typing import Annotated

import nh3
from msgspec import Meta, Struct
from msgspec.structs import force_setattr

# Empty where there is none. A stored value with any other scheme cannot be decoded, and counts as damage.
WebAddress = Annotated[str, Meta(pattern=r"^(?i:https?://|\Z)")]

_SPANS = {"colspan", "rowspan"}
# What catalog/rst.py writes.
_CLEANER = nh3.Cleaner(
    tags={
        *("a", "blockquote", "code", "div", "em", "h3", "p", "pre", "strong", "sub", "sup"),
        *("dd", "dl", "dt", "li", "ol", "ul", "caption", "table", "tbody", "td", "th", "thead", "tr"),
    },
    attributes={"*": set(), "a": {"href"}, "td": _SPANS, "th": _SPANS},
    url_schemes={"http", "https"},
    url_relative="deny",
    link_rel="external",
)


def sanitise(owner: Struct, *attributes: str) -> None:
    """For a `__post_init__`, which also runs when the struct is read."""
    for attribute in attributes:
        if html := getattr(owner, attribute):
            clean = _CLEANER.clean(html)
            # nh3 writes quotes as they are. Where nothing else differs, the stored spelling stays.
            if clean != html.replace("&quot;", '"').replace("&#x27;", "'"):
                force_setattr(owner, attribute, clean)
