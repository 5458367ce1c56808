"""The intrinsics that C programmers type: the functions and macros of Clang's intrinsic headers."""

from typing import ClassVar, Final

from msgspec import Struct

from webref.model.facts import Fact
from webref.model.intrinsics.calls import Declaration
from webref.model.intrinsics.compiled import Compilation
from webref.model.places import Place

C_INTRINSIC: Final = "c-intrinsic"


class Block(Struct, frozen=True, omit_defaults=True, gc=False):
    text: str
    is_code: bool = False


class Documentation(Struct, frozen=True, omit_defaults=True):
    """The comment above a definition."""

    blocks: tuple[Block, ...]
    parameters: dict[str, tuple[Block, ...]] = {}
    returns: tuple[Block, ...] = ()

    @property
    def summary(self) -> str:
        return next((block.text for block in self.blocks if not block.is_code), "")

    @property
    def text(self) -> str:
        sections = {**self.parameters, **({"Returns": self.returns} if self.returns else {})}
        titled = (f"{title}: " + "\n".join(block.text for block in own) for title, own in sections.items())
        return "\n\n".join((*(block.text for block in self.blocks), *titled))


class Kin(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where a name stands in its family. Each part is as the names spell it, and can be empty."""

    name: str
    form: str = ""  # what else tells it apart, such as `vx` or `lane`
    element: str = ""
    width: str = ""
    policy: str = ""  # of masking


class Family(Fact, kw_only=True):
    """The names of one operation."""

    kind: ClassVar[str] = "c-intrinsic family"
    members: tuple[Kin, ...]


class CIntrinsic(Struct, kw_only=True, omit_defaults=True):
    name: str
    header: str
    is_implicit: bool = False  # Clang includes the header by itself
    declarations: tuple[Declaration, ...]
    is_macro: bool = False  # so its declaration is inferred
    place: Place | None = None  # in a header
    origin: Place | None = None  # in the .td file that the header is generated from
    difference: str = ""  # between what clang declares and what the tree does
    requires: str = ""  # as Clang writes it
    streaming_requires: str = ""  # what will do instead in a function that is `__arm_streaming`
    features: tuple[str, ...] = ()  # one way to meet `requires`
    flags: tuple[str, ...] = ()
    processors: tuple[str, ...] | None = None  # None where they follow from `requires`
    documentation: Documentation | None = None
    family: str = ""  # the name of its `Family`
    builtins: tuple[str, ...] = ()
    intrinsics: tuple[str, ...] = ()
    ir: str = ""
    compiled: tuple[Compilation, ...] = ()
    compiled_as: str = ""  # where it was not compiled: a name of the same builtin that was
    # Each principal mnemonic, and its records: the first that a processor has gives the timing there.
    timed: tuple[tuple[str, tuple[str, ...]], ...] = ()


class ClangFeatures(Fact, kw_only=True):
    """The features that clang gives each processor that it knows, under the empty name."""

    kind: ClassVar[str] = "clang features"
    processors: dict[str, tuple[str, ...]]


class Ported(Fact, kw_only=True):
    """What the portable IR of another unit's C intrinsic compiles to here. `ported_name` names it."""

    kind: ClassVar[str] = "ported code"
    compilations: tuple[Compilation, ...]


def ported_name(unit: str, name: str) -> str:
    return f"{unit}/{name}"


class CIntrinsics(Fact, kw_only=True):
    """What one page is drawn from: a name, in each header that has it, or all names of a shared page."""

    kind: ClassVar[str] = C_INTRINSIC
    members: tuple[CIntrinsic, ...]
