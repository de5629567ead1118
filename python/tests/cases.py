"""The recorded answers of a plain minimax that shares no code with the project."""

import itertools
import json
from pathlib import Path

from inarow import Game

SIGNS = {"win": 1, "draw": 0, "loss": -1}


def _game(case):
    kind, *flags = case["game"]
    maker_breaker = "--maker-breaker" in flags
    flags = [flag for flag in flags if flag != "--maker-breaker"]
    given = {flag.lstrip("-"): value for flag, value in zip(flags[::2], flags[1::2], strict=True)}
    if "k" in given:
        given["k"] = int(given["k"])
    return Game(kind, maker_breaker=maker_breaker, lines=case.get("lines"), **given)


def by_game():
    text = (Path(__file__).parents[2] / "tests/cli/data/solve.jsonl").read_text()
    cases = map(json.loads, text.splitlines())
    return [(game, list(group)) for game, group in itertools.groupby(cases, _game)]
