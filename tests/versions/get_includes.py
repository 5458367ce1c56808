"""`python get_includes.py VERSION FOLDER` unpacks the .td files of conda-forge's llvmdev.

It is a process of its own, as py-rattler's threads would not survive the tests' forks.
"""

import asyncio
import io
import os
import sys
import tarfile
import zipfile
from pathlib import Path

import requests
import zstandard
from rattler import Gateway, Platform

from webref.tools.finding import cache_folder


def package_url(version):
    gateway = Gateway(cache_dir=cache_folder() / "conda" / "repodata")
    query = gateway.query(["conda-forge"], [Platform.current()], [f"llvmdev=={version}"], recursive=False)
    return max(
        record.url for records in asyncio.run(query) for record in records if record.url.endswith(".conda")
    )


def unpack(url, folder):
    response = requests.get(url, timeout=600)
    response.raise_for_status()
    package = zipfile.ZipFile(io.BytesIO(response.content))
    payload = package.open(next(name for name in package.namelist() if name.startswith("pkg-")))
    with tarfile.open(fileobj=zstandard.ZstdDecompressor().stream_reader(payload), mode="r|") as archive:
        for member in archive:
            if member.isfile() and member.name.startswith("include/") and member.name.endswith(".td"):
                path = folder / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(archive.extractfile(member).read())


if __name__ == "__main__":
    unpack(package_url(sys.argv[1]), Path(sys.argv[2]))
    os._exit(0)  # those threads can crash the interpreter's shutdown
