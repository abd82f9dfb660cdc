"""The catalog that a running server uses, kept in step with the content folder."""

import logging
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from studyapp.catalog.catalog import Catalog
from studyapp.catalog.files.folder import Folder
from studyapp.catalog.loading import Loaded, build

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SCANS = 1.0


class BrokenTables(Exception):
    """There is no catalog to serve. The message lists the problems as the checker does."""


class LiveCatalog:
    def __init__(self, root: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._folder = Folder(root)
        self._scanning = threading.Lock()
        self._scanned_at = -SECONDS_BETWEEN_SCANS
        self._loaded: Loaded | None = None
        self._last_good: Catalog | None = None

    def catalog(self) -> Catalog:
        if self._last_good is None or self._clock() - self._scanned_at >= SECONDS_BETWEEN_SCANS:
            loaded = self.refresh()
            if self._last_good is None:
                raise BrokenTables("\n".join(map(str, loaded.table_errors)))
        return self._last_good

    def last_seen(self) -> Catalog:
        return self.catalog() if self._last_good is None else self._last_good

    def refresh(self) -> Loaded:
        """Look at the folder now, and return what is in it, good or not."""
        asked_at = self._clock()
        with self._scanning:
            # A scan that began while this thread waited has already seen what it would.
            if self._loaded is None or self._scanned_at <= asked_at:
                started_at = self._clock()
                files = self._folder.scan()
                if self._loaded is None or files is not self._loaded.files:
                    self._loaded = self._adopt(build(files))
                self._scanned_at = started_at
            return self._loaded

    def _adopt(self, loaded: Loaded) -> Loaded:
        logged = set(map(str, self._loaded.problems)) if self._loaded else set()
        for problem in loaded.problems:
            if problem.is_error and str(problem) not in logged:
                logger.warning("%s", problem)
        if not loaded.table_errors:
            self._last_good = loaded.catalog
        elif self._last_good:
            logger.error("A table is broken: still serving the last good catalog.")
        return loaded


@lru_cache(maxsize=1)
def _watching(root: Path) -> LiveCatalog:
    return LiveCatalog(root)


def current() -> Catalog:
    """The catalog as of a second ago at most. Call it once in a request."""
    return _watching(settings.CONTENT_DIR).catalog()


def last_seen() -> Catalog:
    """With no look at the folder. For a transaction, whose locks a reload would keep held."""
    return _watching(settings.CONTENT_DIR).last_seen()


def refresh() -> Loaded:
    return _watching(settings.CONTENT_DIR).refresh()
