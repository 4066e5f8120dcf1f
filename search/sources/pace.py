"""Taking turns at an outside service, across all processes and hosts that share the database."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from search.runtime.database import briefly_connected
from search.sources.base import Passing, SourceError, Unreachable
from search.sources.cache import DAY
from search.sources.client import TOO_SLOW
from search.sources.models import PaceState

_POLL_SECONDS = 0.05
_LONGEST_NAP_SECONDS = 0.25
_SECONDS_BEFORE_CHECK = 0.5


@dataclass(frozen=True, slots=True)
class Pace:
    """Calls start at least `gap` seconds apart, and at most `most_calls` of them in any `window` seconds.

    A turn that is more than `patience` seconds away is refused, with `advice` added to the message.
    A rest of up to `longest_rest` seconds is sat out, and a longer one is reported at once.
    """

    name: str
    gap: float = 0
    most_calls: int = 0
    window: float = 0
    one_at_a_time: bool = False
    patience: float = math.inf
    advice: str = ""
    longest_rest: float = 1.5

    @contextmanager
    def turn(self, deadline: float, check_reachable: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Wait for a turn. It is handed back unused if the block raises Unreachable."""
        before, claimed = self._await_turn(deadline, check_reachable)
        mine = PaceState.objects.filter(name=self.name, next_call_at=claimed.next_call_at)
        try:
            yield
        except Unreachable:
            if claimed is not before:
                with briefly_connected():
                    mine.update(next_call_at=before.next_call_at, recent_calls=before.recent_calls, busy_until=0)
            raise
        finally:
            if self.one_at_a_time:
                with briefly_connected():
                    mine.update(busy_until=0)

    @briefly_connected()
    def rest(self, seconds: float, reason: str) -> SourceError:
        """Allow no call for a while, and return the error that says so. `reason` is a predicate with no full stop."""
        seconds = min(seconds, DAY)
        until = time.time() + seconds
        PaceState.objects.get_or_create(name=self.name)
        shorter_rest = PaceState.objects.filter(name=self.name, resting_until__lt=until)
        shorter_rest.update(resting_until=until, rest_reason=reason)
        return _resting(reason, seconds)

    @briefly_connected()
    def require_awake(self) -> None:
        """Raise at once during a long rest, for a request that takes no turn."""
        state = PaceState.objects.filter(name=self.name).first()
        if state and (rest := state.resting_until - time.time()) > self.longest_rest:
            raise _resting(state.rest_reason, rest)

    def _await_turn(self, deadline: float, check_reachable: Callable[[], None]) -> tuple[PaceState, PaceState]:
        # Nobody books a turn ahead, so a caller that gives up or dies delays no one.
        check_at = time.monotonic() + _SECONDS_BEFORE_CHECK
        while (seconds_left := deadline - time.monotonic()) > 0:
            with briefly_connected():
                state = PaceState.objects.filter(name=self.name).first() or PaceState(name=self.name)
            now = time.time()
            rest, wait = state.resting_until - now, state.next_call_at - now
            if rest > min(self.longest_rest, seconds_left):
                raise _resting(state.rest_reason, rest)
            if wait > min(self.patience, seconds_left):
                raise Passing(f"allows no further request for {_in_words(wait)}. {self.advice}".strip())
            if max(rest, wait, state.busy_until - now) <= 0:
                if claimed := self._claim(state, seconds_left):
                    return state, claimed
            elif time.monotonic() >= check_at:
                check_at = math.inf
                check_reachable()
            else:
                time.sleep(min(max(rest, wait, _POLL_SECONDS), _LONGEST_NAP_SECONDS, seconds_left))
        raise Passing(TOO_SLOW)

    @briefly_connected()
    def _claim(self, state: PaceState, seconds_left: float) -> PaceState | None:
        """Take the turn, unless another caller has taken it since `state` was read."""
        if not (self.gap or self.most_calls or self.one_at_a_time):
            return state
        if not state.next_call_at:
            PaceState.objects.get_or_create(name=self.name)
        now = time.time()
        recent = [*state.recent_calls, now][-self.most_calls :] if self.most_calls else []
        window_ends = recent[0] + self.window if recent and len(recent) == self.most_calls else 0
        fields = {
            "next_call_at": max(now + self.gap, window_ends),
            "busy_until": now + seconds_left if self.one_at_a_time else 0,
            "recent_calls": recent,
        }
        unchanged = PaceState.objects.filter(name=self.name, next_call_at=state.next_call_at)
        return PaceState(name=self.name, **fields) if unchanged.update(**fields) else None


@contextmanager
def holding(lock: threading.Lock, deadline: float) -> Iterator[None]:
    """A turn among the threads of this process."""
    if not lock.acquire(timeout=max(deadline - time.monotonic(), 0)):
        raise Passing(TOO_SLOW)
    try:
        yield
    finally:
        lock.release()


def _resting(reason: str, seconds: float) -> SourceError:
    return Passing(f"{reason}, so it will not be asked for {_in_words(seconds)}.")


def _in_words(seconds: float) -> str:
    size, unit = (3600, "hour") if seconds > 5400 else (60, "minute") if seconds > 90 else (1, "second")
    count = math.ceil(seconds / size)
    return f"{count} {unit}{'' if count == 1 else 's'}"
