import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from studyapp.teaching.editor.disk import is_in_package


class Command(BaseCommand):
    help = "Copy the shipped course to a folder of your own, where it can be edited."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dir", type=Path, help="a new or empty folder")

    def handle(self, *args: str, **options: Any) -> None:
        source, target = settings.SHIPPED_CONTENT_DIR, options["dir"].expanduser().resolve()
        if is_in_package(target) or target.is_relative_to(source):
            raise CommandError(f"{target} is inside studyapp itself. Choose a folder of your own.")
        try:
            if target.exists() and any(entry.name != ".git" for entry in target.iterdir()):
                raise CommandError(f"{target} is not empty. Nothing was copied.")
            # File by file, because copytree would carry over a package's read-only permissions.
            for file in source.rglob("*"):
                if file.is_file() and file.parent.name != "__pycache__":
                    copy = target / file.relative_to(source)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copy)
        except OSError as error:
            raise CommandError(f"Can’t copy to {target}: {error.strerror}.") from error
        self.stdout.write(f"Copied. To serve this copy, set STUDYAPP_CONTENT_DIR={target}")
