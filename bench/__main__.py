import argparse
import os
import shutil
import tempfile
from pathlib import Path

import django

PARTS = ("start", "ratios", "growth", "load")

parser = argparse.ArgumentParser(prog="make bench", description="Takes about eight minutes.")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parts = list(parser.parse_args().only)
if not shutil.which("wrk"):
    parser.error("install wrk, the load generator")

with tempfile.TemporaryDirectory(prefix="studyapp-bench-") as folder:
    # Never the user's own data or database.
    for name in [name for name in os.environ if name.startswith(("STUDYAPP_", "DATABASE_URL"))]:
        del os.environ[name]
    os.environ |= {"STUDYAPP_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "studyapp.settings"}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each start would compile the source.
    django.setup()

    from .run import run

    run(Path(folder), parts)
