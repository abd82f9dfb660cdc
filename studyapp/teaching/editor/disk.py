"""Every access of the editor to the content folder, and the bounds that it keeps to."""

import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.db import transaction
from django.http import Http404

from studyapp.catalog import LANGUAGES
from studyapp.catalog.files.document import ID_PATTERN
from studyapp.catalog.loading import FOLDERS

from .models import FolderLock

# Like the loader, this takes a name in any letter case, and leaves a README alone.
_EDITABLE = re.compile(
    rf"({'|'.join(LANGUAGES)})/({'|'.join(FOLDERS)})/(?ai:(?!readme\.){ID_PATTERN.pattern}\.md)"
)


def is_in_package(folder: Path) -> bool:
    return bool(settings.INSTALLED) and folder.resolve().is_relative_to(settings.PACKAGE_DIR)


def is_read_only() -> bool:
    return is_in_package(settings.CONTENT_DIR) or not os.access(settings.CONTENT_DIR, os.W_OK)


def is_editable(path: str) -> bool:
    """Whether `path` names a content file, and no symbolic link leads it out of the folder."""
    if not _EDITABLE.fullmatch(path):
        return False
    root = settings.CONTENT_DIR.resolve()
    folder, file = (Path(os.path.realpath(p)) for p in ((root / path).parent, root / path))
    return (
        folder.is_relative_to(root) and file.is_relative_to(root) and file.suffix.lower() == ".md"
    )


def locate(path: str) -> Path:
    if not is_editable(path):
        raise Http404
    return Path(settings.CONTENT_DIR, path)


def locate_retired(path: str) -> Path:
    """Where a file waits once retired: beside its place, under a name that the loader skips."""
    file = locate(path)
    return file.with_name(f"_{file.name}")


def retired_paths() -> list[str]:
    root = settings.CONTENT_DIR
    files = (file.with_name(file.name[1:]) for file in root.glob("*/*/_*") if not file.is_symlink())
    return sorted(filter(is_editable, (file.relative_to(root).as_posix() for file in files)))


def shared_name(path: str) -> str:
    """What an original and its translation have in common."""
    file = PurePosixPath(path)
    return f"{file.parent.name}/{file.stem.casefold()}"


def retired_with(path: str) -> list[str]:
    """The retired files of the item or lesson that `path` belongs to."""
    return [each for each in retired_paths() if shared_name(each) == shared_name(path)]


def is_retired(path: str) -> bool:
    return not locate(path).exists() and bool(retired_with(path))


def read(path: str) -> bytes | None:
    try:
        return locate(path).read_bytes()
    except FileNotFoundError:
        return None


def write(path: str, data: bytes) -> None:
    _replace(locate(path).resolve(), data)


def write_image(language: str, name: str, data: bytes) -> None:
    root = settings.CONTENT_DIR.resolve()
    file = (root / language / "images" / name).resolve()
    if not file.is_relative_to(root):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    _replace(file, data)


def _replace(file: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, never a part of either."""
    file.parent.mkdir(parents=True, exist_ok=True)
    temporary = file.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, temporary)
        temporary.replace(file)
    finally:
        temporary.unlink(missing_ok=True)


def write_new(files: Mapping[str, bytes]) -> None:
    """Add all these files or none. They appear only once every one of them is on disk."""
    if not all(map(is_editable, files)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    staged: dict[Path, Path] = {}
    added: list[Path] = []
    try:
        for path, data in files.items():
            file = Path(settings.CONTENT_DIR, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            staged[file] = file.with_name(f".{secrets.token_hex(8)}.tmp")
            staged[file].write_bytes(data)
        for file, temporary in staged.items():
            added.append(temporary.replace(file))
    except BaseException:
        for file in (*staged.values(), *added):
            file.unlink(missing_ok=True)
        raise


@contextmanager
def locked() -> Iterator[None]:
    """One writer at a time. The lock is in the database, which all servers share."""
    with transaction.atomic():
        FolderLock.objects.select_for_update().get_or_create(pk=1)
        yield
