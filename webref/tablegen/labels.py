"""Names for anonymous records that mean something to a reader: `VOPDstOperand<VGPR_32>`."""

from webref.model.records.record import ANONYMOUS_NAME, Field, Record, RecordSet

_MAX_VALUES = 3
_MAX_LENGTH = 120


def add_labels(records: RecordSet) -> None:
    """Sets each anonymous record's `label`: its class, and the values that its arguments decided."""
    labeller = _Labeller(records)
    for record in records:
        if record.is_anonymous:
            labeller.label(record)


class _Labeller:
    def __init__(self, records: RecordSet) -> None:
        self._records = records
        self._telling: dict[str, tuple[list[str], bool]] = {}

    def label(self, record: Record) -> str:
        if not record.label:
            name = record.label = record.parents[0] if record.parents else "def"  # ends any cycle
            names, are_arguments = self._telling_fields(name)
            fields = [field for field in map(record.field, names) if field]
            values = ", ".join(self._show(field, bare=are_arguments) for field in fields)
            cut = values if len(values) <= _MAX_LENGTH else values[:_MAX_LENGTH] + "…"
            record.label = f"{name}<{cut}>"
        return record.label

    def _show(self, field: Field, *, bare: bool) -> str:
        value = ANONYMOUS_NAME.sub(lambda name: self._label_of(name[0]), " ".join(field.value.split()))
        return value if bare else f"{field.name}={value}"

    def _label_of(self, name: str) -> str:
        record = self._records.get(name)
        return name if record is None else self.label(record)

    def _telling_fields(self, class_name: str) -> tuple[list[str], bool]:
        """The fields to show, and whether they are the class's leading arguments, unchanged and in order."""
        if class_name not in self._telling:
            found = self._records.classes.get(class_name)
            fields = list(found.fields()) if found else []
            copies = {field.value: field.name for field in reversed(fields)}
            args = self._records.template_args.get(class_name, ())[:_MAX_VALUES]
            held = [copies.get(f"{class_name}:{arg.name}", "") for arg in args]
            if held and held[0]:
                self._telling[class_name] = [*held, ""][: [*held, ""].index("")], True
            else:
                dependent = [field.name for field in fields if f"{class_name}:" in field.value]
                self._telling[class_name] = dependent[:_MAX_VALUES], False
        return self._telling[class_name]
