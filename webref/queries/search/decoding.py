"""Offers the decoder for a query that is an instruction's bytes, and the assembler for a line of assembly."""

import re
from collections import Counter
from contextlib import suppress

from msgspec import Struct

from webref.decode.vocabulary import Vocabulary
from webref.model.errors import BadInputError, ToolError
from webref.model.urls import Urls
from webref.pastes.reading import lists_bytes, looks_like_bytes
from webref.queries.arguments import Window
from webref.queries.encodings.decode import decode_page
from webref.queries.encodings.encode import encode_page
from webref.queries.encodings.layouts import Formats
from webref.queries.encodings.requests import DecodeRequest, EncodeRequest, is_decodable
from webref.queries.explain.leads import explaining_unit
from webref.search.filters import processors
from webref.search.pasted.subject import Subject
from webref.search.understand import Question
from webref.store.snapshot import Snapshot

_LINKING_WORDS = ("on", "for")
_PREVIEWED = 3
_LONGEST_IN_A_LINK = 20_000
# A word, then something that only operands have, unlike the further words of a search.
_WITH_OPERANDS = re.compile(
    r"(?:\{\w+\} ?)?[a-z][\w.]*\s.*?(?:[,(\[%$#]|\b[a-z]{0,3}\d+\b|\b0x|\b[re][a-ds][xpi]\b)", re.IGNORECASE
)


class DecoderOffer(Struct):
    unit: str
    cpu: str | None
    text: str  # the query without the processor's name and the filters
    url: str
    preview: list[str]  # the first instructions or their bytes, where a processor is named
    command: str = "decode"  # or encode, or explain


def explainer_offer(snapshot: Snapshot, urls: Urls, text: str) -> DecoderOffer | None:
    """For a compiler's whole assembly. The link holds it, if it is short and still has its line breaks."""
    if not (unit := explaining_unit(snapshot, text)):
        return None
    linked = text if "\n" in text and len(text) <= _LONGEST_IN_A_LINK else ""
    return DecoderOffer(unit, None, linked, urls.page("explain", unit, text=linked), [], "explain")


def decoder_offers(
    snapshot: Snapshot, urls: Urls, question: Question, subject: Subject | None
) -> list[DecoderOffer]:
    """Many targets have a `mov`, but the registers of a pasted line tell whose it is."""
    offers, votes = _offers(snapshot, urls, question), subject.votes if subject else Counter()
    most = max((votes[offer.unit] for offer in offers), default=0)
    return [offer for offer in offers if votes[offer.unit] == most]


def _offers(snapshot: Snapshot, urls: Urls, question: Question) -> list[DecoderOffer]:
    """A processor or a target can be given as a filter, or by its name before or after the text."""
    known = snapshot.cached(processors)
    units = [unit.name for unit in snapshot.manifest.units]
    whole, filters = question.unfiltered_text, question.filters
    names = {*known, *map(str.lower, units), *_LINKING_WORDS}
    is_only_digits = re.fullmatch(r"[0-9a-f\s]*", whole, re.IGNORECASE)  # `e500` is also a processor
    text, named = (whole, []) if is_only_digits else _without_names(whole, names)
    cpus = [pair for name in (*map(str.lower, filters["cpu"].wanted), *named) for pair in known.get(name, ())]
    wanted = filters["target"].wanted or [unit for unit in units if unit.lower() in named]
    choices: list[tuple[str, str | None]] = [*dict.fromkeys(cpus)] or [(unit, None) for unit in units]
    choices = [(unit, cpu) for unit, cpu in choices if unit in (wanted or units)]
    lines = [(unit, cpu) for unit, cpu in choices if _is_assembly(snapshot, unit, text)]
    if lines and not lists_bytes(text):
        return [_offer(snapshot, urls, text, *each, "encode") for each in lines]
    readable = (each for each in choices if is_decodable(snapshot, each[0])) if looks_like_bytes(text) else ()
    return [_offer(snapshot, urls, text, *each, "decode") for each in readable]


def _is_assembly(snapshot: Snapshot, unit: str, text: str) -> bool:
    if not _WITH_OPERANDS.match(text) or not snapshot.cached(Formats, unit).has_assembler:
        return False
    return snapshot.cached(Vocabulary, unit).opcode(text) is not None


def _offer(
    snapshot: Snapshot, urls: Urls, text: str, unit: str, cpu: str | None, command: str
) -> DecoderOffer:
    url = (urls.decode if command == "decode" else urls.encode)(unit, text, cpu)
    offer, window = DecoderOffer(unit, cpu, text, url, [], command), Window(0, _PREVIEWED)
    if not cpu:
        return offer
    with suppress(BadInputError, ToolError):  # the page itself explains it
        if command == "decode":
            page = decode_page(snapshot, unit, DecodeRequest(text, cpu), window)
            offer.preview = [each.assembly or each.text or "matches nothing" for each in page.instructions]
        else:
            page = encode_page(snapshot, unit, EncodeRequest(text, cpu), window)
            offer.preview = [each.bytes for each in page.instructions] or [e.message for e in page.errors[:1]]
        offer.preview += ["…"] * (page.total > _PREVIEWED)
    return offer


def _without_names(text: str, names: set[str]) -> tuple[str, list[str]]:
    """A last operand can spell a processor, as Sparc's `v9` does."""
    words, named = text.split(" "), []
    for end in (0, -1):
        while words and (word := words[end].lower().strip("?:,")) in names:
            if (
                end
                and len(words) > 1
                and words[-2].endswith(",")
                and not looks_like_bytes(" ".join(words[:-1]))
            ):
                break
            named.append(word)
            del words[end]
    return " ".join(words), named
