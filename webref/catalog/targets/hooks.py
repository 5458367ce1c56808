"""What the catalog asks about a target. The answers here suit one whose records say everything."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar

from webref.catalog.context import Context
from webref.model.descriptions.passages import Hardware
from webref.model.facts import Notice
from webref.model.instructions.instruction import Operand
from webref.model.instructions.operand_syntax import LabelledText, SyntaxLine
from webref.model.places import Place
from webref.model.processors import Condition, Predicate
from webref.model.records.record import Record, RecordSet


class TargetHooks:
    """One instance serves one unit's records. Get it with `context.shared(target_hooks)`."""

    def __init__(self, records: RecordSet) -> None:
        self.records = records

    # Instructions

    mapping_titles: ClassVar[Mapping[str, str]] = {}  # what to call its InstrMappings
    # The FilterClass of the mapping from pseudos to their real forms, whose rows are no twins.
    pseudo_mapping_class: ClassVar[str | None] = None

    def mnemonic(self, word: str) -> str:
        """The mnemonic that an assembly string's first word stands for."""
        return word

    def printed_suffix(self, record: Record) -> str:
        """What the printer's C++ appends to the mnemonic."""
        return ""

    def syntax(self, text: str, dialect: str) -> tuple[str, str]:
        """An assembly string and its AsmVariantName, as pages show them."""
        return text, dialect

    def written_syntax(self, record: Record) -> str:
        """Its assembly string with what the printer's C++ adds. Empty where `syntax` says it all."""
        return ""

    def operand_words(self, name: str, types: Mapping[str, Record | None], pseudo: Record) -> tuple[str, str]:
        """What to call an operand of an assembly string, and what it takes. `pseudo` may be the record."""
        kind = types.get(name)
        if kind is None:
            return name, ""
        return name, (kind.ref("RegClass") or kind.ref("Type") or "") if kind.is_anonymous else kind.name

    def optional_words(self, name: str, kind: Record) -> str:
        """How an optional operand is written; empty where it never is."""
        return name

    def pseudo_real_pairs(self) -> Iterable[tuple[Record, Record]]:
        """Each pseudo with a record that it is emitted as, beyond what PseudoInstExpansion states."""
        return ()

    def is_stand_in(self, pseudo: Record) -> bool:
        """Whether it stands for its real forms until the code is emitted."""
        return False

    def operation_of(self, pseudo: Record) -> str:
        """A name that the pseudos for each encoding of an instruction share, where that is known."""
        return ""

    def base_opcode(self, record: Record) -> str | None:
        """The record that joins the forms of an operation that has no pseudo."""
        return None

    def documented_syntax(self, context: Context) -> Iterable[SyntaxLine | Notice]:
        """The lines of the instruction lists in LLVM's docs."""
        return ()

    def documented_operands(self, context: Context) -> Iterable[LabelledText]:
        """The sections that those lines refer to."""
        return ()

    # Formulas

    def is_source_modifier(self, complex_pattern: Record) -> bool:
        """Whether it stands for its first operand, perhaps negated or the like."""
        return False

    def is_special_form(self, record: Record) -> bool:
        """Whether it adds something, such as a mask, to what the opcode's plain form does."""
        return False

    def is_told_by_processors(self, predicate: Record) -> bool:
        """Whether a formula that names its processors need not name this predicate of its pattern."""
        return False

    def fixed_modes(self, written: Record) -> list[str]:
        """The switches that are on in this form of an opcode, though no pattern says so."""
        return []

    def is_mode(self, operand: Operand, value: int | None) -> bool:
        """Whether giving it this value chooses how the instruction works, and not what it works on."""
        return False

    def goes_unsaid(self, operand: Operand, value: int | None) -> bool:
        """Whether a formula can leave out what a pattern gives to an operand. None is for no number."""
        return False

    def written_operands(self, selected: Record, written: Record) -> dict[str, str]:
        """The names that a pseudo's operands have in its real form, where these differ."""
        return {}

    # Processors

    # The file beside the unit's root that defines the getters of its predicates. Name it only where the
    # assembler tests next to nothing, as the processors of an opcode then follow the code generator.
    subtarget_header: ClassVar[str | None] = None
    renamed_getters: ClassVar[Mapping[str, str]] = {}  # those that a predicate calls by a stale name
    # Whether the assembler tests all that an encoding needs, so that C++ predicates only guide the selector.
    assembler_decides: ClassVar[bool] = False

    def modes(self, features: frozenset[str]) -> dict[str, frozenset[str]]:
        """A processor's features, by record, in each way that it can run. The default comes first."""
        return {}

    def generation(self, features: frozenset[str]) -> str:
        return ""

    def hardware(self, context: Context, processors: Iterable[str]) -> Iterable[Hardware | Notice]:
        """The products and documents of the processors."""
        return ()

    def completed_condition(self, stated: Condition) -> Condition:
        """A predicate's, with the other features from which C++ infers those that it names."""
        return stated

    def implicit_predicates(self, record: Record) -> tuple[str, ...]:
        """Those that C++ applies to an instruction, besides those that it lists."""
        return ()

    def unstated_predicates(
        self, record: Record, stated: Callable[[Record], Sequence[Predicate]]
    ) -> Iterable[Predicate]:
        """What an instruction needs, though its record does not say so."""
        return ()

    # The decoder's table

    numbers_registers_by_encoding: ClassVar[bool] = True  # an operand's value is its register's HWEncoding

    def decoding_traits(self, record: Record) -> dict[str, int]:
        """What the target's `Dialect` needs to know of an instruction."""
        return {}

    def printed_syntax(self, record: Record, traits: dict[str, int], syntax: str) -> str:
        """With the text that the printer's C++ adds."""
        return syntax

    def decoding_symbols(self) -> dict[str, dict[int, tuple[str, ...]]]:
        """Names for operands' values, by the kind of operand."""
        return {}

    # Intrinsics

    def tabled_intrinsics(self) -> Iterable[tuple[str, str, Place]]:
        """Each intrinsic's record, a base opcode that a table gives it, and the row that does."""
        return ()

    def emitted_forms(self) -> dict[str, str]:
        """The instructions that patterns select but that are emitted as others, with those others."""
        return {}

    def can_select(self, intrinsic: str, record: Record, has_real_form: bool) -> bool:
        """False where the patterns suggest a selection that C++ rules out."""
        return True

    def argument_names(self, intrinsic: Record) -> list[str]:
        """Of an intrinsic's first arguments, where records name them."""
        return []
