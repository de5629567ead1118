"""Solve an m,n,k game with OpenSpiel's alpha-beta, for benches/placement.rs.

Usage: open_spiel_mnk.py WIDTH HEIGHT K SECONDS

Prints [points, nodes, seconds] as JSON, where the first player's loss, draw or win is 0, 1 or 2
points, or null if the time passes first.
"""

import json
import sys
import time
from typing import Any

import pyspiel  # type: ignore[import-not-found,import-untyped,unused-ignore]
from open_spiel.python.algorithms import (  # type: ignore[import-not-found,import-untyped,unused-ignore]
    minimax,
)


def solve(
    width: int, height: int, k: int, limit: float
) -> tuple[int, int, float] | None:
    game = pyspiel.load_game("mnk", {"m": width, "n": height, "k": k})
    search, nodes, start = minimax._alpha_beta, 0, time.perf_counter()

    # The search calls itself through this name, and has no count or time limit of its own.
    def counted(*args: Any, **named: Any) -> Any:
        nonlocal nodes
        nodes += 1
        if nodes % 1024 == 0 and time.perf_counter() - start > limit:
            raise TimeoutError
        return search(*args, **named)

    minimax._alpha_beta = counted
    try:
        value, _ = minimax.alpha_beta_search(game, maximum_depth=width * height)
    except TimeoutError:
        return None
    return round(value) + 1, nodes, time.perf_counter() - start


if __name__ == "__main__":
    width, height, k = map(int, sys.argv[1:4])
    print(json.dumps(solve(width, height, k, float(sys.argv[4]))))
