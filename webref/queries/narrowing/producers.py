"""What compiles to an opcode on one processor."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from webref.model.intrinsics.compiled import Compiled, subject
from webref.queries.compiled.links import AS_PART, BY_COMPILING
from webref.queries.intrinsics.selection import Linked, SelectedBy
from webref.store.snapshot import Snapshot


def compiling_on(snapshot: Snapshot, selected: SelectedBy, mnemonic: str, cpu: str) -> SelectedBy:
    def narrowed(kind: str, links: Sequence[Linked]) -> Iterator[Linked]:
        keys = [subject(kind, link.name) for link in links]
        facts = snapshot.facts.many(Compiled, selected.unit, keys)
        for link, key in zip(links, keys, strict=True):
            is_compiled = link.how in (BY_COMPILING, AS_PART) and key in facts
            if kept := _link_on(link, facts[key], mnemonic, cpu) if is_compiled else link:
                yield kept

    return replace(
        selected,
        intrinsics=list(narrowed("intrinsic", selected.intrinsics)),
        builtins=list(narrowed("builtin", selected.builtins)),
        ir=list(narrowed("ir", selected.ir)),
        as_part={kind: list(narrowed(kind, links)) for kind, links in selected.as_part.items()},
    )


def _link_on(link: Linked, fact: Compiled, mnemonic: str, cpu: str) -> Linked | None:
    """None where its code for that processor lacks the opcode. Where it has no code for that processor,
    the instance names the one that it is from."""
    working = [each for each in fact.compilations if not each.error]
    own = [each for each in working if each.cpu == cpu and not each.features]
    showing = [each for each in own or working if mnemonic in each.operations]
    if not showing:
        return None
    best = min(showing, key=lambda each: len(each.operations) > 1)
    how = AS_PART if best.operations[1:] else BY_COMPILING
    return replace(link, how=how, instance=best.instance if own else best.instance_on_processor)
