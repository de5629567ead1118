"""The kinds of argument that many functions take."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from ._native import Game, Position, Solver

GameLike: TypeAlias = Game | str
PositionLike: TypeAlias = Position | str | NDArray[Any] | Sequence[int] | Sequence[Sequence[int]]
Positions: TypeAlias = Iterable[PositionLike] | NDArray[Any]
PathLike: TypeAlias = str | os.PathLike[str]
Player: TypeAlias = Literal["X", "O"]
Value: TypeAlias = Literal["win", "draw", "loss", "unknown"]
Progress: TypeAlias = Callable[[int, int], object]
Task: TypeAlias = Callable[[Solver], bytes]
