"""X86. Its records give no bit patterns, so there is no table to decode with."""

from webref.decode.dialect import Dialect
from webref.decode.targets import x86_bytes


class X86(Dialect):
    byte_facts = staticmethod(x86_bytes.byte_facts)
    bytes_in_brief = staticmethod(x86_bytes.in_brief)


DIALECTS = {"X86": X86}
