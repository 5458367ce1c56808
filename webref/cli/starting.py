"""A quick start for the servers that an editor or an agent waits for."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def loading_for_good() -> Iterator[None]:
    """For imports. Looking for garbage among modules and a snapshot's tables takes a fifth of a start."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    yield
    gc.freeze()
