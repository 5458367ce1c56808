"""TableGen files as the source pages need them: colours, resolved names, includes and diagnostics."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import PurePosixPath

from webref.model.records.record import RecordSet
from webref.model.source.corpus import Tree, Unit
from webref.model.source.symbols import (
    Diagnostic,
    FileAnalysis,
    Highlight,
    Include,
    Occurrence,
    Style,
    Symbol,
    place_key,
    record_key,
)
from webref.parsing import lexer
from webref.parsing.includes import resolve_include
from webref.parsing.parser import parse
from webref.parsing.syntax import ParsedFile
from webref.parsing.unit_syntax import Inclusion, parse_unit
from webref.parsing.value_parser import TYPE_KEYWORDS, string_value
from webref.tablegen.resolver import resolve
from webref.tablegen.scopes import Binding
from webref.tablegen.value_resolver import Mention
from webref.text.lines import decode_text

_STYLES: dict[str, Style] = {
    **{word: "type" if word in TYPE_KEYWORDS else "keyword" for word in lexer.KEYWORDS},
    lexer.COMMENT: "comment",
    lexer.STRING: "string",
    lexer.CODE: "string",
    lexer.INTEGER: "number",
    lexer.OPERATOR: "operator",
    lexer.DIRECTIVE: "directive",
    lexer.DAG_NAME: "label",
}


def analyse_unit(
    unit: Unit, tree: Tree, records: RecordSet, paths: Collection[str] | None = None
) -> list[FileAnalysis]:
    """Every file of the unit, or only those of them in `paths`."""
    wanted = set(unit.files if paths is None else paths)
    root = parse_unit(unit.root, unit.include_folders, tree)
    mentions = resolve(root, records, wanted)
    readings = defaultdict(list)
    for inclusion in root.inclusions():
        readings[inclusion.path].append(inclusion.file)

    @cache
    def key(binding: Binding) -> str:
        return record_key(unit.name, binding.name) if binding.kind == "record" else _place_key(binding)

    analyses = []
    for path in filter(wanted.__contains__, unit.files):
        if path in readings:
            analyses.append(_analysis(path, readings[path], mentions[path], key))
            analyses[-1].includes = list(_includes(readings[path][0], unit.include_folders, unit.files))
        else:  # only an inactive `include` names it
            analyses.append(analyse_file(path, decode_text(tree.read(path) or b""), unit.files))
    return analyses


def analyse_file(path: str, text: str, files: Container[str] = ()) -> FileAnalysis:
    """A file that no unit includes. Only its own names resolve, and its defs are not records of any unit.
    Its includes are looked for among `files`, in each folder above it and in that folder's include/."""
    file = parse(text)
    mentions = resolve(Inclusion(path, file, {}), None)[path]
    for mention in mentions:
        if mention.role == "definition" and mention.bindings[0].kind == "record":
            mention.bindings[0].kind = "def"
    analysis = _analysis(path, [file], mentions, _place_key)
    folders = [
        posixpath.join(above, below) for above in PurePosixPath(path).parents for below in ("", "include")
    ]
    analysis.includes = list(_includes(file, folders, files))
    return analysis


def _place_key(binding: Binding) -> str:
    return place_key(binding.path, binding.line, binding.column)


def _analysis(
    path: str, readings: list[ParsedFile], mentions: Iterable[Mention], key: Callable[[Binding], str]
) -> FileAnalysis:
    problems = sorted({problem for file in readings for problem in file.problems})
    analysis = FileAnalysis(
        path,
        highlights=list(_highlights(readings[0])),
        diagnostics=[Diagnostic(problem.line, problem.column, problem.message) for problem in problems],
    )
    for mention in mentions:
        name, role = mention.name, mention.role
        if role == "definition":
            binding = mention.bindings[0]
            if (binding.path, binding.line, binding.column) == (path, name.line, name.column):
                analysis.symbols.append(_symbol(binding, key))
            else:
                role = "declaration"
        keys = tuple(map(key, mention.bindings))
        scope = mention.within.name if mention.within else ""
        analysis.occurrences.append(
            Occurrence(name.line, name.column, name.end - name.start, role, keys, scope)
        )
    return analysis


def _symbol(binding: Binding, key: Callable[[Binding], str]) -> Symbol:
    place = binding.line, binding.column, *binding.lines
    return Symbol(
        key(binding), binding.name, binding.kind, *place, binding.owner, tuple(map(key, binding.bases))
    )


def _highlights(file: ParsedFile) -> Iterator[Highlight]:
    for token in file.marked:
        if style := _STYLES.get(token.kind):
            yield Highlight(*file.position(token.start), len(token.text), style)


def _includes(file: ParsedFile, folders: Collection[str], files: Container[str]) -> Iterator[Include]:
    """Inactive ones too."""
    for keyword, string in pairwise(token for token in file.marked if token.kind != lexer.COMMENT):
        is_include = keyword.kind == "include" and string.kind == lexer.STRING
        if is_include and (path := resolve_include(string_value(string.text), folders, files)):
            yield Include(*file.position(string.start), len(string.text), path)
