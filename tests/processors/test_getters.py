"""Predicates' C++ is read as what a processor must have."""

from types import SimpleNamespace

import pytest

from webref.catalog.processors.getters import Features, Getters

HEADER = """
  bool hasOld() const { return HasOld; }  // as LLVM 13 writes them
  bool hasTwo() const { return Level >= TWO; }
  bool canSwap() const {
    // return HasOld;
    return hasNew() || !isLong();
  }
  bool hasLoop() const { return hasLoop(); }
  bool isLinux() const { return Triple.isOSLinux(); }
"""


def feature(name, member, value="true"):
    fields = {"Name": name, "FieldName": member, "Value": value}
    return SimpleNamespace(name=f"Feature{name}", string=lambda field: fields.get(field, ""))


RECORDS = [
    feature("old", "HasOld"),
    feature("new", "HasNew"),
    feature("two", "Level", "TWO"),
    feature("long", "IsLong"),
    feature("fast", "HasFast"),
]


@pytest.mark.parametrize(
    ("cpp", "wanted"),
    [
        ("Subtarget->hasOld()", "old"),
        ("Subtarget->hasNew() && Subtarget->hasTwo()", "new and two"),
        ("!(!Subtarget->hasNew() && !Subtarget->hasOld())", "new or old"),
        ("Subtarget->hasTwo() && !Subtarget->hasNew()", "two"),
        ("!Subtarget->hasNew() || Subtarget->hasOld()", ""),
        ("Subtarget->canSwap()", "new or no long"),
        ("Subtarget->hasSwap()", "new or no long"),
        ("Subtarget->hasFast()", ""),
        ("shouldOptForSize(MF) && TM.getCodeModel() != CodeModel::Small", ""),
        ("Subtarget->hasOld() && Subtarget->isLinux()", "old and something unknown"),
        ("!Subtarget->isLinux()", "something unknown"),
        ("Subtarget->hasLoop()", "something unknown"),
        ("Subtarget->getWidth() > 2", "something unknown"),
        ("a ? b : c", "something unknown"),
    ],
)
def test_cpp_comes_to_features(cpp, wanted):
    getters = Getters(HEADER, Features(RECORDS, {"Featurefast"}, {"Featurelong"}), {"hasSwap": "canSwap"})
    assert str(getters.requirement(cpp)) == wanted
