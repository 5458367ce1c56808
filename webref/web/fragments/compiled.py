"""The lines of compiled code. A page can have thousands."""

from html import escape

from markupsafe import Markup

from webref.model.intrinsics.compiled import Compilation, Line
from webref.model.urls import Urls
from webref.queries.compiled.opcodes import Destinations


def code_lines(compilation: Compilation, url: Urls, destinations: Destinations) -> Markup:
    return Markup("".join(_line(compilation, line, url, destinations) for line in compilation.instructions))


def _line(compilation: Compilation, line: Line, url: Urls, destinations: Destinations) -> str:
    unit = compilation.unit
    word, space, operands = escape(line.text, quote=False).partition(" ")
    if line.mnemonic in destinations.opcodes:
        word = f'<a href="{escape(url.entry("opcode", unit, line.mnemonic))}">{word}</a>'
    decoding = ""
    if line.bytes:
        settings = {"bytes": line.bytes, **destinations.decoder_settings(compilation)}
        decoding = f'<a href="{escape(url.page("decode", unit, anchor="", **settings))}">{line.bytes}</a>'
    label = f"<li><i>{escape(line.label)}:</i>" if line.label else ""
    return f"{label}<li><code>{word}{space}{operands}</code>{decoding}"
