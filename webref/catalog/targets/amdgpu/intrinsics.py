"""What is particular to AMDGPU's image and buffer intrinsics."""

from collections.abc import Iterable, Iterator

from webref.catalog.targets.amdgpu.opcodes import PSEUDO_MAPPING_CLASS
from webref.model.places import Place
from webref.model.records.record import Record, RecordSet

# Several intrinsics become one DAG node, with a constant that says whether a buffer access has an index, or
# which texture operation it is. These are the parts of names that the constant can rule out.
_RULED_OUT = {
    "int_amdgcn_raw_": ("_IDXEN", "_BOTHEN"),
    "int_amdgcn_struct_": ("_OFFSET", "_OFFEN"),
    "int_r600_tex": ("TEX_",),
}


def image_base_opcodes(records: RecordSet) -> Iterator[tuple[str, str, Place]]:
    """Each image intrinsic, a base opcode that the tables give it, and the row that does."""
    with_16_bit_gradients = {row.ref("G"): row for row in records.of_class("MIMGG16Mapping")}
    for row in records.of_class("ImageDimIntrinsicInfo"):
        intrinsic, base = row.ref("Intr") or "", row.ref("BaseOpcode") or ""
        yield intrinsic, base, row.place
        if mapping := with_16_bit_gradients.get(base):
            yield intrinsic, mapping.ref("G16") or "", mapping.place


def untied_forms(records: RecordSet) -> dict[str, str]:
    """Only the tied `_mac` form of a wide MFMA has patterns. It is emitted as the untied one."""
    rows = records.of_class("MFMATable")
    untied = {row.string("FMAOp"): row.name for row in rows if not row.flag("IsMac")}
    return {row.name: untied[key] for row in rows if (key := row.string("FMAOp")) in untied}


def can_select(intrinsic: str, record: Record, has_real_form: bool) -> bool:
    """V_CMPX repeats V_CMP's patterns, which win; and some pseudos have patterns but no encoding yet."""
    if not has_real_form and PSEUDO_MAPPING_CLASS in record.classes:
        return False
    modes = next((modes for start, modes in _RULED_OUT.items() if intrinsic.startswith(start)), ())
    return not any(part in record.name for part in ("V_CMPX_", *modes))


def image_argument_names(records: RecordSet, intrinsic: Record) -> list[str]:
    """Of an image intrinsic's first arguments: its data, its mask and its address."""
    profile = records.get(intrinsic.ref("P"))
    if profile is None or "AMDGPUDimProfile" not in profile.classes:
        return []

    def names(field: str) -> Iterable[str]:
        return (records[argument].string("Name") for argument in profile.refs(field))

    return [*names("DataArgs"), *([] if profile.flag("IsAtomic") else ["dmask"]), *names("AddrArgs")]
