"""Run independent batches in this process, on local cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from .errors import GeoreduceError

T = TypeVar("T")
ALL_CORES = -1


@cache
def _thread_pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (loads the second BLAS, which must be found too)

    return ThreadpoolController()


def one_thread() -> Any:
    """Holds BLAS to one thread: our matrices are too small to share out, and sums then keep one order."""
    return _thread_pools().limit(limits=1)


def _run(number: int, function: Callable[..., T], arguments: tuple[Any, ...]) -> tuple[int, T]:
    with one_thread():
        return number, function(*arguments)


def run_batches(
    function: Callable[..., T], batches: Mapping[int, tuple[Any, ...]], jobs: int = 1, scheduler: str | None = None
) -> Iterator[tuple[int, T]]:
    """Yields each batch's number and result as it finishes. One job starts no process and no thread."""
    if scheduler is not None:
        return _on_cluster(function, batches, scheduler)
    if jobs == 1 or len(batches) < 2:
        return (_run(number, function, arguments) for number, arguments in batches.items())
    from joblib import Parallel, delayed, effective_n_jobs, parallel_config

    with parallel_config("loky", inner_max_num_threads=1):
        workers = Parallel(min(effective_n_jobs(jobs), len(batches)), return_as="generator_unordered", batch_size=1)
        return workers(delayed(_run)(number, function, arguments) for number, arguments in batches.items())


def in_order(
    function: Callable[..., T], batches: Sequence[tuple[Any, ...]], jobs: int, report: Callable[[list[T]], None]
) -> list[T]:
    """Every batch's result, in the batches' order. `report` is given those finished so far."""
    done: dict[int, T] = {}
    for number, result in run_batches(function, dict(enumerate(batches)), jobs):
        done[number] = result
        report(list(done.values()))
    return [done[number] for number in range(len(batches))]


def _on_cluster(
    function: Callable[..., T], batches: Mapping[int, tuple[Any, ...]], address: str
) -> Iterator[tuple[int, T]]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise GeoreduceError(
            'a scheduler needs Dask: install georeduce with its extra, as in pip install ".[dask]"'
        ) from None
    try:
        with Client(address, timeout=10, set_as_default=False) as client:
            # The scheduler gives a lost worker's batches to the others.
            waiting = as_completed(
                [client.submit(_run, number, function, arguments, pure=False) for number, arguments in batches.items()],
                loop=client.loop,
            )
            yield from (future.result() for future in waiting)
    except (OSError, ValueError, CancelledError, KilledWorker, ImportError) as error:
        raise GeoreduceError(
            f"the Dask cluster at {address} failed: {error}. Its workers need this version of georeduce; "
            "run the command again to go on from the finished batches"
        ) from None
