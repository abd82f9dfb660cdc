import argparse
import os
import shutil
import tempfile
from pathlib import Path

import django

from .databases import scratch_databases

PARTS = (
    "start",
    "ratios",
    "phone",
    "sign-ins",
    "uploads",
    "growth",
    "load",
    "triage",
    "import",
    "cohort",
)

parser = argparse.ArgumentParser(
    prog="make bench",
    description="With a postgres:// DATABASE_URL, it makes databases of its own on that server.",
)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parts = list(parser.parse_args().only)
if not shutil.which("wrk"):
    parser.error("install wrk, the load generator")

with (
    tempfile.TemporaryDirectory(prefix="studyapp-bench-") as folder,
    scratch_databases(Path(folder), os.environ.get("DATABASE_URL", "")) as databases,
):
    # Never the user's own data or database.
    for name in [name for name in os.environ if name.startswith("STUDYAPP_")]:
        del os.environ[name]
    os.environ |= {
        "DATABASE_URL": databases.main,
        "STUDYAPP_DATA_DIR": folder,
        "STUDYAPP_CONTENT_DIR": f"{folder}/content",
        "DJANGO_SETTINGS_MODULE": "studyapp.settings",
    }
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each start would compile the source.
    django.setup()

    from .run import run

    run(Path(folder), databases, parts)
