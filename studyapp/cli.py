"""The `studyapp` command, which is also manage.py."""

import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "studyapp.settings"
    try:
        settings.INSTALLED_APPS  # noqa: B018  Django would hide a bad setting behind "Unknown command".
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
