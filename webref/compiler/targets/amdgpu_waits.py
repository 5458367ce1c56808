"""Gives an ordered access or a fence on AMDGPU the waits that it has in the middle of a kernel.

llc waits only for what is in flight, and nothing is at a function's entry. So the operation follows a load
and two stores. Comments mark where it begins and ends, as the return has a wait of its own.
"""

import re

from webref.compiler.assembly import BEGIN, END, Statement

_WAITING = re.compile(r"\bfence |\b(?:release|acq_rel|seq_cst)\b")
_BEFORE = f"""\
  ; Accesses that are still in flight.
  %private = call ptr addrspace(5) asm sideeffect "", "=v"()
  %local = call ptr addrspace(3) asm sideeffect "", "=v"()
  %value = call i32 asm sideeffect "", "=v"()
  %earlier = load i32, ptr addrspace(5) %private
  store i32 %value, ptr addrspace(5) %private
  store i32 %value, ptr addrspace(3) %local
  call void asm sideeffect "; {BEGIN}", "~{{memory}}"()
"""
_ENDING = f'  call void asm sideeffect "; {END}", "~{{memory}}"()\n'
_USE = '  call void asm sideeffect "", "v,v"(i32 %earlier, i32 %value)\n'
# The same in C.
AMID_ACCESSES = (
    "#define AMID_ACCESSES(operation)"
    " __attribute__((address_space(5))) int *in_private; __attribute__((address_space(3))) int *in_local;"
    ' __asm__ volatile("" : "=v"(in_private), "=v"(in_local));'
    " int earlier = *in_private; *in_private = *in_local = (int)in_local;"
    f' __asm__ volatile("; {BEGIN}" ::: "memory"); operation; __asm__ volatile("; {END}" ::: "memory");'
    ' __asm__ volatile("" :: "v"(earlier), "v"(in_private), "v"(in_local))'
)
_SURROUNDING = re.compile(
    r"s_(?:wait|nop|clause|delay_alu)|(?:buffer|scratch)_(?:load|store)|ds_(?:write|store)"
)
_LOCAL_LIMIT = "s_mov_b32 m0, -1"


def in_context(module: str, has_typed_pointers: bool) -> str:
    start, _, body = module.partition("{\n")
    operation, ret, end = body.rpartition("  ret ")
    if _WAITING.search(operation):
        before, use = (_typed(text) if has_typed_pointers else text for text in (_BEFORE, _USE))
        return f"{start}{{\n{before}{operation}{_ENDING}{use}{ret}{end}"
    return f"{start}{{\n{operation}{_ENDING}{ret}{end}" if operation.startswith("  store") else module


def _typed(text: str) -> str:
    return re.sub(r"ptr (addrspace\(\d\))", r"i32 \1*", text)


def without_surroundings(statements: list[Statement]) -> list[Statement]:
    """The scheduler can move the operation's arithmetic across a comment, so that stays."""
    kept = [each for each in statements if not (each.is_outside and _SURROUNDING.match(each.text))]
    needs_limit = any(each.text.startswith("ds_") for each in kept)
    return [each for each in kept if needs_limit or not each.is_outside or each.text != _LOCAL_LIMIT]
