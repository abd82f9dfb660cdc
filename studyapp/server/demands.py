"""What a view asks of the server: room for a large body, or a queue apart from other requests.

These are read before the view runs, and before its body arrives.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache
from typing import Any, TypeVar

from django.http import HttpResponse
from django.urls import Resolver404, resolve
from django.utils import translation

MEGABYTE = 1024 * 1024

View = TypeVar("View", bound=Callable[..., Any])


class Queue(Enum):
    """Each has threads of its own, so that a crowd in one delays nobody in the others."""

    PAGES = auto()
    FORMS = auto()  # For any other request that may write.
    PASSWORDS = auto()  # For views that hash one.
    SLOW = auto()  # For views that may take seconds: downloads, imports, mail.


@dataclass(frozen=True)
class Demands:
    # A 256 KB paste may triple in size when a browser encodes it.
    megabytes: int = 1
    # Answers a body past the limit, for a view whose clients can't read the usual page.
    too_large: Callable[[int], HttpResponse] | None = None
    queue: Queue = Queue.PAGES
    queued_methods: tuple[str, ...] = ()

    @property
    def body_limit(self) -> int:
        return self.megabytes * MEGABYTE

    def queue_for(self, method: str) -> Queue:
        if method in self.queued_methods:
            return self.queue
        return Queue.PAGES if method in ("GET", "HEAD") else Queue.FORMS


def body_limit(
    megabytes: int, too_large: Callable[[int], HttpResponse] | None = None
) -> Callable[[View], View]:
    """Let a view take a body of this size, files included. A larger one gets a 413, unread."""
    return lambda view: _declare(view, megabytes=megabytes, too_large=too_large)


def queued(queue: Queue, *methods: str) -> Callable[[View], View]:
    """Have a view's requests with these methods wait their turn in `queue`."""
    return lambda view: _declare(view, queue=queue, queued_methods=methods)


def _declare(view: View, **changes: Any) -> View:
    # Django's decorators copy a view's attributes, so the order of decorators doesn't matter.
    view.__dict__["demands"] = replace(_of_view(view), **changes)
    return view


def _of_view(view: Callable[..., Any]) -> Demands:
    return getattr(view, "demands", Demands())


@lru_cache(maxsize=1024)
def demands_at(path: str) -> Demands:
    with translation.override(translation.get_language_from_path(path)):
        try:
            return _of_view(resolve(path).func)
        except Resolver404:
            return Demands()
