"""OpenSpiel's `connect_four`, `tic_tac_toe`, `mnk` and `gomoku`."""

import pyspiel

from .._agent import Agent
from .._native import Game, GameError, Position

_MARKERS = str.maketrans("xobw", "XOXO")


def game(spiel: pyspiel.Game) -> Game:
    """The same game here."""
    name = spiel.get_type().short_name
    given = spiel.get_type().parameter_specification | spiel.get_parameters()
    match name:
        case "tic_tac_toe":
            return Game("tictactoe", first="X")
        case "mnk":
            return Game("gomoku", size=(given["m"], given["n"]), k=given["k"], first="X")
        case "connect_four":
            size = given.get("columns", 7), given.get("rows", 6)
            return Game("connect4", size=size, k=given.get("x_in_row", 4), first="X")
        case "gomoku" if (given["dims"], given["wrap"], given["anti"]) == (2, False, False):
            size = given["size"], given["size"]
            return Game("gomoku", size=size, k=given["connect"], first="X")
        case "gomoku":
            raise GameError("OpenSpiel's gomoku is taken only with dims=2, and no wrap or anti")
    raise GameError(f"OpenSpiel's {name!r} is not connect_four, tic_tac_toe, mnk or gomoku")


def position(state: pyspiel.State) -> Position:
    """The position on a state's board. A state that was made from a board has no history."""
    rules = game(state.get_game())
    # In gomoku a line that names the mover comes first.
    diagram = "/".join(str(state).split()[-rules.height :]).translate(_MARKERS)
    to_move = None if state.is_terminal() else "XO"[state.current_player()]
    return rules.position(diagram, to_move=to_move)


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """An OpenSpiel bot that plays as `player` does, for either side."""

    def __init__(self, player: Agent | None = None) -> None:
        super().__init__()
        self._player = player or Agent()

    def step(self, state: pyspiel.State) -> int:
        return self._player(position(state))

    def restart_at(self, state: pyspiel.State) -> None:
        """There is nothing to forget: each step reads the whole state."""
