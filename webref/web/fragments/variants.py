"""The rows of an opcode's variants, of which an image instruction has hundreds."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from webref.queries.instructions.opcode import OpcodePage
from webref.queries.instructions.variants import Variant
from webref.web.fragments.links import Links


def variant_rows(links: Links, page: OpcodePage, variants: Iterable[Variant]) -> Markup:
    info_url = escape(links.urls.source(page.info_path)) if page.info_path else ""
    return Markup("".join([_row(links, info_url, page, variant) for variant in variants]))


def _row(links: Links, info_url: str, page: OpcodePage, row: Variant) -> str:
    spelling = f" <small>{escape(row.mnemonic)}</small>" if row.mnemonic and row.mnemonic != page.name else ""
    number = f'<a href="{info_url}#L{row.info_line}">{row.number}</a>' if row.info_line else ""
    needs = f" <small>needs {escape(row.needs)}</small>" if row.needs else ""
    processors = escape(" ".join(row.processors))
    return (
        f'<tr class="{row.kind}" data-row data-form="{row.kind}" data-cpu="{processors}">\n'
        f"<td>{links.entry('record', page.unit, row.record)}{spelling}</td>\n"
        f"<td>{_encoding(links, page, row)}</td>\n"
        f'<td class="numeric">{row.size or ""}</td>\n<td class="numeric">{number}</td>\n'
        f"<td>{escape(row.processors_summary)}{needs}</td>\n</tr>\n"
    )


def _encoding(links: Links, page: OpcodePage, row: Variant) -> str:
    words: list[str] = [] if row.kind == "real" else [row.kind]
    if hardware := page.encodings.variants.get(row.record):
        words += [links.entry("encoding", page.unit, hardware.format)] if hardware.format else []
        words.append(f"<code>{escape(hardware.opcode)}</code>")
    return " ".join(words)
