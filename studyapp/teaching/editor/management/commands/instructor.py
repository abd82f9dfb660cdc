import secrets
import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command

from studyapp.accounts.forms import SignUpForm
from studyapp.accounts.models import Learner
from studyapp.catalog import live
from studyapp.teaching.editor.history import record_found


class Command(BaseCommand):
    help = "Make an account an instructor, creating it if there is none of that name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: str, **options: Any) -> None:
        call_command("migrate", verbosity=0)  # This may be the first command ever run.
        name = Learner.normalize_username(options["name"].strip())
        try:
            account = Learner.objects.get_by_natural_key(name)
        except Learner.DoesNotExist:
            account = self.create(name)
        if account.is_guest:
            raise CommandError(f"{name} is a guest, and can’t sign in. Choose another name.")
        account.is_instructor = True
        account.save(update_fields=["is_instructor"])
        # From here on, a change made on disk has an earlier text to be compared with.
        record_found(live.refresh().files)
        self.stdout.write(f"{account.username} is an instructor. Sign in, then open /en/teach/.")

    def create(self, name: str) -> Learner:
        typed = sys.stdin.isatty()
        password = getpass("Password: ") if typed else secrets.token_urlsafe(15)
        again = getpass("Password (again): ") if typed else password
        form = SignUpForm({"username": name, "password1": password, "password2": again})
        if not form.is_valid():
            raise CommandError(" ".join(str(e) for errors in form.errors.values() for e in errors))
        account: Learner = form.save()
        if not typed:
            self.stdout.write(f"Password, shown only once: {password}")
        return account
