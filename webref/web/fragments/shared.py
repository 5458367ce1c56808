"""Parts of a page that thousands of an instruction's siblings have in common."""

import sys
from collections.abc import Callable

from markupsafe import Markup
from msgspec import msgpack

from webref.store.cache import CACHE
from webref.store.snapshot import Snapshot


def shared_part(snapshot: Snapshot, draw: Callable[..., Markup], *values: object) -> Markup:
    """`draw(*values)`, from the cache. It must not read the page: a macro of templates/parts/ does not."""
    packed = msgpack.encode(values)
    return CACHE.get(
        snapshot.database,
        (draw, packed),
        lambda: draw(*values),
        lambda html: sys.getsizeof(html) + len(packed),
    )
