"""OpenSpiel's `connect_four`, `tic_tac_toe` and `mnk`."""

import functools

import pyspiel

from .._agent import Agent
from .._native import Game, GameError, Position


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
    raise GameError(f"OpenSpiel's {name!r} is not connect_four, tic_tac_toe or mnk")


def position(state: pyspiel.State) -> Position:
    """The position of a state that was played from the empty board."""
    return functools.reduce(Position.step, state.history(), game(state.get_game()).position())


class Bot(pyspiel.Bot):  # type: ignore[misc]
    """An OpenSpiel bot that plays as `player` does, for either side."""

    def __init__(self, player: Agent | None = None) -> None:
        super().__init__()
        self._player = player or Agent()

    def step(self, state: pyspiel.State) -> int:
        return self._player(position(state))

    def restart_at(self, state: pyspiel.State) -> None:
        """There is nothing to forget: each step reads the whole state."""
