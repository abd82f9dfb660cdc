"""Catching a look at the content folder while a transaction holds its locks."""

from contextlib import contextmanager
from unittest.mock import patch

from django.db import connection

from studyapp.catalog import live
from studyapp.catalog.files.folder import Folder


@contextmanager
def no_reload_in_a_transaction():
    outside, depths, scan = len(connection.atomic_blocks), set(), Folder.scan

    def noted(folder):
        depths.add(len(connection.atomic_blocks))
        return scan(folder)

    with patch.object(live, "SECONDS_BETWEEN_SCANS", 0), patch.object(Folder, "scan", noted):
        yield
    assert depths == {outside}
