import secrets
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, transaction
from django.utils import timezone

from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.teaching.cohorts.simulation import LEARNERS, planted, simulate

INSTRUCTOR = "demo-instructor"


class Command(BaseCommand):
    help = "Fill an empty database with a simulated cohort, to try the instructors' pages."

    def handle(self, *args: str, **options: Any) -> None:
        try:
            catalog = live.current()
            call_command("migrate", interactive=False, verbosity=0)
        except live.BrokenTables as error:
            raise CommandError(f"The course's tables are broken:\n{error}") from None
        except DatabaseError as error:
            raise CommandError(f"Can't use the database: {error}") from None
        if not catalog.authored:
            raise CommandError("The course has no item for simulated learners to answer.")
        password = secrets.token_hex(8)
        with transaction.atomic():
            if Learner.objects.exists():
                raise CommandError(
                    "This database already has learners, and the demo needs an empty one. "
                    "Set STUDYAPP_DATA_DIR to a new folder, with DATABASE_URL unset."
                )
            instructor = Learner.objects.create_user(
                INSTRUCTOR, password=password, is_instructor=True
            )
            cohort = simulate(catalog, instructor, timezone.now())
        self.stdout.write(
            f"Created a cohort of {LEARNERS} simulated learners.\n"
            f"Planted misconceptions: {', '.join(planted(catalog))}\n"
            f"Run `studyapp serve`, open {cohort.get_absolute_url()} and sign in.\n"
            f"Username: {INSTRUCTOR}\n"
            f"Password: {password}"
        )
