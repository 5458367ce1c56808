"""The commands of the workflow in docs/sharing.md, which `make lint` gives to actionlint."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from webref.store.index import Index

# They would reach the network. This one keeps what it is given to publish, and has no release at first.
GH = """#!/bin/sh
case "$1 $2" in
"release view") test -d "$RELEASE";;
"release create") mkdir "$RELEASE";;
"release upload") shift 3; for each; do case $each in -*) ;; *) cp "$each" "$RELEASE" || exit;; esac; done;;
*) exit 1;;
esac
"""
PIP = '#!/bin/sh\ntest "$*" = "install a-wheel"\n'


def test_the_workflow_publishes_a_pack_that_a_reader_can_add(pytestconfig, fixtures, tmp_path):
    manual = (pytestconfig.rootpath / "docs/sharing.md").read_text()
    workflow = yaml.safe_load(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    fork, tools, release = (
        shutil.copytree(fixtures / "mini", tmp_path / "fork"),
        tmp_path / "bin",
        tmp_path / "release",
    )
    tools.mkdir()
    for name, script in (("gh", GH), ("pip", PIP)):
        (tools / name).write_text(script)
        (tools / name).chmod(0o755)
    environment = os.environ | {
        "PATH": os.pathsep.join((str(tools), str(Path(sys.executable).parent), os.environ["PATH"])),
        "RUNNER_TEMP": str(tmp_path),
        "RELEASE": str(release),
        "WEBREF_SOURCE": "a-wheel",
        "INDEX_OPTIONS": "--td Mini.td",
    }

    def run(script, folder=fork):
        subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=environment, check=True)

    run("git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm t")
    steps = workflow["jobs"]["index"]["steps"]
    for step in steps:
        run(step.get("run", ""))
    site = steps[-1]["with"]["path"].replace("${{ runner.temp }}", str(tmp_path))
    assert "Mini" in Path(site, "index.html").read_text()
    run('webref add webref.pack --sha256 "$(cat webref.pack.sha256)" --index ../added', release)
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=fork, text=True)
    assert Index(tmp_path / "added").names() == [commit[:12]]
