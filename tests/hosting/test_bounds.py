"""A server that is left running keeps its open files and its memory within bounds."""

import resource
import shutil
import time
from contextlib import suppress
from pathlib import Path

import pytest
import requests


def open_paths(process):
    paths = []
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            paths.append(str(descriptor.readlink()))
    return paths


def test_a_thousand_snapshots_are_served_and_listed_with_256_open_files(mini, aliases, start_server):
    url, server = start_server(aliases(mini, 1000), open_files=256)
    assert server.rlimit(resource.RLIMIT_NOFILE)[0] == 256
    client = requests.Session()
    for number in range(1000):
        found = client.get(f"{url}/api/v1/s{number}/search?q=BothWidths").json()
        assert (found["entries"][0]["name"], found["files"][0]["path"]) == ("BothWidths", "Mini.td")
    listed = client.get(f"{url}/api/v1/").json()
    assert (len(listed["snapshots"]), listed["problems"]) == (1000, {})
    versions = client.get(f"{url}/api/v1/-/versions/s0/record/Mini/LOAD").json()["versions"]
    assert [version["status"] for version in versions] == ["same"] * 999 + ["present"]
    assert "and 980 more" in client.get(f"{url}/api/v1/none/").json()["error"]
    assert len(open_paths(server)) < 128  # which leaves room for the server's 100 connections


def test_removed_and_replaced_snapshots_are_closed_without_a_request(mini, tmp_path, webref, start_server):
    for name in ("kept", "gone", "repaired"):
        shutil.copytree(mini.folder, tmp_path / name)
    url, server = start_server(tmp_path)
    for route in ("gone/search?q=add", "repaired/search?q=add", "gone/record/Mini/LOAD", "diff/gone/kept"):
        assert requests.get(f"{url}/{route}").status_code == 200
    assert any("/gone/search-" in path for path in open_paths(server))
    assert webref("repair", "--snapshot", "repaired", "--index", tmp_path).returncode == 0
    assert webref("remove", "gone", "--index", tmp_path).returncode == 0

    def deleted():
        return [path for path in open_paths(server) if str(tmp_path) in path and path.endswith("(deleted)")]

    deadline = time.monotonic() + 60
    while deleted() and time.monotonic() < deadline:
        time.sleep(0.2)
    assert deleted() == []
    assert requests.get(f"{url}/repaired/search?q=add").status_code == 200


@pytest.mark.llvm
def test_a_worker_stays_under_600_mb_over_many_copies_of_llvm(llvm, aliases, start_server):
    url, server = start_server(aliases(llvm, 6))  # each would take over 130 MB
    routes = (
        "search?q=v_fmac",
        "opcode/AMDGPU/v_fmac_f32",
        "record/AMDGPU/V_FMAC_F32_e64_gfx11",
        "record/AMDGPU/",
        "intrinsic/llvm.amdgcn.ds.bpermute",
        "decode/AMDGPU?bytes=D3CD000A+0C1A0902&cpu=gfx942",
    )
    for number in range(6):
        assert [requests.get(f"{url}/s{number}/{route}").status_code for route in routes] == [200] * 6
    status = Path(f"/proc/{server.pid}/status").read_text()
    peak_kib = int(status.partition("VmHWM:")[2].split()[0])
    assert peak_kib * 1024 < 600e6
