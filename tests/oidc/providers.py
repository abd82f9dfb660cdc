"""npm's oidc-provider, in its own process. `make node-test` installs it."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.servers import free_port

from . import urls  # Before a provider is set, or the site's own routes would keep its pages.

FOLDER = Path(__file__).parent / "provider"


@contextmanager
def running_provider(site_url):
    if not (FOLDER / "node_modules").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run `make node-test` first.")
    port = free_port()
    command = ["node", "serve.js", str(port), f"{site_url}/oidc/callback/"]
    with subprocess.Popen(command, cwd=FOLDER, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "ready\n" in process.stdout
            yield f"http://localhost:{port}"
        finally:
            process.kill()


def configure(settings, issuer):
    settings.ROOT_URLCONF = urls.__name__
    settings.OIDC_ISSUER, settings.OIDC_NAME = issuer, "Example ID"
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "studyapp", "a secret for tests"
