"""LLVM's manuals read the same in Markdown as in reStructuredText, and stay inert."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.catalog import markdown, rst
from webref.catalog.manuals import Manual

GUIDE = """\
# Guide

(int_tally)=

#### '`llvm.tally.*`' Intrinsic

##### Syntax:

```
# not a heading
declare i32 @llvm.tally.i32(i32 %number)
```

##### Overview:

Counts the {ref}`set
bits <t_bits>` of `number`.

##### Semantics:

:::{note}
Zero has *none*.
:::

##### '`llvm.tally.more`' Intrinsic

Counts more.
"""


def test_a_section_keeps_its_parts_and_ends_at_the_next_subject():
    manual = Manual("llvm/docs/LangRef.md", GUIDE)
    tally, more = (section for section in manual.sections() if "llvm." in section.title)
    assert (tally.label, tally.place.line, more.label, more.place.line) == ("int_tally", 5, "", 25)
    passage = manual.passage(tally)
    assert passage.text == "Counts the set bits of number."
    assert passage.more_html == "<h3>Semantics:</h3><blockquote><p>Zero has <em>none</em>.</p></blockquote>"
    assert manual.passage(more).html == "<p>Counts more.</p>"


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("{ref}`a_b *c* <g>`, {doc}`Other`, {math}`x^2`", "<p>a_b *c*, Other, <code>x^2</code></p>"),
        ("[a](javascript:alert(1)) <b onclick=x>c</b>", "<p>[a](javascript:alert(1)) c</p>"),
        (
            "[a](https://example.org/?x&y)",
            '<p><a href="https://example.org/?x&amp;y" rel="external">a</a></p>',
        ),
        ("[a](#anchor)", "<p>a</p>"),
        ("<script>alert(1)</script>", ""),
        ("```{raw} html\n<script>\n```", ""),
        (f"```{{include}} {__file__}\n```", ""),
        (f"```{{eval-rst}}\n.. include:: {__file__}\n```", ""),
        (f":::{{csv-table}}\n:file: {__file__}\n:::", ""),
        ("![a](https://example.org/a.png)", "<p></p>"),
        ("```llvm\n<2 x i1>\n```", "<pre>&lt;2 x i1&gt;\n</pre>"),
        ("term\n: meaning", "<dl><dt>term</dt><dd><p>meaning</p></dd></dl>"),
    ],
)
def test_markdown_stays_inert(text, html):
    assert rst.to_html(markdown.parse(text)) == html


PIECES = [
    "<i>",
    "`",
    "```",
    "*",
    "\n",
    "\n\n",
    "  ",
    "{ref}",
    "{note}",
    ":::",
    "# ",
    "a",
    "- ",
    "---",
    "|",
    "[^",
]


@given(st.lists(st.sampled_from(PIECES)))
def test_any_text_gives_only_bare_tags_and_sections_on_its_lines(pieces):
    text = "".join(pieces)
    html = rst.to_html(markdown.parse(text))
    assert "<i>" not in html
    assert not re.search("[<>]", re.sub(r"</?[a-z0-9]+>", "", html))
    assert all(1 <= each.place.line <= text.count("\n") + 1 for each in Manual("a.md", text).sections())
