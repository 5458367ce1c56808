"""Whether one processor has what a page is about."""

from collections.abc import Sequence

from msgspec import Struct

from webref.queries.builtins.page import BuiltinPage
from webref.queries.c_intrinsics.page import CIntrinsicPage
from webref.queries.compiled.code import CompilesTo
from webref.queries.instructions.availability import Availability
from webref.queries.instructions.opcode import OpcodePage
from webref.queries.intrinsics.page import IntrinsicPage
from webref.queries.naming import Processor
from webref.queries.processors.feature import FeaturePage
from webref.queries.processors.strip import State
from webref.queries.records.record import RecordPage


class Verdict(Struct, frozen=True):
    cpu: str
    state: State
    reason: str = ""
    others: str = ""  # a summary of the processors that do have it

    @property
    def sentence(self) -> str:
        return self.said_of([self.cpu])

    def said_of(self, cpus: Sequence[str]) -> str:
        """Of processors that all have this verdict."""
        names, (has, does) = ", ".join(cpus), ("have", "do") if cpus[1:] else ("has", "does")
        claims = {"present": f"{names} {has} it", "absent": f"{names} {does} not have it"}
        claim = claims.get(self.state, f"Not known for {names}")
        reason = f": {self.reason.rstrip('.')}" * bool(self.reason)
        return f"{claim}{reason}." + f" It is on {self.others}." * bool(self.others)


def verdict_on(page: object, processor: Processor) -> Verdict | None:
    """None for a page of something that no processor has or lacks, such as a class."""
    match page:
        case OpcodePage(availability=Availability() as found):
            return instruction_verdict(found, processor.name)
        case RecordPage() if "GenericInstruction" in page.classes:
            return None  # whether it is legal depends on its types
        case RecordPage(instruction=details) if details and details.availability:
            return instruction_verdict(details.availability, processor.name, details.mode)
        case IntrinsicPage(target_unit=str(unit)) if not page.compiles_to.units and unit != processor.unit:
            return Verdict(processor.name, "unknown", f"it is an intrinsic of {unit}")
        case CIntrinsicPage() if all(each.unit != processor.unit for each in page.definitions):
            return Verdict(processor.name, "absent", f"it is a C intrinsic of {page.unit}")
        case CIntrinsicPage() if any(processor.name in each.only_streaming for each in page.definitions):
            return Verdict(processor.name, "present", "only in an __arm_streaming function")
        case IntrinsicPage() | BuiltinPage() | CIntrinsicPage():
            return _of_code(page.compiles_to, processor)
        case FeaturePage():
            return _of_feature(page, processor.name)
    return None


def instruction_verdict(found: Availability, cpu: str, mode: str = "") -> Verdict:
    if cpu in found.unknown_processors:
        return Verdict(cpu, "unknown", found.doubt())
    if any(cpu in family.processors for family in found.processors.families):
        return Verdict(cpu, "present", mode and f"in {mode} only")
    reason = found.reasons().get(cpu, "")
    if reason.startswith(("spelled", "only")):
        return Verdict(cpu, "absent", f"there it is {reason}")
    is_known = found.processors.count and not found.unknown_processors
    reason = reason and f"it {'is ' * reason.startswith('ruled')}{reason}"
    return Verdict(cpu, "absent", reason, found.processors.summary if is_known else "")


def _of_code(code: CompilesTo, processor: Processor) -> Verdict:
    cpu = processor.name
    own = next((each for each in code.units if each.unit == processor.unit), None)
    if own is None:
        others = " and ".join(each.unit for each in code.units)
        return Verdict(cpu, "unknown", f"it was compiled only for {others}" if others else code.absent)
    if cpu in own.present:
        return Verdict(cpu, "present")
    if error := own.failing.get(cpu):
        return Verdict(cpu, "unknown", f"every example fails there, with {error}")
    reason = own.reasons().get(cpu)
    return Verdict(cpu, "absent", reason) if reason else Verdict(cpu, "unknown")


def _of_feature(page: FeaturePage, cpu: str) -> Verdict:
    if cpu in page.processors:
        return Verdict(cpu, "present")
    if cpu in page.feature.in_some_mode:
        return Verdict(cpu, "present", "in one of its modes")
    if cpu in page.feature.tuned:
        return Verdict(cpu, "present", "for tuning only")
    return Verdict(cpu, "absent", "its record does not turn it on")
