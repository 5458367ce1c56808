"""What `explain` is asked, and what it answers."""

from msgspec import Struct

from webref.listings.amdgpu.resources import GpuDetails, Resources

WHOLE = "all"  # the value of `loop` that takes all instructions for one loop's body

_WIDTHS = (32, 48, 64)
_MOST_UNFOLDED = 3


class ExplainRequest(Struct, frozen=True):
    text: str = ""
    cpu: str = ""
    loop: str = ""  # for llvm-mca: a loop's `line`, a label at its header, or WHOLE
    source_file: str = ""  # whose lines `source_line` counts; by default the one that `.file` names


class Line(Struct, kw_only=True, gc=False):
    """An instruction."""

    line: int
    text: str
    mnemonic: str | None  # the name of its opcode's page
    note: str  # its meaning, or what is particular to this line
    waits_for: tuple[int, ...] = ()
    is_particular: bool = False  # the note is about this line, and not about its opcode
    kind: str
    latency: str = ""  # in cycles; a range where it depends on what the text does not tell
    labels: tuple[str, ...] = ()
    address: int | None = None
    source_line: int | None = None
    target: int | None = None  # the line that it branches to
    lane: int | None = None  # the column of its arrow, 0 being the nearest
    loop: int | None = None  # the innermost that it is in
    spill: str = ""  # spill or reload, by the compiler's comment
    pieces: tuple[
        str, ...
    ] = ()  # the text, cut: what stands before the mnemonic, it, then text and registers in turn


class Loop(Struct, kw_only=True):
    line: int  # of its header, where each iteration starts
    label: str
    first: int
    last: int  # lines between these two can belong to other code
    instructions: int
    depth: int
    parent: int | None


class Throughput(Struct, kw_only=True):
    """What llvm-mca makes of a loop's instructions, run in their order."""

    loop: int | None
    instructions: int
    cycles: float | None = None  # for an iteration
    block_throughput: float | None = None  # the same, if nothing depended on anything
    ipc: float | None = None
    bottleneck: str = ""
    pressure: list[tuple[str, float]] = []  # the busiest resources, with their cycles in an iteration
    left_out: list[int] = []  # the lines that llvm-mca was not given
    command: str = ""
    error: str = ""


class Function(Struct, kw_only=True):
    name: str  # empty for code before any label
    resources: Resources
    gpu: GpuDetails | None = None
    classes: dict[str, int]  # its instructions by class, the commonest first
    spills: int | None  # instructions; None where the text has no compiler's comments to tell
    reloads: int | None
    loops: list[Loop]
    lines: list[Line]

    @property
    def loops_by_line(self) -> dict[int, Loop]:
        return {loop.line: loop for loop in self.loops}

    @property
    def lanes(self) -> int:
        return max((line.lane + 1 for line in self.lines if line.lane is not None), default=0)

    @property
    def width(self) -> int:
        """A column of so many characters holds its lines, or all but the longest."""
        longest = max(len(line.text) for line in self.lines)
        return next((width for width in _WIDTHS if longest <= width), _WIDTHS[-1])

    @property
    def spilling(self) -> str:
        """In words; empty where the text does not tell."""
        counts = {"VGPR": self.gpu.spilled_vgprs, "SGPR": self.gpu.spilled_sgprs} if self.gpu else {}
        counts |= {"store": self.spills, "reload": self.reloads}
        found = ", ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
        # llc's comments leave out the SGPRs that go to a VGPR's lanes.
        is_told = counts["SGPR"] is not None if self.gpu else self.spills is not None
        return found or ("none" if is_told else "none to memory" if self.spills == 0 else "")


class ExplainPage(Struct, kw_only=True):
    unit: str
    cpu: str | None = None
    read_as: str = ""  # empty for the empty form
    notices: list[str] = []
    functions: list[Function] = []
    throughput: Throughput | None = None
    registers: dict[str, tuple[str, ...]] = {}  # each as it is written, with the smallest that it is made of
    processors: list[str] = []

    def leading_functions(self) -> list[int]:
        """The positions of those to show unfolded: the first few, and only kernels where there are any."""
        kernels = [
            at for at, function in enumerate(self.functions) if function.gpu and function.gpu.is_kernel
        ]
        return (kernels or list(range(len(self.functions))))[:_MOST_UNFOLDED]
