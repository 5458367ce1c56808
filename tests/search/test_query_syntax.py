import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import Error as ScriptError

from webref.model.errors import BadInputError
from webref.search.syntax import Query, Term, parse, quoted, with_field, without_fields


def outline(query):
    def show(term):
        return f"{term.field}{'' if term.form == 'plain' else '~' + term.form}[{term.text}]"

    parts = ["|".join(map(show, group)) for group in query.groups] + list(map(show, query.filters))
    return " ".join(parts + [f"not {show(term)}" for term in query.excluded + query.excluding_filters])


TREES = [
    ("", ""),
    ("  image \u00a0 sample\r\n", "[image] [sample]"),
    ("\ufeffv_add\u200b_f32", "[v_add_f32]"),
    ("\x1b[1;31mv_nop\x1b[0m", "[v_nop]"),
    ("refs:vdata FULL:dim", "refs[vdata] full[dim]"),
    ("refs: vdata", "refs[vdata]"),
    ("vdata path:", "[vdata]"),
    ("ADD refs: kind:record", "[ADD] kind[record]"),
    ("def\u017f:x", "[def\u017f:x]"),
    ("path:", "[path:]"),
    ("kind: path:MIMG", "[kind:] path[MIMG]"),
    ("a kind: -path:x", "[a] not path[x]"),
    ("a -é é* \x1cb\x85c", "[a] ~wildcard[é*] [b] [c] not [é]"),
    ("path::filename", "[path::filename]"),
    ("defs:A::b", "defs[A::b]"),
    ("x path:/AMDGPU/", "[x] path[/AMDGPU/]"),
    ('x path:"sub dir" -path:*.inc', "[x] path~quoted[sub dir] not path~wildcard[*.inc]"),
    ('"let x = 1" “a b”', "~quoted[let x = 1] ~quoted[a b]"),
    (r'"say \"a b\""', '~quoted[say "a b"]'),
    ('"', '["]'),
    ('""', '[""]'),
    ('"open end', '["open] [end]'),
    ('"v_add",', '["v_add",]'),
    ("image_sam* refs:*_e32", "~wildcard[image_sam*] refs~wildcard[*_e32]"),
    ("* (*p)", "[*] [(*p)]"),
    (r"/a b\/c/", r"~regex[a b\/c]"),
    ("/* why */ // a / b / c", "[/*] [why] [*/] [//] [a] [/] [b] [/] [c]"),
    ("a OR b OR c d", "[a]|[b]|[c] [d]"),
    ("OR", "[OR]"),
    ("a OR", "[a] [OR]"),
    ("a or b", "[a] [or] [b]"),
    ("a OR OR", "[a]|[OR]"),
    ("x kind:opcode OR kind:record", "[x] kind[opcode] kind[record]"),
    ('a -b -"c d" -refs:e', "[a] not [b] not ~quoted[c d] not refs[e]"),
    ("a -1 -> --flag -", "[a] [-1] [->] [--flag] [-]"),
    ("-mattr", "[-mattr]"),
    ("!cast<Instruction>(NAME) VGPR_32:$src0", "[!cast<Instruction>(NAME)] [VGPR_32:$src0]"),
    ("Inst{31-0}", "[Inst{31-0}]"),
]
LIMITS = {"4,000": "a" * 4001, "400 terms": "a " * 401, "10 regexes": "a* " * 11, "50": "a" + " -b" * 51}
PIECES = [*' "“”/\\*-:\t\n\0.1', "OR", " OR ", "refs:", "path:", "Kind:", "a", "B_1", "é", "😀", "\u2003"]


@pytest.mark.parametrize(("text", "expected"), TREES)
def test_queries(text, expected):
    assert outline(parse(text)) == expected


@pytest.mark.browser
def test_the_export_parses_alike(small, offline_search):
    def in_python(parsed):
        def terms(given, is_negated=False):
            own = [term for term in given if term.get("isNegated", False) == is_negated]
            return [Term(term["text"], term["form"], term["field"]) for term in own]

        groups, filters = [terms(group) for group in parsed["groups"]], parsed["filters"]
        return Query(
            parsed["text"], groups, terms(parsed["excluded"], True), terms(filters), terms(filters, True)
        )

    page, draw = offline_search(small), random.Random(1)
    drawn = ["".join(draw.choices(PIECES, k=draw.randrange(14))) for _ in range(2_000)]
    parse_all = "(texts) => JSON.stringify(texts.map(offline.query.parse))"
    for texts, view, expected in (
        ([text for text, _ in TREES], outline, [tree for _, tree in TREES]),
        (drawn, repr, [repr(parse(text)) for text in drawn]),
    ):
        assert [view(in_python(parsed)) for parsed in json.loads(page.evaluate(parse_all, texts))] == expected
    for limit, text in LIMITS.items():
        with pytest.raises(ScriptError, match=limit):
            page.evaluate(parse_all, [text])


@pytest.mark.parametrize("limit", LIMITS)
def test_limits_are_named(limit):
    with pytest.raises(BadInputError, match=limit):
        parse(LIMITS[limit])


def test_parameters_become_fields():
    assert with_field("refs", "a OR b -c") == "refs:a OR refs:b -refs:c"
    assert with_field("full", '"a b"') == 'full:"a b"'
    assert without_fields('kind:opcode "kind:x  y" -cpu:z', "kind", "cpu") == '"kind:x  y"'


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join) | st.text(max_size=40))
def test_the_tidied_text_means_the_same(text):
    query = parse(text)
    assert parse(query.text) == query
    assert all(term.text for term in query.terms)


@given(st.text(' "/*-:aOR\\', min_size=1).filter(lambda text: not text.endswith("\\")))
def test_quoting_makes_any_text_one_term(text):
    assert parse(quoted(text)).groups == [[Term(text, "quoted")]]
