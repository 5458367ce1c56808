"""The dump reader, against what `--dump-json` says of the same file."""

import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.model.records.values import BitRef, Bits, Dag, Ref
from webref.tablegen.dump import DumpError, read_dump

PATHS = {"Tricky.td": "real/Tricky.td"}


def output(tblgen, fixtures, flag):
    done = subprocess.run(
        [tblgen, flag, "Tricky.td"], cwd=fixtures / "origins", capture_output=True, check=True
    )
    return done.stdout


def read(data):
    return read_dump(data.splitlines(keepends=True), PATHS)


def from_json(value, is_bits=False):
    if isinstance(value, list):
        items = tuple(map(from_json, value))
        return Bits(items) if is_bits else items
    if not isinstance(value, dict):
        return value
    if value["kind"] == "dag":
        args, names = zip(*value["args"], strict=True)
        return Dag(from_json(value["operator"]), tuple(map(from_json, args)), names)
    return Ref(value["def"]) if value["kind"] == "def" else BitRef(value["var"], value["index"])


@pytest.fixture(scope="module")
def dump(tool, fixtures):
    return output(tool("llvm-tblgen"), fixtures, "--print-detailed-records")


@pytest.mark.parametrize("major", [13, 16, 19, 22])
def test_agrees_with_dump_json(tool, fixtures, major):
    tblgen = tool("llvm-tblgen", major)
    records = read(output(tblgen, fixtures, "--print-detailed-records"))
    expected = json.loads(output(tblgen, fixtures, "--dump-json"))
    assert set(records.records) == {name for name in expected if not name.startswith("!")}
    for record in records:
        theirs = expected[record.name]
        assert list(record.classes) == theirs["!superclasses"]
        assert set(record.layout) == {name for name in theirs if not name.startswith("!")}
        for field in record.fields():
            assert record.value(field.name) == from_json(theirs[field.name], field.type.startswith("bits<"))
    assert str(records["Code"].field("Body").place) == "real/Tricky.td:10"
    assert [(arg.name, arg.value) for arg in records.template_args["Box"]] == [("text", '"a\nb"')]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (b"Records (13)", b"Records (12)", "more than the 12 records"),
        (b"Records (13)", b"Records (14)", "ends in the middle"),
        (b" Classes (", b" Kinds (", "no Classes section"),
        (b"  Superclasses:", b"  Parents:", "expected superclasses"),
        (b"int Unset = ?", b"Unset", "expected a field"),
    ],
)
def test_refuses_what_it_does_not_understand(dump, old, new, problem):
    assert old in dump
    with pytest.raises(DumpError, match=problem):
        read(dump.replace(old, new))


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_dump_is_read_or_refused(dump, data):
    position = st.integers(0, len(dump))
    pieces = st.binary(max_size=8) | st.sampled_from([b"\n", b"  |Tricky.td:1|\n", b"9" * 5000])
    for at, length, piece in data.draw(st.lists(st.tuples(position, st.integers(0, 60), pieces), max_size=3)):
        dump = dump[:at] + piece + dump[at + length :]
    try:
        records = read(dump)
    except DumpError as error:
        assert "\n" not in str(error)
    else:
        assert all(field.path == "real/Tricky.td" for record in records for field in record.fields())
