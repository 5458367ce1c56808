"""From a request to a published snapshot."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from webref.indexer import manuals, reuse
from webref.indexer.build import Build
from webref.indexer.jobs import Progress, run_jobs
from webref.indexer.naming import default_name
from webref.indexer.passes import c_intrinsics, compiling, opencl
from webref.indexer.plan import plan_jobs
from webref.model.errors import WebrefError
from webref.sources.corpus import Corpus, plan_corpus
from webref.sources.locate import open_source
from webref.sources.request import Request
from webref.store.index import Index, check_name
from webref.store.publishing import changing
from webref.store.snapshot import Snapshot
from webref.tools.finding import cache_folder

# A change to any other file of webref's, code or data, puts a snapshot out of date.
NOT_INDEXING = frozenset(
    {
        "cli",
        "driver",
        "export",
        "listings",
        "queries",
        "sharing",
        "static",
        "templates",
        "tracing",
        "verify",
        "web",
    }
)


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    was_current: bool


def index_source(
    index: Index,
    request: Request,
    progress: Progress,
    name: str | None = None,
    *,
    force: bool = False,
    is_stopgap: bool = False,
) -> Outcome:
    """A stopgap is a quick run before a full one, so any full snapshot of its name will do in its place."""
    if name is not None:
        check_name(name)
    given = manuals.given(request, progress.say)
    corpus = plan_corpus(open_source(request, progress.say), request, progress.say)
    with changing(index, progress.say) as publisher:
        name = name or default_name(corpus, publisher)
        earlier = _published(index, name)
        if (
            earlier
            and request.quick
            and _is_full(earlier)
            and (is_stopgap or _covers(earlier, request, corpus))
        ):
            return Outcome(earlier, was_current=True)
        if earlier and not force and (wider := _keeping_earlier(request, corpus, earlier)):
            corpus = plan_corpus(open_source(wider, progress.say), wider, progress.say)
        publisher.check_claim(name, corpus.digests | corpus.wider.digests, force=force)
        compilers = opencl.with_libclc(corpus, compiling.compilers_for(corpus, progress.say), progress.say)
        headers = c_intrinsics.header_files(corpus, compilers)
        texts, missed = manuals.chosen(request, given, None if force else earlier, corpus, progress.say)
        corpus = replace(corpus, notices=(*corpus.notices, *missed))
        code = reuse.code_digest("**/*", but=NOT_INDEXING)
        tools = (*compiling.identities(compilers), *c_intrinsics.digests(headers), *opencl.digests(compilers))
        fingerprint = reuse.digest([corpus.fingerprint, code, manuals.digest(texts), *tools])
        if earlier and not force:
            is_whole = earlier.search_folder.is_dir() and compiling.is_finished(earlier)
            if earlier.manifest.fingerprint == fingerprint and is_whole:
                return Outcome(earlier, was_current=True)
            _check_nothing_is_lost(earlier, corpus, headers)
        build = Build(
            corpus, uuid.uuid4().hex[:16], publisher.work, cache_folder() / "units", compilers, headers
        )
        build.search_folder.mkdir(parents=True)
        manuals.hand_over(build.work, texts)
        run_jobs(plan_jobs(build, name, fingerprint), publisher.work, progress)
        publisher.publish(build.folder, force=force)
        reuse.prune(build.reusable)
    return Outcome(index.open(name), was_current=False)


def _published(index: Index, name: str) -> Snapshot | None:
    """A damaged snapshot counts as none, so that indexing again mends it."""
    with suppress(WebrefError):
        return index.open(name)
    return None


def _is_full(snapshot: Snapshot) -> bool:
    return not snapshot.manifest.quick and snapshot.search_folder.is_dir()


def _covers(earlier: Snapshot, request: Request, corpus: Corpus) -> bool:
    """Whether the snapshot was made from all of this input."""
    held = (earlier.files.get(path) for path in corpus.files)
    return (
        not manuals.are_named(request)
        and earlier.manifest.provenance.tblgen_digest == corpus.provenance.tblgen_digest
        and {unit.name for unit in corpus.units} <= {unit.name for unit in earlier.manifest.units}
        and {file.path: file.sha256 for file in held if file} == corpus.digests
    )


def _keeping_earlier(request: Request, corpus: Corpus, earlier: Snapshot) -> Request | None:
    """Indexing under a used name only adds, so that every link keeps working: the earlier targets and
    processors stay, and a full snapshot stays full. None where the request covers all that."""
    manifest = earlier.manifest
    planned = {unit.target for unit in corpus.units if unit.target}
    held = {unit.target for unit in manifest.units if unit.target}
    wider = replace(
        request, quick=request.quick and manifest.quick, all_files=request.all_files or manifest.all_files
    )
    if not set(manifest.cpus) <= set(corpus.cpus):
        wider = replace(wider, cpus=(*corpus.cpus, *manifest.cpus))
    if not request.td and not held <= planned:
        wider = replace(wider, targets=tuple(sorted(planned | held)))
    return None if wider == request else wider


def _check_nothing_is_lost(earlier: Snapshot, corpus: Corpus, headers: Iterable[str]) -> None:
    kept = {
        *headers,
        *corpus.files,
        *corpus.wider.digests,
        *(output.path for unit in corpus.units for output in unit.generated),
    }
    names = {unit.name for unit in corpus.units}
    lost = [f"the unit {unit.name}" for unit in earlier.manifest.units if unit.name not in names]
    lost += [file.path for file in earlier.files if file.path not in kept]
    if lost:
        raise WebrefError(
            f"snapshot {earlier.name} would lose {lost[0]}, and links to it would break; "
            "index that too, choose another --name, or pass --force"
        )
