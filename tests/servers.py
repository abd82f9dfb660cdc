"""The real `studyapp serve`, in its own process, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlsplit
from urllib.request import urlopen

import psycopg

ROOT = Path(__file__).resolve().parent.parent
# .ci/oldest runs the server in other environments.
MANAGE = (os.environ.get("SERVER_PYTHON", sys.executable), str(ROOT / "manage.py"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def empty_database():
    """The variables that select a new database, of the kind that the tests run on."""
    url = os.environ.get("DATABASE_URL", "")
    if not url.startswith("postgres"):
        yield {"DATABASE_URL": ""}
        return
    name = f"studyapp_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Site:
    """A data folder and a database, with the commands that run on them."""

    def __init__(self, folder, command=MANAGE, starts_from=None, **variables):
        self.folder, self.command, self.port = Path(folder), command, free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"server-{self.port}.log"
        self.variables = {"STUDYAPP_DATA_DIR": str(self.folder / "data"), **variables}
        self.database_file = self.folder / "data" / "studyapp.sqlite3"
        self.starts_from, self.process = starts_from, None

    @property
    def env(self):
        inherited = {name: value for name, value in os.environ.items() if "DJANGO" not in name}
        inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each command would compile the source.
        return inherited | {name: str(value) for name, value in self.variables.items()}

    def run(self, *arguments, input=None, check=True):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command,
            env=self.env,
            cwd=self.folder,
            input=input,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def launch(self, workers=1):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), "--workers", str(workers)],
                env=self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def wait_until_ready(self, path="/readyz"):
        for _ in range(6000):
            assert self.process.poll() is None, self.log.read_text()
            with suppress(URLError, ConnectionError), urlopen(self.url + path, timeout=60):
                return
            time.sleep(0.02)
        raise TimeoutError(self.log.read_text())

    def start(self, workers=1):
        is_sqlite = self.variables.get("DATABASE_URL") == ""
        if self.starts_from and is_sqlite and not self.database_file.parent.exists():
            self.database_file.parent.mkdir()
            shutil.copy(self.starts_from, self.database_file)
        self.launch(workers)
        self.wait_until_ready()
        return self

    def kill(self):
        """SIGKILL the server and its workers, and wait for the port to close."""
        if self.process is None:
            return
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process = None
        for _ in range(500):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)):
                    return
            time.sleep(0.02)
