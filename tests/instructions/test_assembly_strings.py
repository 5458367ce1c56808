"""Mnemonics and syntax from assembly strings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.catalog.instructions.assembly_strings import leading_word, syntax_of, written_words


@pytest.mark.parametrize(
    ("assembly", "word", "syntax"),
    [
        ("\tADD $a,  $b", "add", "ADD $a, $b"),
        ("neg{l}\t{$a, $b|$b, $a}", "neg", "neg $b, $a"),
        ("{widen|ext}", "ext", "ext"),
        ("mov{zb|zx} $a", "movzx", "movzx $a"),
        ("sum{\t$d.8b, $a.8b|.8b\t$d, $a}", "sum", "sum $d.8b, $a.8b"),
        ("sum\t{$a, $d {${mask}}|$d {${mask}}, $a}", "sum", "sum $d {${mask}}, $a"),
        ("sum{\t$d.8b|.8b\t$d|}", "sum", "sum $d.8b"),
        ("copy{\t$a, $d}", "copy", "copy $a, $d"),
        ("sub${s}${p} $d", "sub", "sub${s}${p} $d"),
        ("b.$cond $to", "b", "b.$cond $to"),
        ("and. $d", "and.", "and. $d"),
        ("push \\{$list\\}", "push", "push {$list}"),
        ("$d = sum($a)", None, "$d = sum($a)"),
        ("# a comment", None, "# a comment"),
        ("", None, ""),
    ],
)
def test_the_leading_word_and_the_syntax(assembly, word, syntax):
    assert (leading_word(assembly), syntax_of(assembly)) == (word, syntax)


def test_optional_parts_make_another_written_form():
    assert written_words("neg{l}\t$a") == {"negl"}
    assert written_words("mov{zb|zx} $a") == {"movzb"}
    assert written_words("neg $a") == set()


@given(st.text("aB._ \t\n{}|$\\", max_size=40))
def test_any_string_gives_one_plain_word_or_none(assembly):
    word = leading_word(assembly)
    assert word is None or (word and set(word) <= set("ab._"))
    assert "\n" not in syntax_of(assembly)
