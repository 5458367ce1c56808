"""The syntax by generation on an opcode's page."""

from webref.cli.terminal import print_table
from webref.queries.instructions.operand_syntax import DocumentedSyntax


def print_syntax(syntax: DocumentedSyntax) -> None:
    rows = (
        (", ".join(names), line.encoding, line.text) for names, lines in syntax.merged() for line in lines
    )
    print_table(rows, title="Syntax by generation")
