"""A queue for threads: first come, first served."""

import threading
import time
from collections import deque


class Line:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._standing: deque[object] = deque()
        self._moved_at = 0.0

    def __len__(self) -> int:
        return len(self._standing)

    def wait(self, who: object, patience: float) -> bool:
        """Until it is their turn, or the line has stood still for that many seconds. Either way, they must `leave`."""
        came = time.monotonic()
        with self._changed:
            self._standing.append(who)
            while self._standing[0] is not who:
                if (left := max(came, self._moved_at) + patience - time.monotonic()) <= 0:
                    return False
                self._changed.wait(left)
        return True

    def leave(self, who: object, *, served: bool) -> None:
        with self._changed:
            if who in self._standing:
                self._standing.remove(who)
            if served:
                self._moved_at = time.monotonic()
            self._changed.notify_all()
