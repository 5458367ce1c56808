"""From C++ files to what navigation stores of them."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from webref.cpp.declarations import FileDeclarations, read_declarations
from webref.cpp.includes import Includes
from webref.cpp.lexer import read_source
from webref.cpp.program import Program
from webref.cpp.resolver import Resolver
from webref.model.facts import Entry
from webref.model.source.symbols import FileAnalysis, Highlight

CPP_SUFFIXES = (".cpp", ".cc", ".c", ".h", ".hpp", ".inc", ".def")

_PROSE_DIRECTIVES = frozenset({"include", "pragma", "error", "warning"})
_SEARCHABLE_KINDS = frozenset({"class", "enum", "function", "method"})


def analyse_program(
    texts: Mapping[str, str],
    target_folders: Collection[str],
    paths: Collection[str],
    *,
    is_complete: bool = False,
) -> Iterator[FileAnalysis]:
    """Files in a target's folder see each other and the files outside all such folders. `paths` are all the
    files that can be included. With `is_complete` the headers are all there, so a file sees only those
    that it includes."""
    groups: dict[str, list[str]] = defaultdict(list)
    for path in texts:
        groups[next((folder for folder in target_folders if path.startswith(f"{folder}/")), "")].append(path)
    shared_paths, shared = frozenset(groups[""]), Program()
    includes = Includes(paths)
    for folder, members in sorted(groups.items()):
        files = [read_declarations(read_source(path, texts[path])) for path in members]
        for file in files:
            includes.add(file.source)
        program = shared.extended() if folder else shared
        program.add(files, includes.seen_from if is_complete else None)
        for file in files:
            yield _analyse(Resolver(program, shared_paths, file), file, includes)


def searchable_entries(analysis: FileAnalysis) -> Iterator[Entry]:
    """The classes and functions that the file defines, named without their outermost namespace."""
    defining = {(at.line, at.column) for at in analysis.occurrences if at.role == "definition"}
    namespaces = {
        "llvm",
        "clang",
        *(s.name for s in analysis.symbols if s.kind == "namespace" and not s.scope),
    }
    for symbol in analysis.symbols:
        scopes = symbol.scope.split("::") if symbol.scope else []
        is_named = symbol.name.isidentifier() and symbol.name not in scopes[-1:]
        if symbol.kind in _SEARCHABLE_KINDS and is_named and (symbol.line, symbol.column) in defining:
            name = "::".join([*(scope for scope in scopes[-1:] if scope not in namespaces), symbol.name])
            summary = f"C++ {symbol.kind} in {posixpath.basename(analysis.path)}"
            aliases = (symbol.name,) if name != symbol.name else ()
            yield Entry(kind="symbol", unit="", name=name, summary=summary, aliases=aliases)


def _analyse(resolver: Resolver, file: FileDeclarations, includes: Includes) -> FileAnalysis:
    source, analysis = file.source, resolver.analysis
    analysis.includes = includes.direct[source.path]
    analysis.highlights += (
        Highlight(*source.position(at), end - at, style) for at, end, style in source.pieces
    )
    at = 0
    for directive in source.directives:
        resolver.read(at, directive.start)
        length = directive.word_end - directive.start
        analysis.highlights.append(Highlight(*source.position(directive.start), length, "directive"))
        at = directive.end if directive.word in _PROSE_DIRECTIVES else directive.word_end
    resolver.read(at, len(source.code))
    return analysis
