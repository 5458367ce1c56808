"""The syntax by generation on an opcode's page."""

from webref.cli.terminal import print_table
from webref.queries.instructions.operand_syntax import DocumentedSyntax


def print_syntax(syntax: DocumentedSyntax) -> None:
    lines = (line for lines in syntax.generations.values() for line in lines)
    print_table(((line.generation, line.encoding, line.text) for line in lines), title="Syntax by generation")
