"""Progress events. Library code announces them; whoever is listening shows them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]


class Listener:
    """Receives progress events and ignores them."""

    def say(self, message: str) -> None:
        pass

    def task(self, label: str, total: float | None) -> AbstractContextManager[Advance]:
        return nullcontext(lambda _: None)


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def say(message: str) -> None:
    (_listener.get() or Listener()).say(message)


def task(label: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce a piece of work. The context gives a function that advances it."""
    return (_listener.get() or Listener()).task(label, total)
