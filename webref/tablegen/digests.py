"""Identities for records that do not depend on `anonymous_N` numbers, which change with any edit."""

from hashlib import blake2b

from webref.model.records.record import ANONYMOUS_NAME, Record, RecordSet

_SIZE = 16


def add_digests(records: RecordSet) -> None:
    """Sets each record's `digest` and `class_digest`."""
    digester = _Digester(records)
    for record in records:
        digester.digest(record)


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=_SIZE).digest())


def _pack(total: int) -> bytes:
    return (total % (1 << 8 * _SIZE)).to_bytes(_SIZE)


class _Digester:
    """A record's digest is the sum of its fields' hashes, so their order does not count and each distinct
    field is hashed once. In a field's text, an anonymous record stands as its own digest."""

    def __init__(self, records: RecordSet) -> None:
        self._records = records
        self._holders = {at for at, field in enumerate(records.table) if "anonymous_" in field.value}
        self._plain = [
            0 if at in self._holders else _hash(f"{field.name}={field.value}")
            for at, field in enumerate(records.table)
        ]
        self._resolved: dict[int, tuple[int, int]] = {}
        self._open: set[str] = set()

    def digest(self, record: Record) -> None:
        if record.digest:
            return
        self._open.add(record.name)
        values = sum(map(self._plain.__getitem__, record.field_ids))
        classes = _hash(" ".join(sorted(record.classes)))
        for field_id in self._holders.intersection(record.field_ids):
            value_hash, class_hash = self._resolved.get(field_id) or self._resolve(field_id)
            values += value_hash
            classes += class_hash
        self._open.remove(record.name)
        record.digest, record.class_digest = _pack(values), _pack(classes)

    def _resolve(self, field_id: int) -> tuple[int, int]:
        field = self._records.table[field_id]
        # A record under way is one that names itself; a number that is no record is a defm's prefix.
        named = [self._records.get(name) for name in ANONYMOUS_NAME.findall(field.value)]
        held = [record for record in named if record and record.name not in self._open]
        for record in held:
            self.digest(record)
        digests = {record.name: record.digest.hex() for record in held}
        text = ANONYMOUS_NAME.sub(lambda name: digests.get(name[0], "anonymous"), field.value)
        hashes = (
            _hash(f"{field.name}={text}"),
            _hash(field.name + "".join(r.class_digest.hex() for r in held)),
        )
        if self._open.isdisjoint(record.name for record in named if record):
            self._resolved[field_id] = hashes
        return hashes
