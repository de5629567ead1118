"""Labelled files. `docs/reference/python.md` specifies the format."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ._native import UNKNOWN, Game

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as error:
    raise ImportError("labelled files need PyArrow: pip install 'inarow[parquet]'") from error

VERSION = 2
PART_VERSION = 1
_KEY = b"inarow"
# The cells in a row group, whatever the size of the parts that it is made from.
_GROUP_CELLS = 1 << 22


def _schema(game: Game) -> Any:
    return pa.schema(
        {
            "line": pa.int64(),
            "position": pa.string(),
            "board": pa.list_(pa.int8(), game.cells),
            "to_move": pa.int8(),
            "value": pa.int8(),
            "plies": pa.int16(),
            "move_values": pa.list_(pa.int8(), game.actions),
            "move_plies": pa.list_(pa.int16(), game.actions),
            "error": pa.string(),
        }
    )


def part(game: Game, columns: dict[str, Any]) -> bytes:
    """One part's rows, from lists and arrays with the columns' names."""

    def array(values: Any, kind: Any) -> Any:
        if pa.types.is_fixed_size_list(kind):
            return pa.FixedSizeListArray.from_arrays(values.ravel(), kind.list_size)
        return pa.array(values, kind)

    schema, sink = _schema(game), pa.BufferOutputStream()
    table = pa.table([array(columns[field.name], field.type) for field in schema], schema=schema)
    pq.write_table(table, sink, write_page_checksum=True)
    return bytes(sink.getvalue())


def join(parts: Iterable[Path], file: BinaryIO, game: Game, about: dict[str, Any]) -> None:
    """Writes the parts as one file, whose bytes do not depend on where they were cut."""
    about = {"version": VERSION, "game": game.to_dict(), **about}
    about["identity"] = json.loads(game.identity)
    schema = _schema(game).with_metadata({_KEY: json.dumps(about)})
    size = _GROUP_CELLS // game.cells
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        held, rows = [schema.empty_table()], 0
        for path in parts:
            held.append(_read_part(path).cast(schema))
            rows += len(held[-1])
            while rows >= size:
                table = pa.concat_tables(held).combine_chunks()
                writer.write_table(table[:size])
                held, rows = [table[size:]], rows - size
        writer.write_table(pa.concat_tables(held).combine_chunks())


@contextmanager
def _opened(path: Path, **options: bool) -> Iterator[Any]:
    """Given a path, PyArrow would take `name:` in it for a URI, and `a=1/` for a partition."""
    with path.open("rb") as file, pq.ParquetFile(file, **options) as parquet:
        yield parquet


def _read_part(path: Path) -> Any:
    try:
        with _opened(path, page_checksum_verification=True) as file:
            return file.read(use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{path} is damaged: delete it and run again ({error})") from error


def about(path: Path) -> dict[str, Any]:
    """What a labelled file says about itself."""
    try:
        with _opened(path) as file:
            found: dict[str, Any] = json.loads((file.schema_arrow.metadata or {})[_KEY])
    except (pa.ArrowInvalid, KeyError) as error:
        raise ValueError(f"{path} is not a file that inarow labelled") from error
    if found["version"] > VERSION:
        raise ValueError(
            f"{path} has format version {found['version']}, and this release reads up to {VERSION}"
        )
    return found


def survey(path: Path) -> Iterator[tuple[int, int, list[dict[str, Any]]]]:
    """For each stretch of a file: its rows, how many are not wholly proved, and the bad ones."""
    columns = ["line", "position", "error", "move_values"]
    with _opened(path) as file:
        for rows in file.iter_batches(columns=columns, use_threads=False):
            unproved = (_matrix(rows["move_values"]) == UNKNOWN).any(axis=1)
            bad = rows.filter(rows["error"].is_valid()).select(["line", "position", "error"])
            yield len(rows), int(unproved.sum()), bad.to_pylist()


def read(path: Path) -> dict[str, Any]:
    """The fields of `Labels`."""
    game = Game(**about(path)["game"])
    with _opened(path) as file:
        table = file.read(use_threads=False)
    fields = {name: _matrix(table[name].combine_chunks()) for name in ("move_values", "move_plies")}
    fields["board"] = _matrix(table["board"].combine_chunks()).reshape(-1, *game.shape)
    fields |= {name: np.array(table[name]) for name in ("line", "to_move", "value", "plies")}
    errors = {row: error for row, error in enumerate(table["error"].to_pylist()) if error}
    return fields | {"game": game, "position": table["position"].to_pylist(), "errors": errors}


def _matrix(lists: Any) -> Any:
    return np.array(lists.flatten()).reshape(-1, lists.type.list_size)
