"""The list of memory that queued kernels use, with events that the tests complete."""

import time
import weakref

from rnpp._arrays import lifetimes


class Event:
    pending = True

    def is_pending(self) -> bool:
        return self.pending


class Memory:
    pass


def hold(event: Event) -> "weakref.ref[Memory]":
    memory = Memory()
    lifetimes.hold(event, memory)
    return weakref.ref(memory)


def test_memory_is_held_until_its_event_and_no_longer() -> None:
    # The second round finds the sweeping thread asleep.
    for _ in range(2):
        event = Event()
        memory = hold(event)
        time.sleep(0.1)
        assert memory() is not None
        event.pending = False
        deadline = time.monotonic() + 30
        while memory() is not None:
            assert time.monotonic() < deadline
            time.sleep(0.01)
