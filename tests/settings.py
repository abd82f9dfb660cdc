"""The real settings, on a scratch data folder and the shipped course."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("STUDYAPP_")]:
    del os.environ[name]
os.environ["STUDYAPP_DATA_DIR"] = tempfile.mkdtemp(prefix="studyapp-tests-")
atexit.register(shutil.rmtree, os.environ["STUDYAPP_DATA_DIR"], ignore_errors=True)
# Playwright keeps an event loop running in the main thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from studyapp.settings import *  # noqa: E402, F403
from studyapp.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Or every test client lists the static files anew. The servers that tests start do list them.
WHITENOISE_AUTOREFRESH = True
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that locking behaves as it does in service.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
