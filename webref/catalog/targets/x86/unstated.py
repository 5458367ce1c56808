"""What an X86 instruction needs where its record does not say.

X86's predicates serve instruction selection alone, so a record that no pattern selects often has none. That
does not put it on every processor: only the 80386's own opcodes are.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from webref.model.instructions.instruction import operands_of
from webref.model.processors import UNKNOWN, Condition, Predicate, any_of, has
from webref.model.records.record import Record, RecordSet

Stated = Callable[[Record], Sequence[Predicate]]

_LONG_MODE = "64bit-mode"
# By the start of a record's name, the features of which it needs one.
_EXTENSIONS = {
    r"ADCX|ADOX": ("adx",),
    r"BLS(I|MSK|R)\d": ("bmi",),
    r"MULX": ("bmi2",),
    r"(RD|WR)PKRU": ("pku",),
    r"(INC|RD|SAVEPREV|RSTOR)SSP|WRU?SS|(SET|CLR)SSBSY": ("shstk",),
    r"X[GS]ETBV": ("xsave",),
    r"XBEGIN|XABORT": ("rtm",),
    r"SWAPGS": (_LONG_MODE,),
    r"(LD|ST)MXCSR": ("sse",),
    r"V(LD|ST)MXCSR|V(RCP|R?SQRT)S[SD][rm]": ("avx",),
    r"NOOP[WLQ]": ("nopl",),
    r"PREFETCH$": ("prfchw", "3dnow"),
}
# The same for x87's later instructions, whose records ask for x87 alone.
_LATER_X87 = {r"ISTT_FP": ("sse3",), r"U?COM_FIP?r": ("cmov", "sse", _LONG_MODE)}
# APX has a feature for each of its parts. What is in none of these needs its registers.
_PARTS_OF_APX = {
    r"(PUSH|POP)2": "push2pop2",
    r"(PUSH|POP)P": "ppx",
    r"CCMP|CTEST": "ccmp",
    r"CFCMOV": "cf",
    r"\w+_NF": "nf",
    r"\w+_ND": "ndd",
    r"\w+ZU": "zu",
    r"": "egpr",
}
_EVEX_DEFAULT = ["HasAVX512"]
_X87_OPCODES = range(0xD8, 0xE0)
_OF_THE_386 = re.compile(
    r"(S|L)(LDT|GDT|IDT|MSW)|(STR|LTR)\d?\d?[rm]|VER[RW]|(LAR|LSL)\d|CLTS|JCC|SETCC|SH[LR]D|BS[FR]|BT[CRS]?\d"
    r"|MOV(\d\d(cr|rc|dr|rd)|[SZ]X)|IMUL|(PUSH|POP)[FG]S|L[FGS]S|TRAP|UD[12]"
)
# LLVM has no feature for these. Every processor that has the feature has them, and so do some others.
_AT_LEAST_WITH = {
    r"BSWAP|L?CMPXCHG|L?XADD|INVD|WBINVD|INVLPG$|CPUID|RDTSC$|(RD|WR)MSR$|RSM": "cx8",
    r"SYSCALL|SYSRET|RDPMC": "64bit",
}


class Unstated:
    def __init__(self, records: RecordSet) -> None:
        self._features = {record.string("Name"): record for record in records.of_class("SubtargetFeature")}
        self._modes = {name for name in self._features if name.endswith("bit-mode")}
        self._place = records.classes["X86Inst"].place
        self._alike: dict[tuple[object, ...], list[Record]] = defaultdict(list)
        self._namesakes: dict[str, list[Record]] = defaultdict(list)
        for record in records.of_class("X86Inst"):
            self._alike[_opcode(record)].append(record)
            self._namesakes[_word(record)].append(record)

    def of(self, record: Record, stated: Stated) -> Iterator[Predicate]:
        if "X86Inst" not in record.classes or record.ref("Form") == "Pseudo":
            return
        needed = {name for predicate in stated(record) for name in _wanted(predicate)}
        part_of_apx = self._part_of_apx(record)
        if not needed - self._modes:
            yield from self._extension(record, stated, is_apx=bool(part_of_apx))
        yield from (
            self._one_of(needs) for start, needs in _LATER_X87.items() if re.match(start, record.name)
        )
        if record.refs("Predicates") == _EVEX_DEFAULT:
            yield from self._beyond_the_default(record, stated)
        if part_of_apx and part_of_apx not in needed:
            yield self._implied(has(part_of_apx), "It has one of APX's encodings.")
        if (part_of_apx or _is_64_bit(record)) and _LONG_MODE in self._features:
            yield self._implied(has(_LONG_MODE), "Only 64-bit mode can encode it.")

    def _extension(self, record: Record, stated: Stated, is_apx: bool) -> Sequence[Predicate]:
        """The predicates of a record that names no feature."""
        for start, choices in _EXTENSIONS.items():
            if re.match(start, record.name):
                return [self._one_of(choices)]
        is_legacy, opcode_map = record.ref("OpEnc") == "EncNormal", record.ref("OpMap")
        if is_legacy and opcode_map == "OB":
            return [self._one_of(("x87",))] if record.integer("Opcode") in _X87_OPCODES else []
        if _OF_THE_386.match(record.name):
            return []
        if is_apx:
            originals = [other for other in self._namesakes[_word(record)] if not self._part_of_apx(other)]
            has_baseline = any(other.ref("OpMap") == "OB" for other in originals)
            return [] if has_baseline else self._shared(originals, stated)
        for start, feature in _AT_LEAST_WITH.items():
            if re.match(start, record.name):
                return [self._unknown(any_of((has(feature), UNKNOWN)))]
        return self._shared(self._alike[_opcode(record)], stated) or [self._unknown(UNKNOWN)]

    def _beyond_the_default(self, record: Record, stated: Stated) -> list[Predicate]:
        """A later extension's form can be left with its base class's predicate, as one of vminmaxps is."""
        relatives = [
            other
            for other in self._alike[_opcode(record)]
            if _vector_length(other) == _vector_length(record) and other.refs("Predicates") != _EVEX_DEFAULT
        ]
        return [each for each in self._shared(relatives, stated) if _wanted(each) - self._modes]

    def _shared(self, relatives: Sequence[Record], stated: Stated) -> list[Predicate]:
        """What all those ask for that name a feature at all."""
        lists = [[p for p in stated(other) if _wanted(p) - self._modes] for other in relatives]
        lists = list(filter(None, lists))
        needs = [{predicate.requirement for predicate in predicates} for predicates in lists]
        return [p for p in lists[0] if all(p.requirement in each for each in needs)] if lists else []

    def _part_of_apx(self, record: Record) -> str | None:
        is_promoted = record.ref("OpEnc") == "EncEVEX" and re.search(r"_(EVEX|NF)", record.name)
        if is_promoted or record.ref("OpMap") == "T_MAP4" or record.ref("explicitOpPrefix") == "ExplicitREX2":
            parts = (name for start, name in _PARTS_OF_APX.items() if re.match(start, record.name))
            return next(filter(self._features.get, parts), None)
        return None

    def _one_of(self, features: Sequence[str]) -> Predicate:
        if known := [has(name) for name in features if name in self._features]:
            return self._implied(
                any_of(known), "Its record names no feature, but it belongs to this extension."
            )
        return self._unknown(UNKNOWN)

    def _implied(self, condition: Condition, note: str) -> Predicate:
        place = self._features[next(condition.mentions())[0]].place
        return Predicate(f"implied: {condition}", "", None, "", place, condition, note)

    def _unknown(self, condition: Condition) -> Predicate:
        sure = [feature for feature, _ in condition.mentions()]
        note = "LLVM does not say which processors have it." + "".join(f" All with {f} do." for f in sure)
        return Predicate(" without ".join(("unstated", *sure)), "", None, "", self._place, condition, note)


def _wanted(predicate: Predicate) -> set[str]:
    return {feature for feature, is_wanted in predicate.requirement.mentions() if is_wanted}


def _word(record: Record) -> str:
    return re.split(r"[\s{$]", record.string("AsmString"), maxsplit=1)[0]


def _opcode(record: Record) -> tuple[object, ...]:
    return _word(record), record.integer("Opcode"), *map(record.ref, ("OpEnc", "OpMap", "OpPrefix"))


def _vector_length(record: Record) -> tuple[bool, bool]:
    return record.flag("hasVEX_L"), record.flag("hasEVEX_L2")


def _is_64_bit(record: Record) -> bool:
    has_rex = record.ref("OpEnc") == "EncNormal" and (
        record.flag("hasREX_W") or record.flag("hasREX_WPrefix")
    )
    return has_rex or any(operand.type == "GR64" for operand in operands_of(record))
