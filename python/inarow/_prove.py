"""Proofs that `inarow verify` can check, written in parts."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

from . import _native
from ._native import Position
from ._parts import Parts, digest, output_file
from ._pool import pool_for
from ._solver import Solver, shared_solver
from ._types import GameLike, PathLike, PositionLike, Progress, Value

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True)
class Theorem:
    """What a proof shows: the `value` for the player to move. `steps` is its size."""

    position: Position
    value: Value
    steps: int


def _prove_part(lemma: Position, solver: _native.Solver) -> bytes:
    return _native.Prover(solver).prove(lemma)[0]


def prove(
    game: GameLike,
    output: PathLike,
    position: PositionLike = "start",
    *,
    client: "Client | None" = None,
    solver: Solver | None = None,
    progress: Progress | None = None,
) -> Theorem:
    """Writes a proof of a position's value, once the checker has accepted it.

    A win of the player to move on an open board of freestyle gomoku is proved in parts, one for
    each reply, on the `client`'s cluster if there is one. A rerun skips the finished parts.
    `progress` is called with the number of parts done and in all.
    """
    root, output = _native.game_of(game).position(position), output_file(output)
    prover = _native.Prover((solver or shared_solver())._native)
    named = {digest(root.game.to_dict(), lemma.text): lemma for lemma in prover.lemmas(root)}
    parts, done = Parts.beside(output), 0

    def on_part(_name: str) -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, len(named))

    with pool_for(client, solver) as pool:
        tasks = ((name, functools.partial(_prove_part, named[name])) for name in named)
        parts.make(pool, tasks, on_part)
    for name in named:
        prover.learn(parts.path(name))
    proof, value, steps = prover.prove(root)
    parts.write(output, proof)
    parts.remove()
    return Theorem(root, cast("Value", value), steps)
