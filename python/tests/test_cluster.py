"""Jobs on a real cluster: a scheduler, and worker processes, on the loopback address."""

import os
import signal
import subprocess
import sys
import time

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster, get_worker

import inarow
from inarow import Game, Solver
from inarow._dask import DaskPool, worker_solver

GAME = Game("connect4", size="5x4")
WORKER_SOLVER = Solver(memory="32M")


@pytest.fixture(scope="module")
def cluster():
    # By default a killed worker that is not back within 15 s is given up for good.
    patience = dask.config.set({"distributed.deploy.lost-worker-timeout": "10 minutes"})
    with (
        patience,
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
    ):
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster, set_as_default=False, timeout=120) as client:
        client.wait_for_workers(2)
        yield client


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """A file with two bad rows, and what one process makes of it."""
    folder = tmp_path_factory.mktemp("job")
    lines = inarow.sample(GAME, 1200, plies=(4, 19))
    lines[17], lines[1000] = "9", "11111"
    (folder / "in").write_text("\n".join(lines))
    return folder / "in", inarow.label(GAME, folder / "in", folder / "out").path.read_bytes()


def kill_a_worker(client, after):
    """A progress function that kills one worker, with no warning, once `after` is reached."""
    victims = [min(client.run(os.getpid).items())]

    def progress(done, total):
        if done >= after and victims:
            assert done < total
            address, pid = victims.pop()
            os.kill(pid, signal.SIGKILL)
            wait_until(lambda: address not in client.nthreads())

    return progress, victims


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_worker_loses_and_doubles_no_row(client, job, tmp_path):
    (source, expected), (progress, spared) = job, kill_a_worker(client, 300)
    made = inarow.label(
        GAME,
        source,
        tmp_path / "out",
        client=client,
        solver=WORKER_SOLVER,
        part_size=30,
        progress=progress,
    )
    assert not spared
    assert (made.rows, [row.line for row in made.bad_rows]) == (1200, [18, 1001])
    assert made.path.read_bytes() == expected


def test_a_killed_job_resumes(client, job, tmp_path):
    (source, expected), output = job, tmp_path / "out"
    script = f"""
import os, signal, distributed, inarow
def progress(done, total):
    if done >= 600:
        os.kill(os.getpid(), signal.SIGKILL)
inarow.label(inarow.{GAME!r}, {str(source)!r}, {str(output)!r}, part_size=30, progress=progress,
             client=distributed.Client({client.scheduler.address!r}, timeout=120))
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=600).returncode == -signal.SIGKILL
    assert (output.exists(), len(list((tmp_path / "out.parts").iterdir()))) == (False, 20)
    # The workers go too, so that the parts on disk are all that is left of the job.
    killed = client.run(os.getpid)
    for pid in killed.values():
        os.kill(pid, signal.SIGKILL)
    wait_until(lambda: len(client.nthreads().keys() - killed.keys()) == 2)
    submit, tasks = client.submit, []
    client.submit = lambda *args, **kwargs: tasks.append(args) or submit(*args, **kwargs)
    inarow.label(GAME, source, output, client=client, part_size=30)
    assert (len(tasks), output.read_bytes()) == (20, expected)
    assert list(tmp_path.iterdir()) == [output]


def test_a_book_survives_a_killed_worker(client, tmp_path):
    progress, spared = kill_a_worker(client, 30)
    size = inarow.build_book(
        GAME, 4, tmp_path / "a", client=client, part_size=10, progress=progress
    )
    assert (spared, size) == ([], inarow.build_book(GAME, 4, tmp_path / "b"))
    openings = inarow.sample(GAME, 1 + 5 + 25 + 95 + 345, plies=(0, 4))
    a, b = (Solver(book=tmp_path / name).solve_batch(GAME, openings) for name in "ab")
    assert np.array_equal(a.score, b.score)
    assert a.nodes.max() == 1


def test_a_split_solve_survives_a_killed_worker(client):
    progress, spared = kill_a_worker(client, 3)
    game = Game("connect4", size="6x4")
    answer = inarow.solve_split(game, depth=3, client=client, progress=progress)
    assert (spared, answer.value, answer.plies) == ([], "loss", 24)


def test_a_proof_resumes_from_its_parts_and_survives_a_killed_worker(client, tmp_path):
    game, output = Game("gomoku", size="11x11"), tmp_path / "a.proof"
    position = game.position("f6 a11 g6 k1 f7 a1 g7 k11")

    def stop(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        inarow.prove(game, output, position, solver=WORKER_SOLVER, progress=stop)
    saved = list((tmp_path / "a.proof.parts").iterdir())
    assert len(saved) == 5
    whole = saved[0].read_bytes()
    saved[0].write_bytes(whole[:-30])
    progress, spared = kill_a_worker(client, 20)
    with pytest.raises(inarow.ProofError, match=saved[0].name):
        inarow.prove(game, output, position, client=client, solver=WORKER_SOLVER, progress=progress)
    saved[0].write_bytes(whole)
    theorem = inarow.prove(game, output, position, solver=WORKER_SOLVER)
    assert (spared, theorem.position, theorem.value) == ([], position, "win")
    assert list(tmp_path.iterdir()) == [output]
    assert inarow.prove("tictactoe", output).value == "draw"


def test_a_worker_keeps_its_table_between_tasks(client):
    def nodes():
        solver = worker_solver(Solver(memory="24M")._settings)
        return solver.solve_batch(GAME, ["start"], False, False, None, True)["nodes"][0]

    worker = min(client.nthreads())
    first, again = (client.submit(nodes, workers=worker, pure=False).result() for _ in range(2))
    assert again < first / 10


def test_an_abandoned_search_stops_on_the_workers(client, tmp_path):
    def executing():
        return sum(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

    def give_up(done, total):
        wait_until(executing)
        raise KeyboardInterrupt

    # The first line is over, and the second would take years.
    with pytest.raises(KeyboardInterrupt):
        inarow.label(
            Game("connect4", size="9x9"),
            ["1212121", "5"],
            tmp_path / "out",
            client=client,
            part_size=1,
            progress=give_up,
        )
    wait_until(lambda: not executing())


def test_a_table_is_cut_down_to_fit_a_workers_memory_limit(client):
    limit = min(client.run(lambda dask_worker: dask_worker.memory_manager.memory_limit).values())
    settings = Solver(memory=limit)._settings
    assert client.submit(lambda: worker_solver(settings).memory).result() < 0.7 * limit


def test_a_task_outlives_more_deaths_than_dask_allows(client, tmp_path):
    def deadly(_):
        if len(list(tmp_path.iterdir())) < 4:
            (tmp_path / str(os.getpid())).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return b"done"

    pool = DaskPool(client, WORKER_SOLVER._settings)
    pool.start("task", deadly)
    results = next(filter(None, (pool.finished() for _ in range(120))), None)
    assert results == [("task", b"done")]


def test_tasks_are_spread_over_many_workers_with_several_threads():
    local = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    local["protocol"] = "tcp://"
    with (
        LocalCluster(n_workers=24, threads_per_worker=4, memory_limit=0, **local) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        pool = DaskPool(client, Solver(memory="1M")._settings)
        for name in range(24):
            pool.start(str(name), lambda _: time.sleep(0.5) or get_worker().address.encode())
        workers = set()
        for _ in range(100):
            if not pool.running():
                break
            workers.update(address for _, address in pool.finished())
        assert len(workers) == 24
