"""Long work says how far it is. The library never prints, so a front end may listen."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, int, int | None], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def tick(label: str, done: int, total: int | None = None) -> None:
    """Report progress. A listener may raise to stop the work."""
    if listener := _listener.get():
        listener(label, done, total)


def tracked(label: str, items: Collection[T]) -> Iterator[T]:
    for done, item in enumerate(items):
        tick(label, done, len(items))
        yield item


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
