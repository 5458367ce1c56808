"""Gives each instruction of a module of IR its own line as a debug location, so that llc tells its code."""

import re

_FIRST_NODE = 1 << 30  # beyond the module's own
_FILE, _UNIT, _TYPE, _VERSION = (f"!{_FIRST_NODE + at}" for at in range(4))
_SHARED = f"""
!llvm.dbg.cu = !{{{_UNIT}}}
!llvm.module.flags = !{{{_VERSION}}}
{_FILE} = !DIFile(filename: "<stdin>", directory: "")
{_UNIT} = distinct !DICompileUnit(language: DW_LANG_C, file: {_FILE}, emissionKind: DebugDirectivesOnly)
{_TYPE} = !DISubroutineType(types: !{{}})
{_VERSION} = !{{i32 2, !"Debug Info Version", i32 3}}"""
_CODE = re.compile(r'(?:[^;"]+|"[^"]*")*')
# The lines of an instruction that has several take no location.
_INSTRUCTION = re.compile(
    r"(?:%\S+ = )?(?!invoke|callbr|landingpad|catch|cleanup|filter|to |i\d)[a-z_]+(?: |$)"
)


def with_own_lines(module: str) -> str:
    """Lines keep their numbers. A module that is laid out oddly can come out as one that llc refuses."""
    lines, nodes, function, is_heading = module.split("\n"), [_SHARED], "", False
    for number, text in enumerate(lines, 1):
        code, node = _CODE.findall(text)[0].strip(), f"!{_FIRST_NODE + 4 + number}"
        is_heading = is_heading or code.startswith("define ")
        if is_heading and code.endswith("{"):
            is_heading = False
            function, lines[number - 1] = node, f"{code[:-1]} !dbg {node} {{"
            nodes.append(
                f'{node} = distinct !DISubprogram(name: "f{number}", file: {_FILE}, line: {number}, '
                f"type: {_TYPE}, spFlags: DISPFlagDefinition, unit: {_UNIT})"
            )
        elif code == "}":
            function = ""
        elif function and _INSTRUCTION.match(code) and code[-1] not in "[(,":
            lines[number - 1] = f"{code}, !dbg {node}"
            nodes.append(f"{node} = !DILocation(line: {number}, scope: {function})")
            if " asm " in code:  # llc places an error in inline assembly by this alone
                lines[number - 1] += f", !srcloc !{2 * _FIRST_NODE + number}"
                nodes.append(f"!{2 * _FIRST_NODE + number} = !{{i64 {number}}}")
    return "\n".join((*lines, *nodes))
