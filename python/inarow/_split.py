"""One hard solve, as many sub-positions."""

import functools
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._answers import Answer
from ._native import Game, Position
from ._parts import Parts, digest
from ._pool import pool_for
from ._solver import Solver
from ._types import GameLike, PathLike, PositionLike, Progress

if TYPE_CHECKING:
    from distributed import Client

_VERSION = 3
_SIGNS = {"win": 1, "draw": 0, "loss": -1}


def _solve_part(position: Position, target: int, solver: _native.Solver) -> bytes:
    low, high, nodes = solver.run(position, target)
    part = {"version": _VERSION, "game": json.loads(position.game.identity)}
    part |= {"position": position.text, "low": low, "high": high, "nodes": nodes}
    return json.dumps(part).encode()


def _saved(parts: Parts, game: Game) -> list[dict[str, Any]]:
    """The parts about `game`. Those of other solves may share the folder."""
    found = []
    for path in parts.paths():
        try:
            part = json.loads(path.read_bytes())
            if part["version"] > _VERSION:
                raise ValueError(f"its format version is {part['version']}, not {_VERSION}")
            # Version 1 has the arguments of `Game` in place of the identity.
            if part["version"] == 1:
                part["game"] = json.loads(Game(**part["game"]).identity)
            if part["game"] != json.loads(game.identity):
                continue
            # Versions 1 and 2 have an outcome in place of the bounds.
            if part["version"] < _VERSION:
                position, value = game.position(part["position"]), _SIGNS[part["value"]]
                part["low"], part["high"] = _native.Split.bounds(position, value, part["plies"])
            found.append(part)
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} cannot be read as a sub-position: {error}") from error
    return found


def solve_split(
    game: GameLike,
    position: PositionLike = "start",
    *,
    depth: int = 2,
    weak: bool = False,
    checkpoint: PathLike | None = None,
    client: "Client | None" = None,
    solver: Solver | None = None,
    progress: Progress | None = None,
) -> Answer:
    """Solves a position by testing those `depth` plies on, on the `client`'s cluster if given.

    Only the questions that the answer needs are asked, as in alpha-beta. Each is saved in the
    folder `checkpoint`, and a rerun skips them. `progress` is called with the number solved, and
    that plus the number now known to be wanted.
    """
    if depth < 1:
        raise ValueError(f"depth must be at least 1, but it is {depth}")
    root = _native.game_of(game).position(position)
    split = _native.Split(root, depth, weak)
    parts = None if checkpoint is None else Parts(Path(checkpoint).expanduser())
    position_of = root.game.position
    nodes: list[int] = []

    def record(found: list[dict[str, Any]]) -> None:
        split.record([(position_of(p["position"]), p["low"], p["high"]) for p in found])
        nodes.extend(part["nodes"] for part in found)

    def job_named(name: str) -> tuple[Position, int]:
        target, text = name.split(" ", 1)
        return position_of(text), int(target)

    if parts:
        record(_saved(parts, root.game))
    with pool_for(client, solver) as pool:
        while wanted := [f"{target} {text}" for text, target in split.wanted()]:
            running = pool.running()
            matters = split.matters([job_named(job) for job in running])
            for job in (j for j, matter in zip(running, matters, strict=True) if not matter):
                pool.cancel(job)
            # No backlog: each result may change what is wanted.
            free = max(0, pool.workers() - len(pool.running()))
            for job in [j for j in wanted[: pool.workers()] if j not in running][:free]:
                pool.start(job, functools.partial(_solve_part, *job_named(job)))
            for job, content in pool.finished():
                if parts:
                    parts.write(parts.path(digest(root.game.to_dict(), job)), content)
                record([json.loads(content)])
                if progress:
                    progress(len(nodes), len(nodes) + len(split.wanted()))
    given = (position.strip() or "start") if isinstance(position, str) else root.text
    report, text = split.answer(given, sum(nodes))
    return Answer(**json.loads(report), _solved=root, _text=text)
