"""Tasks on a Dask cluster. Each goes to the worker that has fewest, and again if that dies."""

import dataclasses
import logging
import queue
import threading
import time
from collections import Counter
from weakref import WeakKeyDictionary

from distributed import Client, Future, KilledWorker, Reschedule, Worker, get_worker

from . import _native
from ._solver import Settings
from ._types import Task

# How often, in seconds, workers that have joined are noticed.
_RECOUNT = 1.0
# Dask pauses a worker at 80% of its memory limit, and a table is never given back.
_SHARE_OF_LIMIT = 0.7
_LEAST_TABLE = 16 << 20
# How often a task is started again when its worker has gone. Dask alone allows three times.
_RESTARTS = 30

_solvers: WeakKeyDictionary[Worker, tuple[Settings, _native.Solver]] = WeakKeyDictionary()
_solvers_lock = threading.Lock()


def worker_solver(settings: Settings) -> _native.Solver:
    """This worker's one solver. It has all the worker's threads, and tasks take turns at it."""
    worker = get_worker()
    with _solvers_lock:
        if worker not in _solvers or _solvers[worker][0] != settings:
            _solvers.pop(worker, None)
            _solvers[worker] = settings, _fitted(settings, worker)
        return _solvers[worker][1]


def _fitted(settings: Settings, worker: Worker) -> _native.Solver:
    """A solver whose table leaves the worker below the limit at which Dask would pause it."""
    solver = settings.make(worker.state.nthreads, _stop_if_unwanted)
    if limit := worker.memory_manager.memory_limit:
        room = max(int(_SHARE_OF_LIMIT * limit) - worker.monitor.get_process_memory(), _LEAST_TABLE)
        if solver.memory > room:
            message = "the table has %d MiB, not %d, to fit the worker's memory limit"
            logging.getLogger("inarow").warning(message, room >> 20, solver.memory >> 20)
            smaller = dataclasses.replace(settings, memory=str(room))
            return smaller.make(worker.state.nthreads, _stop_if_unwanted)
    return solver


def _stop_if_unwanted() -> None:
    """Dask cannot stop a task that has begun, so a search of hours has to stop itself."""
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
        raise Reschedule


def inarow_task(task: Task, settings: Settings) -> bytes:
    return task(worker_solver(settings))


@dataclasses.dataclass(frozen=True)
class _Running:
    task: Task
    future: "Future[bytes]"
    worker: str | None
    restarts: int


class DaskPool:
    """The `Pool` of a Dask client."""

    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._running: dict[str, _Running] = {}
        self._done: queue.SimpleQueue[tuple[str, Future[bytes]]] = queue.SimpleQueue()
        self._workers: list[str] = []
        self._recount_at = 0.0

    def _addresses(self) -> list[str]:
        if time.monotonic() >= self._recount_at:
            self._workers = list(self._client.nthreads())
            self._recount_at = time.monotonic() + _RECOUNT
        return self._workers

    def workers(self) -> int:
        return max(1, len(self._addresses()))

    def running(self) -> list[str]:
        return list(self._running)

    def start(self, name: str, task: Task, restarts: int = 0) -> None:
        # Dask sees free threads on a worker whose one solver is busy, so it must not choose.
        loads = Counter(running.worker for running in self._running.values())
        worker = min(self._addresses(), key=loads.__getitem__, default=None)
        place = {"workers": [worker], "allow_other_workers": True} if worker else {}
        future = self._client.submit(inarow_task, task, self._settings, pure=False, **place)
        future.add_done_callback(lambda done: self._done.put((name, done)))
        self._running[name] = _Running(task, future, worker, restarts)

    def cancel(self, name: str) -> None:
        self._running.pop(name).future.release()

    def _restart(self, name: str) -> None:
        running = self._running[name]
        if running.restarts == _RESTARTS:
            raise RuntimeError(f"a task has lost its worker {_RESTARTS} times: it may kill them")
        self.cancel(name)
        self.start(name, running.task, running.restarts + 1)

    def finished(self) -> list[tuple[str, bytes]]:
        # Dask would leave a task waiting for the worker that it names, if for a moment it had none.
        present = {None, *self._addresses()}
        for name in [name for name, task in self._running.items() if task.worker not in present]:
            self._restart(name)
        try:
            name, future = self._done.get(timeout=_RECOUNT)
        except queue.Empty:
            return []
        if name not in self._running or self._running[name].future is not future:
            return []
        try:
            result = future.result()
        except KilledWorker:
            self._restart(name)
            return []
        self.cancel(name)
        return [(name, result)]
