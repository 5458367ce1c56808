"""The cache holds records as plain data."""

import os
import pickle
from dataclasses import astuple
from functools import partial

import pytest
import zstandard

from webref.sources.request import Request
from webref.sources.tblgen import dump_records
from webref.sources.td_units import td_units
from webref.sources.tools import Tblgen
from webref.sources.tree import FolderTree
from webref.tablegen.digests import add_digests
from webref.tablegen.evaluate import evaluate
from webref.tablegen.labels import add_labels
from webref.tablegen.packing import pack_records, unpack_records


def contents(records):
    each = [astuple(record) for record in (*records, *records.classes.values())]
    return each, list(records.records), records.template_args, records.notices, records.chains_complete


@pytest.mark.parametrize("root", ["origins/Chains.td", "origins/Fields.td", "mini/Mini.td"])
def test_records_come_back_whole_and_share_their_table(tool, fixtures, root):
    file = fixtures / root
    tree = FolderTree(file.parent)
    (unit,) = td_units(tree, Request(str(file.parent), td=(file.name,)))
    records = evaluate(unit, tree, partial(dump_records, Tblgen(tool("llvm-tblgen"), "")))
    add_digests(records)
    add_labels(records)
    again = unpack_records(pack_records(records))
    assert contents(again) == contents(records)
    assert all(record.table is again.table for record in again)


class MakesFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.makedirs, (self.path, 0o777, True)


def test_a_pickle_in_the_cache_is_not_run(webref, tool, fixtures, tmp_path):
    options = "--td", "Mini.td", "--tblgen", tool("llvm-tblgen"), "--index", tmp_path / "index", "--force"
    index = partial(webref, "index", fixtures / "mini", *options, env=os.environ | {"WEBREF_CACHE": tmp_path})
    assert index().returncode == 0
    products = list((tmp_path / "units").iterdir())
    for product in products:
        product.write_bytes(zstandard.compress(pickle.dumps(MakesFolder(tmp_path / "ran"))))
    assert "holds no records" in index().stderr
    assert products
    assert not (tmp_path / "ran").exists()
