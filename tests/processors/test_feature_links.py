"""Some of AVR's and PowerPC's features have no name for -mattr."""

import re
import shutil

UNNAMED = """
def Marker : SubtargetFeature<"", "">;
def FeatureWide : SubtargetFeature<"wide", "Is wide", [Marker]>;
def : Processor<"marked", [FeatureWide]>;
"""


def test_a_feature_without_a_name_leads_to_its_record(build, fixtures, client_of, tmp_path):
    tree = shutil.copytree(fixtures / "mini", tmp_path / "tree")
    with (tree / "Mini.td").open("a") as root:
        root.write(UNNAMED)
    client = client_of(build(tree, "--td", "Mini.td"))
    for page in ("processor/Mini/marked", "processor/Mini/marked?compare=small", "feature/Mini/wide"):
        html = client.get(f"/t/{page}").text
        assert set(re.findall(r'href="([^"]*)"[^<>]*>Marker<', html)) == {"/t/record/Mini/Marker"}
    assert 'href="/t/feature/Mini/wide"' in client.get("/t/processor/Mini/marked").text
