"""Offers the decoder for a query that is an instruction's bytes."""

from msgspec import Struct

from webref.model.errors import BadInputError
from webref.model.pasted_bytes import looks_like_bytes
from webref.model.urls import Urls
from webref.queries.arguments import Window
from webref.queries.encodings.decode import DecodeRequest, decode_page, is_decodable
from webref.search.filters import Filters, processors
from webref.search.syntax import FILTER_FIELDS, Query, without_fields
from webref.store.snapshot import Snapshot

_LINKING_WORDS = ("on", "for")
_PREVIEWED = 3


class DecoderOffer(Struct):
    unit: str
    cpu: str | None
    text: str  # the query without the processor's name and the filters
    url: str
    preview: list[str]  # the first instructions, where a processor is named


def decoder_offers(snapshot: Snapshot, urls: Urls, query: Query, filters: Filters) -> list[DecoderOffer]:
    """A processor or a target can be given as a filter, or by its name before or after the bytes."""
    known = snapshot.cached(processors)
    units = [unit.name for unit in snapshot.manifest.units]
    text = without_fields(query.text, *FILTER_FIELDS)
    names = {*known, *map(str.lower, units), *_LINKING_WORDS}
    text, named = _without_names(text, names) if not looks_like_bytes(text) else (text, [])
    if not looks_like_bytes(text):
        return []
    cpus = [pair for name in (*map(str.lower, filters.cpus[0]), *named) for pair in known.get(name, ())]
    wanted = [unit.name for unit in filters.targets[0]] or [unit for unit in units if unit.lower() in named]
    decodable = [unit for unit in wanted or units if is_decodable(snapshot, unit)]
    choices: list[tuple[str, str | None]] = [*dict.fromkeys(cpus)] or [(unit, None) for unit in decodable]
    return [
        DecoderOffer(
            unit,
            cpu,
            text,
            urls.decode(unit, text, cpu),
            _preview(snapshot, unit, DecodeRequest(text, cpu)) if cpu else [],
        )
        for unit, cpu in choices
        if unit in decodable
    ]


def _preview(snapshot: Snapshot, unit: str, request: DecodeRequest) -> list[str]:
    try:
        page = decode_page(snapshot, unit, request, Window(0, _PREVIEWED))
    except BadInputError:  # the decoder's own page explains it
        return []
    texts = [decoded.text or "matches nothing" for decoded in page.instructions]
    return [*texts, "…"] if page.total > _PREVIEWED else texts


def _without_names(text: str, names: set[str]) -> tuple[str, list[str]]:
    words, named = text.split(" "), []
    for end in (0, -1):
        while words and (word := words[end].lower().strip("?:,")) in names:
            named.append(word)
            del words[end]
    return " ".join(words), named
