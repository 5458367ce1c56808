import functools

import pytest

from webref.compiler.llc import Llc
from webref.compiler.workshop import Workshop
from webref.indexer.build import Build
from webref.indexer.passes.tblgen import evaluate_unit
from webref.sources.corpus import plan_corpus
from webref.sources.locate import open_source
from webref.sources.request import Request
from webref.sources.tools import Compiler
from webref.store.results import ResultCache
from webref.tools.finding import cache_folder, tool_version


class Named:
    """In place of a share of the work: the subjects with these names."""

    number, count = 0, 1

    def __init__(self, names):
        self.names = names

    def of(self, items):
        return [item for item in items if getattr(item, "name", item) in self.names]


@pytest.fixture
def cache(tmp_path):
    return ResultCache(tmp_path / "results.sqlite")


@pytest.fixture
def llc(tool, cache):
    return Llc(Compiler(tool("llc"), tool_version(tool("llc"))), cache)


@pytest.fixture(scope="session")
def named():
    return Named


@pytest.fixture(scope="session")
def clang(tool):
    return Compiler(tool("clang"), tool_version(tool("clang")))


@pytest.fixture(scope="session")
def llvm_build(tmp_path_factory):
    request = Request("22.1.8", quick=True)
    corpus = plan_corpus(open_source(request, print), request, print)
    return Build(corpus, "test", tmp_path_factory.mktemp("work"), cache_folder() / "units")


@pytest.fixture(scope="session")
def intrinsic_records(llvm_build):
    unit = next(unit for unit in llvm_build.corpus.units if unit.name == "Intrinsics")
    evaluate_unit(llvm_build, unit)
    return functools.cache(lambda: llvm_build.records(unit))


@pytest.fixture
def workshop_of(llc, cache, llvm_build, intrinsic_records):
    """workshop_of(snapshot, "X86", names) compiles those subjects on the facts of a finished snapshot."""

    def make(snapshot, unit, names=(), **options):
        return Workshop(
            **{"tree": llvm_build.corpus.tree, "clang": None, **options},
            unit=snapshot.unit(unit),
            catalog=snapshot.database,
            intrinsics=snapshot.database,
            intrinsic_records=intrinsic_records,
            llc=llc,
            cache=cache,
            share=Named(names),
        )

    return make
