"""A unit's distinct fields, in compressed blocks."""

from collections.abc import Collection, Mapping

from msgspec import msgpack

from webref.model.records import Field
from webref.store.database import Database, Writer

_BLOCK_SIZE = 32
_MOST_CACHED_AT_ONCE = 1024
_BLOCK = msgpack.Decoder(list[Field | None])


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
        numbers = _block_numbers(ids)
        # A whole unit would push out what pages need.
        database, is_few = self._database, len(numbers) < _MOST_CACHED_AT_ONCE
        blocks = {
            number: database.cached(_read_block, unit, number, growth=3)
            if is_few
            else _read_block(database, unit, number)
            for number in numbers
        }
        return {at: field for at in sorted(ids) if (field := blocks[at // _BLOCK_SIZE][at % _BLOCK_SIZE])}


def _read_block(database: Database, unit: str, number: int) -> list[Field | None]:
    found = database.column("SELECT data FROM field_blocks WHERE unit = ? AND number = ?", unit, number)
    return database.unpack(_BLOCK, database.inflate(found[0] if found else b""))


def _block_numbers(ids: Collection[int]) -> list[int]:
    return sorted({field_id // _BLOCK_SIZE for field_id in ids})
