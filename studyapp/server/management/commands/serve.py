import gc
import ipaddress
import os
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import get_resolver
from filelock import FileLock
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from studyapp.catalog import live

# Granian's default of hundreds makes writers queue for SQLite's lock; a single thread would
# let one password hash stall the whole worker.
THREADS_PER_WORKER = 2
# A writer gives up the interpreter at each query, and by default may wait 5 ms to get it back,
# all the while holding the database's lock.
THREAD_SWITCH_SECONDS = 0.0003
_MIGRATION_LOCK = 0x57D1  # Any number that all servers share.


class Command(BaseCommand):
    help = "Migrate the database, then serve the site."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=min(2, os.cpu_count() or 1))

    def handle(self, *args: str, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        address = _free_address(host, port)
        gc.disable()  # Loading makes many objects, and nearly all of them stay.
        if not os.access(settings.DATA_DIR, os.W_OK) or not settings.DATA_DIR.is_dir():
            raise CommandError(f"Can't write to {settings.DATA_DIR}. Set STUDYAPP_DATA_DIR.")
        try:
            live.current()
        except live.BrokenTables as error:
            raise CommandError(
                f"The tables in {settings.CONTENT_DIR} are broken:\n{error}"
            ) from None
        _migrate()
        # Done once here rather than in each forked worker. Frozen objects stay shared, and the
        # collector stops walking the whole catalog in the middle of a request.
        get_resolver().url_patterns  # noqa: B018
        gc.freeze()
        gc.enable()
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)

        server = Granian(
            "studyapp.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=workers,
            blocking_threads=THREADS_PER_WORKER,
            backlog=4096,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=5,
            log_level=LogLevels.warning,
        )
        shown = f"[{host}]" if ":" in host else host
        self.stdout.write(f"Serving on http://{shown}:{port}/ with data in {settings.DATA_DIR}")
        self.stdout.flush()
        server.serve()


def _free_address(host: str, port: int) -> str:
    """The numeric address of `host`, once it is known to be allowed and free."""
    if not 0 < port < 65536:
        raise CommandError("--port must be between 1 and 65535.")
    try:
        family, *_, socket_address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        address = str(socket_address[0])
        if not ipaddress.ip_address(address).is_loopback and not settings.PUBLIC_HOSTS:
            raise CommandError(
                f"{host} can be reached from other machines. Set STUDYAPP_ALLOWED_HOSTS to the "
                "names that people will use, such as STUDYAPP_ALLOWED_HOSTS=study.example.org"
            )
        # Granian shares a port that is already in use, and would get half of its requests.
        socket.create_server((address, port), family=family).close()
    except OSError as error:
        raise CommandError(f"Can't listen on {host}:{port}: {error.strerror}") from None
    return address


def _migrate() -> None:
    try:
        with _one_server_at_a_time():
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        raise CommandError(f"Can't use the database: {error}") from None
    # Workers are forked, and must not inherit a connection.
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def _one_server_at_a_time() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            # Held until the connection closes.
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        yield
    else:
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield
