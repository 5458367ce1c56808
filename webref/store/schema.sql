-- The snapshot format, version 1.
--
-- index/NAME/snapshot.sqlite is the system of record; `PRAGMA user_version` is the format's version.
-- index/NAME/search-BUILD/ is a Whoosh index, which can be rebuilt from the SQLite file alone.
-- index/.names/NAME.json maps each path that the name has ever held to its SHA-256, and outlives `remove`.
--
-- "Packed" means MessagePack of the webref.model type named beside it. The ids of fields, shapes and origins
-- count within their unit, so that units can be written apart and merged by copying rows.

CREATE TABLE manifest (json TEXT NOT NULL);  -- one row: model.manifest.Manifest

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    sha256 TEXT NOT NULL,
    size INTEGER NOT NULL,
    line_count INTEGER NOT NULL
);

CREATE TABLE chunks (
    file INTEGER NOT NULL,
    number INTEGER NOT NULL,  -- from 0; each chunk is 128 lines
    data BLOB NOT NULL,       -- Zstandard of the exact bytes
    PRIMARY KEY (file, number)
);

-- Each distinct (name, value, place) of a unit, once. Neighbours are alike, so they are compressed together.
CREATE TABLE field_blocks (
    unit TEXT NOT NULL,
    number INTEGER NOT NULL,  -- holds the 32 ids from number * 32
    data BLOB NOT NULL,       -- Zstandard of a packed list of model.records.record.Field, nil for an unused id
    PRIMARY KEY (unit, number)
);

-- A shape is a list of superclasses that records share.
CREATE TABLE shapes (
    unit TEXT NOT NULL,
    id INTEGER NOT NULL,
    classes TEXT NOT NULL,  -- names, bases first, parted by spaces
    parents TEXT NOT NULL,  -- the direct ones
    PRIMARY KEY (unit, id)
) WITHOUT ROWID;

CREATE TABLE shape_classes (
    class TEXT NOT NULL,
    unit TEXT NOT NULL,
    shape INTEGER NOT NULL,
    PRIMARY KEY (class, unit, shape)
) WITHOUT ROWID;

-- The chains that made records, a row for each step, outermost first.
CREATE TABLE steps (
    unit TEXT NOT NULL,
    origin INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    kind TEXT NOT NULL,
    path TEXT NOT NULL,
    line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    PRIMARY KEY (unit, origin, depth)
) WITHOUT ROWID;
CREATE INDEX steps_by_place ON steps (line, path);

-- A record of Intrinsics.td is stored under the unit Intrinsics alone.
CREATE TABLE records (
    unit TEXT NOT NULL,
    name TEXT NOT NULL,
    shape INTEGER NOT NULL,
    origin INTEGER NOT NULL,
    is_inline INTEGER NOT NULL,
    label TEXT NOT NULL,
    digest BLOB NOT NULL,
    class_digest BLOB NOT NULL,
    field_ids BLOB NOT NULL  -- 32 bits each, little-endian
);
CREATE UNIQUE INDEX records_by_name ON records (name, unit);
CREATE INDEX records_by_shape ON records (unit, shape);
CREATE INDEX records_by_origin ON records (unit, origin);

CREATE TABLE facts (
    kind TEXT NOT NULL,
    unit TEXT NOT NULL,
    name TEXT NOT NULL,
    data BLOB NOT NULL,  -- Zstandard of the packed subclass of model.facts.Fact that has this kind
    PRIMARY KEY (kind, unit, name)
);

CREATE TABLE entries (
    kind TEXT NOT NULL,
    unit TEXT NOT NULL,
    name TEXT NOT NULL,
    data BLOB NOT NULL,  -- packed model.facts.Entry
    PRIMARY KEY (kind, unit, name)
);
CREATE INDEX entries_by_name ON entries (name COLLATE NOCASE);

CREATE TABLE links (
    relation TEXT NOT NULL,
    source_unit TEXT NOT NULL,
    source TEXT NOT NULL,
    target_unit TEXT NOT NULL,
    target TEXT NOT NULL,
    path TEXT,
    line INTEGER,
    note TEXT NOT NULL
);
CREATE INDEX links_by_source ON links (relation, source);
CREATE INDEX links_by_target ON links (relation, target);

CREATE TABLE notices (unit TEXT NOT NULL, text TEXT NOT NULL);
