"""A failure of instruction selection, pasted into the search box."""

from webref.model.selection.patterns import PatternTables
from webref.queries.arguments import Arguments
from webref.queries.search.lines import query_text
from webref.queries.search.understanding import Understanding
from webref.queries.selection.failures.explanation import explain_failure
from webref.queries.selection.failures.message import read_message
from webref.store.snapshot import Snapshot

_NO_PATTERNS = "This snapshot has no patterns to explain that with. Index its source again, without --quick."


def add_failure(found: Understanding, snapshot: Snapshot, arguments: Arguments) -> None:
    """From all that was pasted, as the command line comes after the part that is searched for."""
    text = f"{query_text(arguments)} -mattr={arguments.text('mattr')}"
    found.failure = explain_failure(snapshot, text, arguments.text("on"))
    if not found.failure and read_message(text) and not snapshot.facts.has_any(PatternTables):
        found.notes.append(_NO_PATTERNS)


def machine_parameters(snapshot: Snapshot, text: str) -> dict[str, str | None]:
    """What a link must carry beside the diagnosis, to keep the processor and the features of a paste."""
    failure = explain_failure(snapshot, text)
    return {"on": failure.cpu, "mattr": ",".join(failure.features) or None} if failure else {}
