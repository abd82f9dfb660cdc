from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.text import Truncator

from studyapp.catalog import LANGUAGES, live
from studyapp.teaching.editor import disk
from studyapp.teaching.importing.columns import Role
from studyapp.teaching.importing.files import LARGEST_FILE, BankFile, open_bank
from studyapp.teaching.importing.planning import ImportPlan, plan_import
from studyapp.teaching.importing.questions import UnreadableFile
from studyapp.teaching.importing.rows import SheetLayout

ROLES = ", ".join(Role.values)


class Command(BaseCommand):
    help = "Add the questions of a GIFT, Aiken, CSV or XLSX file to the content folder."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--lang", choices=LANGUAGES, required=True, help="of the questions")
        parser.add_argument("--dry-run", action="store_true", help="show them, and write nothing")
        parser.add_argument("--private", action="store_true", help="for assignments only")
        parser.add_argument(
            "--columns", metavar="ROLE,ROLE,...", help=f"what each column holds: {ROLES}"
        )
        parser.add_argument("--header-line", type=int, metavar="N", help="0 if there is none")

    def handle(self, *args: str, **options: Any) -> None:
        loaded = live.refresh()
        if loaded.table_errors:
            raise CommandError("\n".join(map(str, loaded.table_errors)))
        if disk.is_read_only() and not options["dry_run"]:
            raise CommandError("The content is read-only. Copy it with “studyapp initcontent DIR”.")
        try:
            bank = self.open(options)
            plan = plan_import(bank.read(), loaded, options["lang"], options["private"])
            if not options["dry_run"]:
                disk.write_new(plan.files)
        except UnreadableFile as error:
            raise CommandError(error) from None
        except OSError as error:
            place = error.filename or options["file"]
            raise CommandError(f"Nothing was imported. {place}: {error.strerror}.") from None
        for note in bank.notes:
            self.stdout.write(note)
        self.report(plan, options["dry_run"])
        if not plan.new and not plan.present:
            raise CommandError("No question could be read.")

    def open(self, options: dict[str, Any]) -> BankFile:
        with options["file"].open("rb") as file:
            bank = open_bank(options["file"].name, file.read(LARGEST_FILE + 1), options["lang"])
        if bank.layout:
            bank.layout = self.as_told(bank.layout, options["columns"], options["header_line"])
        return bank

    def as_told(
        self, layout: SheetLayout, columns: str | None, header_line: int | None
    ) -> SheetLayout:
        if header_line is not None:
            layout = SheetLayout.guess(layout.sheet, header_line)
        if columns:
            try:
                layout = replace(layout, roles=[Role(name.strip()) for name in columns.split(",")])
            except ValueError:
                raise CommandError(f"--columns takes these roles: {ROLES}.") from None
        if layout.fault:
            headers = ", ".join(f"“{cell}”" for cell in layout.header.cells if cell)
            raise CommandError(
                f"{layout.fault} The headers on line {layout.header_line} are {headers}. "
                f"Give each column a role with --columns: {ROLES}."
            )
        return layout

    def report(self, plan: ImportPlan, dry_run: bool) -> None:
        for file in plan.new:
            if dry_run:
                self.stdout.write(f"Line {file.line}: {file.item.path}\n{file.data.decode()}\n")
            for note in file.notes:
                self.stdout.write(f"Line {file.line}: check {file.item.path}. {note}")
        for entry in (*plan.present, *plan.left_out):
            if entry.reason:
                excerpt = Truncator(" ".join(entry.excerpt[:200].split())).chars(60)
                self.stdout.write(f"Line {entry.line}: left out. {entry.reason} ({excerpt})")
        self.stdout.write(
            f"{'To import' if dry_run else 'Imported'}: {len(plan.new)}. "
            f"Already there: {len(plan.present)}. Left out: {len(plan.left_out)}."
        )
