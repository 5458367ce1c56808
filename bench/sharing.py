"""How large a pack is, and how soon a newcomer who is given one has an answer."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from bench.measuring import MB, WEBREF, Row, folder_size, run
from bench.workshop import Workshop


def sharing(shop: Workshop) -> Iterator[Row]:
    snapshot = shop.snapshot("default")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pack, tools = folder / "served" / "pack", folder / "venv" / "bin"
        pack.parent.mkdir()
        run([*WEBREF, "pack", pack, "--snapshot", snapshot.name, "--index", snapshot.folder.parent])
        size = folder_size(snapshot.folder)[0] / MB
        yield Row("pack", f"of a snapshot of {size:,.0f} MB", pack.stat().st_size / MB, " MB", 300)

        handler = partial(SimpleHTTPRequestHandler, directory=str(pack.parent))
        empty = {"WEBREF_INDEX": f"{name}/index", "WEBREF_CACHE": f"{name}/cache", "PYTHONPATH": ""}
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            steps: dict[str, list[object]] = {
                "venv": [sys.executable, "-m", "venv", tools.parent],
                "pip install": [
                    tools / "pip",
                    "install",
                    "--quiet",
                    "--no-cache-dir",
                    Path(__file__).parents[1],
                ],
                "add": [tools / "webref", "add", f"http://127.0.0.1:{server.server_port}/pack"],
                "show": [tools / "webref", "show", "v_fmac_f32"],
            }
            total = 0.0
            for step, command in steps.items():
                before = _cpu_of_children()
                total += (seconds := run(command, empty).seconds)
                yield Row(step, f"{_cpu_of_children() - before:.1f} s of CPU", seconds, " s", None)
            server.shutdown()
        yield Row("from nothing to a first answer", "all four steps", total, " s", 60)


def _cpu_of_children() -> float:
    return os.times().children_user + os.times().children_system
