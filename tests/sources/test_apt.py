"""apt's route, against repositories on this machine."""

import platform

from webref.sources import apt

SOURCES = """Package: llvm-toolchain-19
Binary: llvm-19
Version: 1:19.1.7-1
Directory: .
Checksums-Sha256:
 {} 1 llvm-toolchain-19_19.1.7.orig.tar.xz
"""


def test_a_dead_source_of_another_vendor_does_not_stop_apt(tmp_path, monkeypatch):
    suite = platform.freedesktop_os_release().get("VERSION_CODENAME", "stable")
    listed = tmp_path / f"repository/dists/{suite}/main/source/Sources"
    listed.parent.mkdir(parents=True)
    listed.write_text(SOURCES.format("0" * 64))
    (tmp_path / "sources.list").write_text(
        "".join(f"deb [trusted=yes] file:{tmp_path}/{name} {suite} main\n" for name in ("gone", "repository"))
    )
    monkeypatch.setattr(apt, "_SYSTEM_SOURCES", tmp_path)
    assert apt.Apt(tmp_path / "state", "deb-src").llvm_release(19) == "19.1.7"
