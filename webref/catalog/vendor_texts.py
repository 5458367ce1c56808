"""Joins the vendors' manuals to opcodes and OpenCL builtins, by name and by the manuals' aliases."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from webref.catalog.context import Context
from webref.catalog.instructions.spellings import Spellings
from webref.catalog.processors.hardware import hardware
from webref.model.descriptions.passages import ManualUse, Topic, VendorManual, VendorText, VendorTexts
from webref.model.facts import Entry, Fact, Finding
from webref.model.source.corpus import OPENCL

_DESCRIBED_KINDS = ("opcode", "opencl")


def derive(context: Context) -> Iterator[Fact]:
    unit, joined = context.unit.name, context.shared(_Joined)
    yield from (VendorTexts(unit=unit, name=name, texts=tuple(texts)) for name, texts in joined.texts.items())
    yield from joined.uses
    yield from context.manuals


def with_vendor_text(context: Context, found: Finding) -> Finding:
    """So that search and lists have it, for an entry that the tree does not describe."""
    if not isinstance(found, Entry) or found.kind not in _DESCRIBED_KINDS or found.description:
        return found
    texts = context.shared(_Joined).texts.get(found.name)
    return replace(found, description=texts[-1].text) if texts else found


class _Joined:
    def __init__(self, context: Context) -> None:
        self.texts: dict[str, list[VendorText]] = {}
        self.uses: list[ManualUse] = []
        for manual in context.manuals:
            self._join(manual, _subjects(context, manual))

    def _join(self, manual: VendorManual, subjects: Mapping[str, tuple[str, ...]]) -> None:
        """A topic of the very name outranks one that has it as an alias."""
        named: dict[str, list[Topic]] = defaultdict(list)
        aliased: dict[str, list[Topic]] = defaultdict(list)
        unjoined = []
        for topic in manual.topics:
            for by_name, names in ((named, topic.names), (aliased, topic.aliases)):
                for name in filter(subjects.__contains__, names):
                    by_name[name].append(topic)
            if subjects.keys().isdisjoint((*topic.names, *topic.aliases)):
                unjoined.append(topic.names[0])
        for name, topics in (aliased | named).items():
            text = "\n\n".join(dict.fromkeys(topic.text for topic in topics if topic.text))
            called = "" if name in named else topics[0].names[0]
            self.texts.setdefault(name, []).append(VendorText(manual.edition, text, subjects[name], called))
        self.uses.append(
            ManualUse(
                unit=manual.unit,
                name=manual.name,
                edition=manual.edition,
                licence_text=manual.licence_text,
                described=len(aliased | named),
                unjoined=tuple(dict.fromkeys(unjoined)),
            )
        )


def _subjects(context: Context, manual: VendorManual) -> dict[str, tuple[str, ...]]:
    """The names that a manual can be about, each with the processors that it then speaks for."""
    if context.unit.name == OPENCL:
        return {record.string("Name"): () for record in context.records.of_class("Builtin")}
    accepted = context.shared(Spellings).processors
    if not manual.architecture:
        return dict.fromkeys(accepted, ())
    chips = {
        name for name, each in context.shared(hardware).items() if each.architecture == manual.architecture
    }
    held = {name: tuple(filter(chips.__contains__, processors)) for name, processors in accepted.items()}
    return {name: processors for name, processors in held.items() if processors}
