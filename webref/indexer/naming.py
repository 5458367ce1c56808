"""A snapshot's default name, which is the same for a quick run and a full one."""

import hashlib

from webref.indexer import reuse
from webref.model.places import GENERATED_FOLDER
from webref.sources.corpus import Corpus
from webref.sources.locate import NAME_DIGITS
from webref.store.publishing import Publisher


def default_name(corpus: Corpus, publisher: Publisher) -> str:
    """A hash of the content covers only a quick snapshot's files. Where it already stands for other tests or
    common code, the name also takes in those that differ."""
    name = corpus.name
    while not (corpus.provenance.is_release or corpus.provenance.commit):
        held = publisher.held_files(name).items()
        others = ((path, digest) for path, digest in held if not path.startswith(GENERATED_FOLDER))
        changed = sorted((path, now) for path, digest in others if (now := _digest(corpus, path)) != digest)
        if not changed:
            break
        name = reuse.digest([name, *changed])[:NAME_DIGITS]
    return name


def _digest(corpus: Corpus, path: str) -> str:
    if known := corpus.digests.get(path) or corpus.wider.digests.get(path):
        return known
    data = corpus.tree.read(path)
    return "" if data is None else hashlib.sha256(data).hexdigest()
