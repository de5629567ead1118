"""Tasks on a Dask cluster. Dask places them, and runs them again if a worker dies."""

import queue
import threading
import time
from weakref import WeakKeyDictionary

from distributed import Client, Future, Reschedule, Worker, get_worker

from . import _native
from ._pool import Task
from ._solver import Settings

# How often, in seconds, workers that have joined are noticed.
_RECOUNT = 1.0

_solvers: WeakKeyDictionary[Worker, tuple[Settings, _native.Solver]] = WeakKeyDictionary()
_solvers_lock = threading.Lock()


def worker_solver(settings: Settings) -> _native.Solver:
    """This worker's one solver. It has all the worker's threads, and tasks take turns at it."""
    worker = get_worker()
    with _solvers_lock:
        if worker not in _solvers or _solvers[worker][0] != settings:
            _solvers[worker] = settings, settings.make(worker.state.nthreads, _stop_if_unwanted)
        return _solvers[worker][1]


def _stop_if_unwanted() -> None:
    """Dask cannot stop a task that has begun, so a search of hours has to stop itself."""
    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    if task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed"):
        raise Reschedule


def inarow_task(task: Task, settings: Settings) -> bytes:
    return task(worker_solver(settings))


class DaskPool:
    """The `Pool` of a Dask client."""

    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._futures: dict[str, Future[bytes]] = {}
        self._done: queue.SimpleQueue[tuple[str, Future[bytes]]] = queue.SimpleQueue()
        self._workers = 1
        self._recount_at = 0.0

    def workers(self) -> int:
        if time.monotonic() >= self._recount_at:
            self._workers = max(1, len(self._client.nthreads()))
            self._recount_at = time.monotonic() + _RECOUNT
        return self._workers

    def running(self) -> list[str]:
        return list(self._futures)

    def start(self, name: str, task: Task) -> None:
        future = self._client.submit(inarow_task, task, self._settings, pure=False)
        future.add_done_callback(lambda done: self._done.put((name, done)))
        self._futures[name] = future

    def cancel(self, name: str) -> None:
        self._futures.pop(name).release()

    def finished(self) -> list[tuple[str, bytes]]:
        try:
            name, future = self._done.get(timeout=_RECOUNT)
        except queue.Empty:
            return []
        if name not in self._futures or self._futures[name] is not future:
            return []
        result = future.result()
        self.cancel(name)
        return [(name, result)]
