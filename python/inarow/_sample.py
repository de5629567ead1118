"""Positions to train and to test on."""

from . import _native
from ._types import GameLike

# Connect Four's earlier positions take thousands of times as long to solve.
_DEFAULT_EMPTY_CELLS = 32


def sample(
    game: GameLike,
    count: int,
    *,
    seed: int = 0,
    plies: tuple[int, int] | None = None,
    blunders: float = 0.1,
) -> list[str]:
    """Gives `count` distinct positions, none of them over, as move lists from random games.

    A game's length is drawn evenly from `plies`, both ends included; by default, so as to leave 1
    to 32 empty cells. A move avoids leaving a win in one, except with the chance `blunders`. The
    same arguments give the same list, and a larger `count` extends it.
    """
    game = _native.game_of(game)
    last = game.cells - 1
    fewest, most = plies or (max(0, game.cells - _DEFAULT_EMPTY_CELLS), last)
    if not 0 <= fewest <= most <= last:
        raise ValueError(f"plies is {plies}: give (fewest, most) within 0 to {last} for {game}")
    if count < 0:
        raise ValueError(f"count cannot be negative, but it is {count}")
    if not 0 <= blunders <= 1:
        raise ValueError(f"blunders is {blunders}: give a chance from 0 to 1")
    return _native.sample(game, count, int(seed) % 2**64, (fewest, most), blunders)
