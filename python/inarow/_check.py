"""Who has won, on any board, reachable or not."""

import json

from . import _native
from ._answers import Check, Checks, Win
from ._types import GameLike, PositionLike, Positions


def check(game: GameLike, position: PositionLike = "start", *, all: bool = False) -> Check:
    """Finds each winner's first line or, with `all`, every line."""
    fields = json.loads(_native.check(_native.game_of(game), position, all))
    return Check(**fields | {"wins": [Win(**win) for win in fields["wins"]]})


def check_batch(game: GameLike, positions: Positions) -> Checks:
    """Checks many boards, on every core."""
    x_won, o_won, full = _native.check_batch(_native.game_of(game), positions).reshape(-1, 3).T
    return Checks(x_won=x_won, o_won=o_won, full=full)
