"""Sums up a failure of the legalizer, from what it did with the same opcode as the snapshot was indexed."""

from collections.abc import Iterator

from webref.model.selection.legality import Legality, Legalizer, Trial
from webref.queries.selection.failures.message import Message
from webref.store.snapshot import Snapshot

_MOST_TYPES = 12


def legalizer_summary(snapshot: Snapshot, unit: str, message: Message, cpu: str | None) -> Iterator[str]:
    opcode, types = message.root.name, ", ".join(message.type_list)
    legalizer, legality = snapshot.facts.get(Legalizer, unit, ""), snapshot.facts.get(Legality, unit, opcode)
    if legalizer is None:
        yield f"webref cannot tell the cause, as this snapshot has no verdicts of {unit}'s legalizer."
        return
    if legality is None:
        yield f"webref cannot tell the cause: it has no verdicts on {message.intrinsic or opcode}."
        return
    asked = list(legalizer.arguments)
    columns = [cpu] if cpu in asked else asked
    where = cpu if cpu in asked else "every processor that webref asked"
    outcomes = [(trial, _outcomes(trial, asked, columns)) for trial in legality.trials]
    same = next((own for trial, own in outcomes if trial.types == message.type_list and not trial.memory), {})
    failing = [name for name, outcome in same.items() if outcome == "fails"]
    if not same:
        yield f"webref cannot tell the cause: it has no verdict on {opcode} for {types or 'those types'}."
    elif len(failing) == len(same):
        yield f"The legalizer cannot handle {opcode} for {types}, on {where}."
    elif failing:
        yield f"The legalizer cannot handle {opcode} for {types} on {', '.join(failing)}."
        yield f"It can on {', '.join(name for name in same if name not in failing)}."
    else:
        yield (
            f"webref cannot tell the cause: llc {legalizer.version} legalizes a plain {opcode} for {types}"
            f" on {where}. Yours may differ in its operands, its alignment, its features or its release."
        )
    passing = [trial for trial, own in outcomes if own and "fails" not in own.values()]
    if named := list(dict.fromkeys(", ".join(trial.types) for trial in passing))[:_MOST_TYPES]:
        yield f"On {where}, it handles these types, among others: {'; '.join(named)}."
    elif all(set(own.values()) <= {"fails"} for _, own in outcomes):
        yield "It handles none of the types that webref tried."


def _outcomes(trial: Trial, asked: list[str], wanted: list[str]) -> dict[str, str]:
    chosen = zip(asked, trial.chosen, strict=True)
    return {cpu: trial.verdicts[at].outcome for cpu, at in chosen if cpu in wanted and at is not None}
