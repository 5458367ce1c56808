"""A unit's distinct fields, in compressed blocks."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Raw, msgpack

from webref.model.records.record import Field
from webref.store.database import Database, Writer

_BLOCK_SIZE = 32
_BLOCK = msgpack.Decoder(list[Field | None])
_PACKED = msgpack.Decoder(list[Raw])
_FIELD = msgpack.Decoder(Field)


def write_fields(writer: Writer, unit: str, fields: Mapping[int, Field]) -> None:
    def block(number: int) -> bytes:
        ids = range(number * _BLOCK_SIZE, (number + 1) * _BLOCK_SIZE)
        return writer.deflate(msgpack.encode(list(map(fields.get, ids))))

    writer.insert("field_blocks", ((unit, number, block(number)) for number in _block_numbers(fields)))


class FieldReader:
    """A record's fields lie in about a hundred blocks, most of which other records use too."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, unit: str, ids: Collection[int]) -> dict[int, Field]:
        """Past the cache, as a whole unit would push out what pages need."""
        database = self._database
        blocks = {at: database.unpack(_BLOCK, _inflated(database, unit, at)) for at in _block_numbers(ids)}
        return {at: field for at in sorted(ids) if (field := blocks[at // _BLOCK_SIZE][at % _BLOCK_SIZE])}

    def of_record(self, unit: str, ids: Iterable[int]) -> list[Field]:
        return list(map(self._database.memo(_read_field, unit), ids))


def _read_field(database: Database, unit: str, at: int) -> Field:
    """A page needs few of a block's fields, so the others stay packed."""
    block = database.cached(_read_packed, unit, at // _BLOCK_SIZE, growth=2)
    return database.unpack(_FIELD, block[at % _BLOCK_SIZE])


def _read_packed(database: Database, unit: str, number: int) -> list[Raw]:
    return database.unpack(_PACKED, _inflated(database, unit, number))


def _inflated(database: Database, unit: str, number: int) -> bytes:
    found = database.column("SELECT data FROM field_blocks WHERE unit = ? AND number = ?", unit, number)
    return database.inflate(found[0] if found else b"")


def _block_numbers(ids: Collection[int]) -> list[int]:
    return sorted({field_id // _BLOCK_SIZE for field_id in ids})
