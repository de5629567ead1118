"""The numbered lines of what is to be labelled."""

import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._types import PathLike

Source: TypeAlias = PathLike | Sequence[str] | NDArray[Any]


class _Utf8(io.RawIOBase):
    def __init__(self, path: PathLike) -> None:
        self._file = _native.Utf8File(path)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        content = self._file.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)


def numbered(source: Source) -> Iterator[tuple[int, str]]:
    """Each line with its number from 1, but for a file's blank lines. It can be called again."""
    if isinstance(source, str | os.PathLike):
        return _of_file(Path(source).expanduser())
    if not isinstance(source, Sequence | np.ndarray):
        raise TypeError(f"give a path, a list or an array, not {type(source).__name__}")
    return enumerate(map(_as_text, source), 1)


def _as_text(row: object) -> str:
    if isinstance(row, _native.Position):
        raise TypeError("give each Position's text, and a Game that says who moved first")
    if isinstance(row, np.ndarray):
        # Boards are often floats, and 1.0 is 1.
        return str(row.tolist()).replace(".0,", ",").replace(".0]", "]").replace(" ", "")
    return str(row).encode(errors="replace").decode().strip() or "start"


def _of_file(path: Path) -> Iterator[tuple[int, str]]:
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is not a regular file, and the positions are read twice")
    limit = _native.MAX_LINE + 1
    with io.TextIOWrapper(io.BufferedReader(_Utf8(path)), "utf-8", "replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(limit), ""), 1):
            # Enough of a long line is kept for it to be refused.
            rest = line
            while len(rest) == limit and not rest.endswith("\n"):
                rest = file.readline(limit)
            if len(line) == limit or not line.isspace():
                yield number, line.removesuffix("\n")
