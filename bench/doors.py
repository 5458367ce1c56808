"""The servers for editors and for agents, as their clients see them. Hovers are on LLVM's own tests."""

import asyncio
import random
import re
from collections.abc import Iterator
from statistics import median
from time import perf_counter

from lsprotocol import types
from mcp import Client, StdioServerParameters
from pygls.lsp.client import LanguageClient

from bench.measuring import WEBREF, Row, p95
from bench.workshop import Workshop
from webref.store.snapshot import Snapshot
from webref.text.lines import decode_text

_TESTS = (
    ("llvm/test/CodeGen/AMDGPU", ".ll"),
    ("llvm/test/CodeGen/AMDGPU", ".mir"),
    ("llvm/test/MC/AMDGPU", ".s"),
    ("clang/test/CodeGenOpenCL", ".cl"),
)
_FILES_OF_EACH, _WORDS_IN_EACH, _STARTS = 10, 40, 3
_FIRST_FILE = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\nv_fma_f32 v0, v1, v2, v3\n'


def doors(shop: Workshop) -> Iterator[Row]:
    snapshot = shop.snapshot("default")
    for name, first_answer in (("lsp", _first_hover), ("mcp", _first_page)):
        seconds = median(asyncio.run(first_answer(snapshot)) for _ in range(_STARTS))
        yield Row(f"webref {name}, from its start to its first answer", "median", 1000 * seconds, " ms", 2000)
    hovers = asyncio.run(_hovers(snapshot))
    yield Row(f"{len(hovers)} hovers with an answer, none repeated", "p95", 1000 * p95(hovers), " ms", 30)


def _command(server: str, snapshot: Snapshot) -> list[str]:
    return [*WEBREF, server, "--index", str(snapshot.folder.parent), "--snapshot", snapshot.name]


async def _first_page(snapshot: Snapshot) -> float:
    program, *arguments = _command("mcp", snapshot)
    started = perf_counter()
    async with Client(StdioServerParameters(command=program, args=arguments)) as client:
        if (await client.call_tool("show", {"name": "v_fma_f32", "cpu": "gfx942"})).is_error:
            raise SystemExit("webref mcp did not show v_fma_f32")
        return perf_counter() - started


async def _first_hover(snapshot: Snapshot) -> float:
    started = perf_counter()
    client = await _editor(snapshot)
    asked = types.HoverParams(_open(client, "first.s", _FIRST_FILE), types.Position(1, 2))
    if await client.text_document_hover_async(asked) is None:
        raise SystemExit("webref lsp did not know v_fma_f32")
    seconds = perf_counter() - started
    await _close(client)
    return seconds


async def _hovers(snapshot: Snapshot) -> list[float]:
    """A word counts once, as its second hover finds much in the cache."""
    client, chance, seconds = await _editor(snapshot), random.Random(0), {}
    for folder, suffix in _TESTS:
        paths = [path for path in snapshot.files.walk(folder) if path.endswith(suffix)]
        for path in chance.sample(paths, _FILES_OF_EACH):
            text = decode_text(snapshot.files.read(path) or b"")
            document = _open(client, path, text)
            words = {
                found[0]: types.Position(number, found.start())
                for number, line in enumerate(text.split("\n"))
                for found in re.finditer(r"[a-zA-Z_][\w.]*", line)
            }
            fresh = [word for word in words if word not in seconds]
            for word in chance.sample(fresh, min(len(fresh), _WORDS_IN_EACH)):
                started = perf_counter()
                if await client.text_document_hover_async(types.HoverParams(document, words[word])):
                    seconds[word] = perf_counter() - started
    await _close(client)
    return list(seconds.values())


async def _editor(snapshot: Snapshot) -> LanguageClient:
    client = LanguageClient("bench", "1")
    await client.start_io(*_command("lsp", snapshot))
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    return client


def _open(client: LanguageClient, path: str, text: str) -> types.TextDocumentIdentifier:
    item = types.TextDocumentItem(f"file:///bench/{path}", "", 1, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    return types.TextDocumentIdentifier(item.uri)


async def _close(client: LanguageClient) -> None:
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
