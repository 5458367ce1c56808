"""Installs libclc's bitcode into the cache. conda-forge has none, so it comes from Debian's package."""

import tempfile
from pathlib import Path

from webref.model.errors import WebrefError
from webref.model.source.corpus import Report
from webref.sources.apt import Apt
from webref.sources.cache import cached
from webref.sources.programs import ProgramError
from webref.tools.libclc import libclc_key


def install_libclc(major: int, report: Report) -> None:
    """Bitcode suits any machine, so where its own suite lacks the package, another suite's will do."""
    package = f"libclc-{major}"

    def fill(folder: Path) -> None:
        report(f"Downloading {package} with apt")
        for of_any_suite in (False, True):
            with tempfile.TemporaryDirectory(dir=folder) as state:
                try:
                    Apt(Path(state), "deb", of_any_suite=of_any_suite).unpack_package(package, folder)
                    return
                except ProgramError as error:
                    failure = error
        raise WebrefError(f"cannot get {package} ({failure})")

    cached(libclc_key(major), fill)
