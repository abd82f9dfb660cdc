"""Runs Django in a few threads, and does all the waiting for clients on the event loop.

A thread gets a request only once its body is whole, and is free again before the response is
sent, so a slow or stalled client holds no thread and no database connection. docs/performance.md
says why neither Granian's WSGI interface nor Django's ASGI handler would do.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.utils.http import parse_header_parameters

from studyapp.server.demands import MEGABYTE, Queue, demands_at

IN_MEMORY = MEGABYTE  # A larger body, in either direction, waits in a temporary file.
CHARSETS = ("utf-8", "utf8", "us-ascii", "ascii", "iso-8859-1", "latin1", "windows-1252")

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Headers = list[tuple[str, str]]


class Gateway:
    """An ASGI application around Django's WSGI one."""

    def __init__(self, django: WSGIHandler) -> None:
        self.django = django
        self.pools = {queue: ThreadPoolExecutor(count) for queue, count in _threads().items()}

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        environ, demands = _environ(scope), demands_at(scope["path"])
        if not _is_readable(environ["CONTENT_TYPE"]):
            return await _send(send, 400, [], BytesIO())
        with SpooledTemporaryFile(IN_MEMORY) as body, SpooledTemporaryFile(IN_MEMORY) as content:
            try:
                length = await _receive(environ, receive, body, demands.body_limit)
            except (TimeoutError, EOFError):
                return await _send(send, 408, [("Connection", "close")], BytesIO())
            environ |= {"wsgi.input": body, "CONTENT_LENGTH": str(length)}
            status, headers = await asyncio.get_running_loop().run_in_executor(
                self.pools[demands.queue_for(scope["method"])], self._run_django, environ, content
            )
            return await _send(send, status, headers, content)

    def _run_django(self, environ: Message, content: IO[bytes]) -> tuple[int, Headers]:
        headers: Headers = []

        def start_response(status: str, given: Headers, exc_info: Any = None) -> Any:
            headers.extend(given)

        # Closing the response is what hands this thread's database connection back.
        with closing(self.django(environ, start_response)) as response:
            for chunk in response:
                content.write(chunk)
        return response.status_code, headers


def _threads() -> dict[Queue, int]:
    """More would only queue for the interpreter's lock.

    With SQLite there is no network to wait for, and one writer at a time. A second thread would
    only slow the first, even while that one holds the write lock.
    """
    quick = 1 if connection.vendor == "sqlite" else 2
    return {Queue.PAGES: quick, Queue.FORMS: quick, Queue.PASSWORDS: 1, Queue.SLOW: 2}


def _environ(scope: Message) -> Message:
    environ: Message = {}
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        if "_" in name:  # It could pass for a header that our proxy sets.
            continue
        key = "HTTP_" + name.upper().replace("-", "_")
        separator = "; " if name == "cookie" else ","
        environ[key] = environ[key] + separator + value if key in environ else value
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.get("HTTP_CONTENT_TYPE", ""),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }


def _is_readable(content_type: str) -> bool:
    """Django takes any codec for a charset, even rot13, and fails before it can show an error."""
    try:
        _, parameters = parse_header_parameters(content_type)
    except (LookupError, ValueError):
        return False
    return parameters.get("charset", "utf-8").lower() in CHARSETS


async def _receive(environ: Message, receive: Receive, body: IO[bytes], limit: int) -> int:
    """Read the body and return its length. Past the limit, stop: Django then refuses it."""
    announced = int(environ.get("HTTP_CONTENT_LENGTH", "0").partition(",")[0])
    has_none = not announced and environ["REQUEST_METHOD"] in ("GET", "HEAD")
    if has_none or announced > limit:
        return announced
    length, more = 0, True
    while more and length <= limit:
        async with asyncio.timeout(settings.UPLOAD_TIMEOUT):
            message = await receive()
        if message["type"] == "http.disconnect":
            raise EOFError
        length += body.write(message.get("body", b""))
        more = message.get("more_body", False)
    if length < announced:
        raise EOFError
    body.seek(0)
    return length


async def _send(send: Send, status: int, headers: Headers, content: IO[bytes]) -> None:
    encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    length, more = content.tell(), True
    content.seek(0)
    while more:
        chunk = content.read(IN_MEMORY)
        more = content.tell() < length
        await send({"type": "http.response.body", "body": chunk, "more_body": more})
