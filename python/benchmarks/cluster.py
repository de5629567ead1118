"""Measures how labelling scales with workers, and the rates behind the estimates of large jobs."""

import argparse
import math
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster

import inarow
from inarow import Game, Solver

CORES = 100


def scaling() -> None:
    """Labels one sample on a new cluster of one one-thread worker, and on one of two."""
    positions, results = inarow.sample("connect4", 60_000, plies=(16, 30)), []
    for workers in 1, 2:
        with (
            LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            ) as cluster,
            Client(cluster) as client,
            tempfile.TemporaryDirectory() as folder,
        ):
            client.run(exec, "import inarow._dask, inarow._parquet")
            started = time.perf_counter()
            made = inarow.label("connect4", positions, Path(folder, "out"), client=client)
            results.append((time.perf_counter() - started, made.path.read_bytes()))
        print(f"{workers} workers: {len(positions) / results[-1][0]:.0f} positions a second")
    (one, expected), (two, found) = results
    if found != expected:
        raise SystemExit("the two files differ")
    print(f"{one:.1f} s against {two:.1f} s: two are {one / two:.2f} times as fast")


def book() -> None:
    """Times a uniform sample of the deepest positions of an 8-ply 7x6 book."""
    openings = inarow._native.Book(Game("connect4")).missing(8)
    solver, times = Solver(threads=1, book=False), []
    for index in np.random.default_rng(0).choice(len(openings), 100, replace=False):
        started = time.perf_counter()
        solver.solve("connect4", openings[index])
        times.append(time.perf_counter() - started)
    mean, error = statistics.fmean(times), statistics.stdev(times) / math.sqrt(len(times))
    total = mean * len(openings)
    print(f"{len(openings)} positions at {mean:.3f} s (standard error {error:.3f} s):", end=" ")
    print(f"{total / 3600:.1f} core-hours, {total / CORES / 60:.1f} minutes on {CORES} cores")


def rate() -> None:
    """The nodes a second of one thread on the empty 9x8 board."""
    seconds, game = 8, Game("connect4", size="9x8")
    nodes = Solver(threads=1).solve(game, weak=True, time_limit=seconds).nodes
    print(f"9x8: {nodes / seconds / 1e6:.1f} million nodes a second")


def growth() -> None:
    """Extends the node counts of weak solves to the boards that nobody has solved."""
    nodes = {}
    for size in (
        (7, 4),
        (6, 5),
        (8, 4),
        (7, 5),
        (6, 6),
        (9, 4),
        (8, 5),
        (7, 6),
        (6, 7),
        (9, 5),
        (8, 6),
        (6, 8),
        (7, 7),
    ):
        solver = Solver(threads=1, book=False, memory="2G")
        nodes[size] = solver.solve(Game("connect4", size=size), weak=True).nodes
        print("{}x{}:".format(*size), nodes[size], flush=True)
    slope, intercept = statistics.linear_regression(
        [width * height for width, height in nodes], [math.log(count) for count in nodes.values()]
    )
    print(f"{math.exp(slope):.2f} times for each cell")
    for width, height in (7, 8), (8, 8), (10, 7), (9, 8):
        print(f"{width}x{height}: {math.exp(intercept + width * height * slope):.1e}")


def split() -> None:
    """Counts the nodes that splitting adds."""
    for size, depth, weak in ("6x6", 6, True), ("7x5", 4, False), ("7x6", 6, True):
        game = Game("connect4", size=size)
        whole = Solver(threads=1, book=False).solve(game, weak=weak)
        solver = Solver(threads=1, book=False)
        answer = inarow.solve_split(game, depth=depth, weak=weak, solver=solver)
        assert (answer.value, answer.plies) == (whole.value, whole.plies)
        print(f"{size}, {depth=}, {weak=}: {answer.nodes / whole.nodes:.2f} times the nodes")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (scaling, book, rate, growth, split)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    jobs[parser.parse_args().job]()
