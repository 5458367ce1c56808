"""What webref can add to a compiler's message: what search knows of it, and what is missing here."""

import re
from collections.abc import Sequence

from msgspec import Struct

from webref.driver.diagnostics import Diagnostic
from webref.driver.job import Job
from webref.model.errors import BadInputError
from webref.model.urls import Urls
from webref.queries.arguments import Arguments
from webref.queries.instructions.target import target_of
from webref.queries.search.results import FoundEntry, search_page
from webref.queries.source.locations import FoundPlace
from webref.search.rules import NOTES
from webref.store.snapshot import Snapshot

_LONGEST_QUERY = 1500
_MOST_NAMED = 5
_NO_FILE = re.compile(r"'.*' file not found|Could not find inc")
_NO_NAME = re.compile(r"(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'")
_SDK_NAME = re.compile(r"__(?!builtin)|hip|roc|cooperative_groups|(?:unsafe|safe)?[aA]tomic|std$")


class Knowledge(Struct):
    url: str  # of the search
    entries: list[FoundEntry]
    notes: list[str]
    emitters: list[FoundPlace]


def knowledge_of(snapshot: Snapshot, unit: str, urls: Urls, job: Job, error: Diagnostic) -> Knowledge | None:
    """None where search would only find the message's words."""
    is_of_selection = error.message.startswith("LLVM ERROR")  # which goes on with the node's operands
    query = "\n".join([error.message, *error.details * is_of_selection])[:_LONGEST_QUERY]
    asked = {"q": [query], "on": [job.cpu], "mattr": [",".join(job.features)]}
    try:
        found = search_page(snapshot, urls, Arguments(asked), is_hurried=True)
    except BadInputError:
        return None
    read = found.understood
    entries = found.entries[:1] if read.subject else []
    notes = list(read.failure.summary) if read.failure else []
    if entries and read.processors is not None:
        target = target_of(snapshot, unit)
        having = target.set_of([name for name in read.processors if name in target.processors])
        notes.insert(0, f"Processors that have it: {having.summary}.")
    if entries:
        naming = NOTES["subject"].format(shape=read.shape, own=read.subject)
        notes += [note for note in read.notes if note != naming]
    if not (entries or notes or found.emitters):
        return None
    return Knowledge(urls.address((snapshot.name, "search"), asked), entries, notes, found.emitters[:1])


def what_is_missing(job: Job, message: str) -> str:
    if _NO_FILE.match(message):
        return (
            "Only clang's own headers can be read, with webref's hip_runtime.h, hip_fp16.h, hip_bf16.h and "
            "common parts of C's library. Paste what you need of this file, or give `webref compile` "
            "its folder with -I."
        )
    name = _NO_NAME.match(message)
    if name and job.language == "hip" and _SDK_NAME.match(name[1]):
        return (
            f"webref has only HIP's common names, and no ROCm. If {name[1]} is ROCm's, include "
            "hip/hip_fp16.h for halves, define it above your kernel, or use the builtin that it stands for."
        )
    return ""


def notes_on(job: Job, source: str, undefined: Sequence[str]) -> list[str]:
    """`source` is as the reader gave it, and `undefined` are the functions that stay calls."""
    notes = []
    if job.source != source:
        notes.append("The functions' attributes named another processor. It and its features were taken out.")
    if of_rocm := [name for name in undefined if name.startswith(("__ocml_", "__ockl_"))]:
        notes.append(
            f"ROCm's device library is not here, so {_listed(of_rocm)} stays a call. With the library it "
            "would be inlined, and the registers and occupancy would differ."
        )
    if job.language == "opencl" and (mangled := [name for name in undefined if name.startswith("_Z")]):
        cause = "libclc does not define them" if job.library else "`webref tools` installs libclc for a GPU"
        notes.append(f"Builtins stay calls: {_listed(mangled)}; {cause}.")
    return notes


def _listed(names: Sequence[str]) -> str:
    return ", ".join([*names[:_MOST_NAMED], *["…"] * (len(names) > _MOST_NAMED)])
