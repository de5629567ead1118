"""Where tasks run: in this process, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol

from ._solver import Solver, shared_solver
from ._types import Task

if TYPE_CHECKING:
    from distributed import Client


class Pool(Protocol):
    """Runs named tasks. A task gets a solver that is kept for the next one."""

    def workers(self) -> int:
        """How many tasks make progress at once."""

    def running(self) -> list[str]:
        """The tasks that were started, and neither finished nor cancelled."""

    def start(self, name: str, task: Task) -> None: ...

    def cancel(self, name: str) -> None: ...

    def finished(self) -> list[tuple[str, bytes]]:
        """Waits for results. It may give none, so that the caller can fill new workers."""


class LocalPool:
    """Runs each task when its result is asked for."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver._native
        self._tasks: dict[str, Task] = {}

    def workers(self) -> int:
        return 1

    def running(self) -> list[str]:
        return list(self._tasks)

    def start(self, name: str, task: Task) -> None:
        self._tasks[name] = task

    def cancel(self, name: str) -> None:
        del self._tasks[name]

    def finished(self) -> list[tuple[str, bytes]]:
        name = next(iter(self._tasks))
        return [(name, self._tasks.pop(name)(self._solver))]


@contextmanager
def pool_for(client: "Client | None", solver: Solver | None) -> Iterator[Pool]:
    """A pool that leaves no task running, however the job ends."""
    solver = solver or shared_solver()
    pool: Pool
    if client is None:
        pool = LocalPool(solver)
    else:
        from ._dask import DaskPool

        pool = DaskPool(client, solver._settings)
    try:
        yield pool
    finally:
        for name in pool.running():
            pool.cancel(name)
