"""Instructions in the forms that people copy into a test or a program."""

from collections.abc import Iterable
from functools import cache

from webref.decode.modes import Mode
from webref.decode.toolchain import Toolchain
from webref.queries.encodings.answers import Copies


def copies_of(instructions: Iterable[bytes], toolchain: Toolchain, mode: Mode) -> Copies | None:
    @cache
    def lines_of(data: bytes) -> tuple[str, str, str]:
        size, name = next(pair for pair in toolchain.directives_in(mode) if len(data) % pair[0] == 0)
        groups = [data[at : at + size] for at in range(0, len(data), size)]
        written = mode.order.write_word if name.startswith(".inst") else mode.order.write_data
        words = " ".join(f"0x{mode.order.write_word(group).hex()}" for group in groups)
        return data.hex(" "), words, f"{name} " + ", ".join(f"0x{written(group).hex()}" for group in groups)

    lines = list(map(lines_of, instructions))
    listed, words, directives = ("\n".join(each[at] for each in lines) for at in range(3))
    has_words = toolchain.directives_in(mode)[0][0] > 1
    return Copies(listed, words if has_words else None, directives) if lines else None
