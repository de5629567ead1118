"""Kaggle's ConnectX."""

from collections.abc import Callable, Mapping
from typing import Any

from .._agent import Agent
from .._native import Game, Position

Fields = Mapping[str, Any]

# The rest of a turn is slack for a slow or busy machine.
_SHARE_OF_TURN = 0.75


def game(configuration: Fields) -> Game:
    """The game that an environment's configuration sets up."""
    size = configuration["columns"], configuration["rows"]
    return Game("connect4", size=size, k=configuration["inarow"], first="X")


def position(observation: Fields, configuration: Fields) -> Position:
    """The position on an observation's board. Mark 1 is X."""
    return game(configuration).position(observation["board"])


class _Struct(dict[str, Any]):
    """Kaggle's agents read fields both as items and as attributes."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__.update(fields)


def arguments(position: Position) -> tuple[Fields, Fields]:
    """The observation and configuration of a position, so that a Kaggle agent can be measured."""
    board, rules = position.board.ravel().tolist(), position.game
    mark = 1 if position.to_move == "X" else 2
    return (
        _Struct(board=board, mark=mark, step=position.ply, remainingOverageTime=60),
        _Struct(columns=rules.width, rows=rules.height, inarow=rules.k, actTimeout=2, timeout=2),
    )


def agent(player: Agent | None = None) -> Callable[[Fields, Fields], int]:
    """An agent for `env.run`. It thinks for at most three quarters of `actTimeout`."""
    chooser = player or Agent(time_limit=float("inf"))

    def act(observation: Fields, configuration: Fields) -> int:
        limit = min(chooser.time_limit, _SHARE_OF_TURN * configuration.get("actTimeout", 2))
        return chooser.choose(position(observation, configuration), time_limit=limit).action

    return act
