"""reStructuredText as HTML that is safe to put in a page, and as plain text.

docutils parses. Its HTML writer emits style attributes, ids, images and any URL, so the tree is written
here instead, from a short list of tags that have no attributes.
"""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser

_ROLE = re.compile(r":[\w:+.-]+:`(.*?)(?:\s*<[^<>]*>)?`", re.DOTALL)
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_UNSHOWN = (nodes.Invisible, nodes.raw, nodes.image, nodes.meta, nodes.colspec)
_TAGS = {
    "paragraph": "p",
    "title": "h3",
    "rubric": "h3",
    "literal": "code",
    "math": "code",
    "literal_block": "pre",
    "doctest_block": "pre",
    "math_block": "pre",
    "emphasis": "em",
    "title_reference": "em",
    "strong": "strong",
    "subscript": "sub",
    "superscript": "sup",
    "block_quote": "blockquote",
    "note": "blockquote",
    "warning": "blockquote",
    "bullet_list": "ul",
    "enumerated_list": "ol",
    "list_item": "li",
    "definition_list": "dl",
    "term": "dt",
    "definition": "dd",
    "field_list": "dl",
    "field_name": "dt",
    "field_body": "dd",
    "line": "div",
    "table": "table",
    "thead": "thead",
    "tbody": "tbody",
    "row": "tr",
}


def parse(text: str) -> nodes.document:
    """Never reads a file or reports. A Sphinx role, which docutils does not know, becomes its text."""
    return parsed_by(Parser(), text, inert_settings(Parser))


def parsed_by(parser: Parser, text: str, settings: Any) -> nodes.document:
    document = utils.new_document("", settings)
    parser.parse(text, document)
    for unknown in list(document.findall(nodes.problematic)):
        role = _ROLE.fullmatch(unknown.astext())
        unknown.parent.replace(unknown, nodes.Text(role[1].replace("\\", "") if role else unknown.astext()))
    for message in list(document.findall(nodes.system_message)):
        message.parent.remove(message)
    return document


def to_html(parts: Iterable[nodes.Node]) -> str:
    """Takes a document, an element or a list of nodes."""
    return "".join(map(_html, parts))


def to_text(parts: Iterable[nodes.Node]) -> str:
    """The prose alone, without headings, code blocks or tables; a blank line parts the paragraphs."""
    paragraphs = (paragraph for part in parts for paragraph in _paragraphs(part))
    return "\n\n".join(" ".join(paragraph.astext().split()) for paragraph in paragraphs)


@cache
def inert_settings(parser: type[Parser]) -> Any:
    settings = frontend.get_default_settings(parser)
    settings.raw_enabled = settings.file_insertion_enabled = False
    settings.report_level = settings.halt_level = utils.Reporter.SEVERE_LEVEL + 1
    settings.syntax_highlight = "none"
    return settings


def _paragraphs(node: nodes.Node) -> Iterable[nodes.Node]:
    if isinstance(node, nodes.paragraph):
        yield node
    elif not isinstance(node, (*_UNSHOWN, nodes.table)):
        for child in node.children:
            yield from _paragraphs(child)


def _html(node: nodes.Node) -> str:
    if not isinstance(node, nodes.Element):
        return escape(node.astext())
    if isinstance(node, _UNSHOWN):
        return ""
    inner = to_html(node.children)
    if isinstance(node, nodes.reference) and _WEB_ADDRESS.match(node.get("refuri", "")):
        return f'<a href="{escape(node["refuri"])}" rel="external">{inner}</a>'
    if isinstance(node, nodes.entry):
        tag = "th" if isinstance(node.parent.parent, nodes.thead) else "td"
        spans = (("colspan", node.get("morecols")), ("rowspan", node.get("morerows")))
        attributes = "".join(f' {name}="{more + 1}"' for name, more in spans if more)
        return f"<{tag}{attributes}>{inner}</{tag}>"
    is_caption = isinstance(node, nodes.title) and isinstance(node.parent, nodes.table)
    tag = "caption" if is_caption else _TAGS.get(node.tagname, "")
    return f"<{tag}>{inner}</{tag}>" if tag else inner
