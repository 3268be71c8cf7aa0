"""Keeps memory allocated while queued kernels use it."""

import threading
import time
from collections import deque
from typing import Protocol

# The longest that memory stays held after its kernels have run, if no further call comes.
_SWEEP_SECONDS = 0.02


class _Event(Protocol):
    def is_pending(self) -> bool: ...


_held: deque[tuple[_Event, object]] = deque()
_held_for_graphs: list[object] = []
_releasing = threading.Lock()
_has_work = threading.Event()
_sweeper: threading.Thread | None = None


def hold(event: _Event | None, memory: object) -> None:
    """Keeps a reference to `memory` until the GPU has reached `event`.

    A call in a graph has no event. Its memory is kept for good, because nothing tells when a graph
    is destroyed.
    """
    global _sweeper
    if event is None:
        _held_for_graphs.append(memory)
        return
    _release_finished()
    _held.append((event, memory))
    if not _has_work.is_set():
        _has_work.set()
        if _sweeper is None:
            _sweeper = threading.Thread(target=_sweep, name="rnpp", daemon=True)
            _sweeper.start()


def _release_finished() -> None:
    # Freeing an array can run any code, even another call, so this never waits for the lock.
    if _releasing.acquire(blocking=False):
        try:
            while _held and not _held[0][0].is_pending():
                _held.popleft()
        finally:
            _releasing.release()


def _sweep() -> None:
    while _has_work.wait():
        _has_work.clear()
        while _held:
            time.sleep(_SWEEP_SECONDS)
            _release_finished()
