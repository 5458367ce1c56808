"""Features that the triple turns on rather than the processor: ARM's Thumb, and X86's address size."""

from webref.model.records.record import RecordSet

# For each mode, its feature and the feature that a processor needs to enter it, as in -mattr.
_MODES = (
    {"arm": (None, None), "thumb": ("thumb-mode", "v4t")},
    {"64-bit": ("64bit-mode", "64bit"), "32-bit": ("32bit-mode", None), "16-bit": ("16bit-mode", None)},
)
_ALSO_ON = {"64-bit": ("sse", "sse2")}


def modes(records: RecordSet, features: frozenset[str]) -> dict[str, frozenset[str]]:
    named = {record.string("Name"): record.name for record in records.of_class("SubtargetFeature")}
    for choices in _MODES:
        switches = [switch for switch, _ in choices.values() if switch]
        if all(switch in named and named[switch] not in features for switch in switches):
            return {
                mode: features | {named[name] for name in (switch, *_ALSO_ON.get(mode, ())) if name in named}
                for mode, (switch, needed) in choices.items()
                if needed is None or named.get(needed) in features
            }
    return {}
