"""The file that defines each record and C++ symbol, for a whole snapshot at once."""

from webref.store.database import Database


def record_files(database: Database) -> dict[tuple[str, str], str]:
    """By unit and name: that of the outermost statement that makes the record."""
    sql = (
        "SELECT records.unit, name, path FROM records JOIN steps "
        "ON steps.unit = records.unit AND steps.origin = records.origin AND depth = 0 WHERE label = ''"
    )
    return {(unit, name): path for unit, name, path in database.rows(sql)}


def symbol_files(database: Database) -> list[tuple[str, str, str]]:
    """Each C++ symbol's scope, name and file."""
    return database.rows(
        "SELECT DISTINCT scope, name, path FROM symbols JOIN files ON files.id = file "
        "WHERE path NOT LIKE '%.td' AND kind NOT IN ('local', 'parameter')"
    )
