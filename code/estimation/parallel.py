"""Do a long job in chunks: on several cores, with a progress bar, open to Ctrl-C."""

import functools
import os
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event, Lock
from typing import Any

import numpy as np

from estimation.inputs import Floats

# So many numbers fit in a core's cache, with room for the temporaries made from them.
CHUNK = 2**17
QUIET_SECONDS = 2


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@functools.cache
def _keep_freed_memory() -> None:
    """Once glibc has seen so large a block freed, it stops returning each chunk's
    temporaries to the system, which can triple the time. Elsewhere this does nothing."""
    np.empty(24 * CHUNK)


def side_by_side(
    work: Callable[[range], Floats],
    total: int,
    size: int,
    workers: int,
    label: str,
    processes: bool = False,
) -> Floats:
    """Call `work` on consecutive ranges that cover `total`; join along the last axis.

    >>> side_by_side(np.square, total=5, size=2, workers=2, label="squaring")
    array([ 0.,  1.,  4.,  9., 16.])
    """
    _keep_freed_memory()
    chunks = [range(start, min(start + size, total)) for start in range(0, total, size)]
    joined: list[Floats] = []
    finished: list[range] = []
    lock = Lock()

    def finish(chunk: range, part: Floats) -> None:
        with lock:
            if not joined:
                joined.append(np.empty((*part.shape[:-1], total)))
        joined[0][..., chunk.start : chunk.stop] = part
        finished.append(chunk)

    run = _in_processes if processes and workers != 1 else _in_threads
    quiet_work = functools.partial(_without_numpy_warnings, work)
    with _progress(total, label) as show:
        run(quiet_work, chunks, workers, finish, lambda: show(len(finished) * size))
    return joined[0]


@contextmanager
def one_ahead[T](
    prepare: Callable[[range], T], total: int
) -> Iterator[Callable[[range], T]]:
    """Give `prepare` back, with another thread always at work on the next chunk.

    >>> with one_ahead(list, total=3) as prepared:
    ...     prepared(range(0, 2)), prepared(range(2, 3))
    ([0, 1], [2])
    """
    begun: dict[range, Future[T]] = {}

    def prepared(chunk: range) -> T:
        if following := range(chunk.stop, min(chunk.stop + len(chunk), total)):
            begun[following] = pool.submit(prepare, following)
        return begun.pop(chunk).result() if chunk in begun else prepare(chunk)

    with ThreadPoolExecutor(1) as pool:
        yield prepared


def _without_numpy_warnings(work: Callable[[range], Floats], chunk: range) -> Floats:
    with np.errstate(all="ignore"):  # undefined values are counted afterwards
        return work(chunk)


def _in_threads(
    work: Any, chunks: list[range], workers: int, finish: Any, report: Any
) -> None:
    """NumPy's long loops let other threads run. The caller's thread takes turns too."""
    waiting, stop = iter(chunks), Event()

    def take_turns(report: Callable[[], None]) -> None:
        try:
            for chunk in waiting:
                finish(chunk, work(chunk))
                report()
                if stop.is_set():
                    break
        finally:
            stop.set()  # after an error or Ctrl-C, the others stop too

    workers = min(available_cores() if workers == -1 else workers, len(chunks))
    if workers == 1:
        return take_turns(report)
    with ThreadPoolExecutor(workers) as pool:
        try:
            others = [pool.submit(take_turns, lambda: None) for _ in range(workers - 1)]
            take_turns(report)
        finally:
            stop.set()
    for other in others:
        other.result()
    return None


def _in_processes(
    work: Any, chunks: list[range], workers: int, finish: Any, report: Any
) -> None:
    """Plain Python runs one thread at a time, so it needs processes, or a cluster."""
    from joblib import Parallel, delayed

    results = Parallel(workers, prefer="processes", return_as="generator")(
        map(delayed(work), chunks)
    )
    for chunk, result in zip(chunks, results, strict=True):
        finish(chunk, result)
        report()


@contextmanager
def _progress(total: int, label: str) -> Iterator[Callable[[int], None]]:
    """A bar that appears once the wait is noticeable, if someone is there to see it."""
    due = time.monotonic() + QUIET_SECONDS
    bars: list[Any] = []

    def show(done: int) -> None:
        if not bars and time.monotonic() > due and _is_watched():
            from tqdm import tqdm

            bars.append(tqdm(desc=label, total=total, initial=done, leave=False))
        for bar in bars:
            bar.update(min(done, total) - bar.n)

    try:
        yield show
    finally:
        for bar in bars:
            bar.close()


def _is_watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())
