"""One settings file, driven by the environment. docs/deploy.md lists every variable."""

import os
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.utils.functional import lazy
from platformdirs import user_data_path

from studyapp import environment as env
from studyapp.oidc import configuration as oidc

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries content, templates and static inside the package; a clone has them beside it.
INSTALLED = (PACKAGE_DIR / "templates").is_dir()
BASE_DIR = PACKAGE_DIR if INSTALLED else PACKAGE_DIR.parent

SHIPPED_CONTENT_DIR = BASE_DIR / "content"
CONTENT_DIR = env.folder("CONTENT_DIR", SHIPPED_CONTENT_DIR)
DATA_DIR = env.folder("DATA_DIR", user_data_path("studyapp", appauthor=False))
# Commands that store nothing work without the folder, and `serve` explains its absence.
with suppress(OSError):
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

DEBUG = env.flag("DEBUG")
SECRET_KEY = env.text("SECRET_KEY") or lazy(env.secret_key, str)(DATA_DIR)
PUBLIC_HOSTS = env.words("ALLOWED_HOSTS")
ALLOWED_HOSTS = [*PUBLIC_HOSTS, "localhost", "127.0.0.1", "[::1]"]

SITE_NAME = env.text("SITE_NAME", "studyapp")
CONTACT = env.text("CONTACT")

INSTALLED_APPS = [
    "studyapp.accounts.admin_config.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "template_partials",
    "studyapp.server",
    "studyapp.accounts",
    "studyapp.oidc",
    "studyapp.reference",
    "studyapp.drills",
    "studyapp.simulator",
    "studyapp.progress",
    "studyapp.exams",
    "studyapp.path",
    "studyapp.offline",
    "studyapp.teaching",
    "studyapp.teaching.editor",
    "studyapp.teaching.cohorts",
    "studyapp.teaching.bank",
    "studyapp.diagnose",
    "studyapp.lab",
    "studyapp.lti",  # Even when it is off, so that every backup opens on every site.
]

MIDDLEWARE = [
    "studyapp.server.middleware.logs.request_log_middleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "studyapp.server.submissions.receipt_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "studyapp.server.middleware.refusals.RefusalMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "studyapp.offline.owners.owner_cookie_middleware",
    "studyapp.server.submissions.SubmissionMiddleware",
    "studyapp.accounts.members.MembersOnlyMiddleware",
    "studyapp.exams.running.exam_cookie_middleware",
    "studyapp.accounts.guests.guest_cookie_middleware",
    "studyapp.accounts.locks.LearnerGoneMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "studyapp.urls"
WSGI_APPLICATION = "studyapp.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "studyapp.server.templatetags.fragments",
                "studyapp.server.templatetags.pages",
                "studyapp.server.templatetags.submissions",
            ],
        },
    }
]
# Holds rendered parts of pages, never anything about a learner.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 200},
    }
}
FORM_RENDERER = "studyapp.server.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

# Database

database: Any = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "studyapp.sqlite3"}
if url := os.environ.get("DATABASE_URL", "").strip():
    database = dj_database_url.parse(url)
DATABASE_TIMEOUT = env.number("DATABASE_TIMEOUT", 20)
if database["ENGINE"].endswith("sqlite3"):
    database["ENGINE"] = "studyapp.server.database.sqlite"
    database["CONN_MAX_AGE"] = None
    database["OPTIONS"] = {
        # A deferred transaction that turns into a write fails at once when another is writing.
        "transaction_mode": "IMMEDIATE",
        "timeout": DATABASE_TIMEOUT,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    database["ENGINE"] = "studyapp.server.database.postgresql"
    database["CONN_HEALTH_CHECKS"] = True
    database["OPTIONS"] = {
        "pool": {"min_size": 1, "max_size": 8, "timeout": DATABASE_TIMEOUT},
        "connect_timeout": DATABASE_TIMEOUT,
        **database.get("OPTIONS", {}),
    }
DATABASES = {"default": database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Accounts

AUTH_USER_MODEL = "accounts.Learner"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "studyapp.accounts.sessions.Backend",
]
PASSWORD_HASHERS = [
    "studyapp.accounts.passwords.Argon2Hasher",
    # Of earlier releases. Such a hash is replaced when its owner next signs in.
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "progress:study"
LOGOUT_REDIRECT_URL = "reference:home"
EXAM_COOKIE_NAME = "exam"
SESSION_COOKIE_AGE = 60 * 24 * 3600
SIGNUP_OPEN = env.flag("SIGNUP", True)
LTI = env.flag("LTI")
MEMBERS_ONLY = env.flag("MEMBERS_ONLY")

OIDC_ISSUER = env.text("OIDC_ISSUER").rstrip("/")
OIDC_CLIENT_ID = env.text("OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = env.text("OIDC_CLIENT_SECRET")
OIDC_NAME = env.text("OIDC_NAME", urlsplit(OIDC_ISSUER).netloc)
OIDC_ONLY = env.flag("OIDC_ONLY")
oidc.check(OIDC_ISSUER, OIDC_CLIENT_ID, OIDC_CLIENT_SECRET, OIDC_ONLY)

# By name and address together: one learner's typos must not lock out a class behind one address,
# and a stranger must not be able to lock someone out from afar.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_USERNAME_CALLABLE = "studyapp.accounts.lockout.username"
AXES_LOCKOUT_CALLABLE = "studyapp.accounts.lockout.locked_out"
AXES_CLIENT_IP_CALLABLE = "studyapp.server.limits.client_address"

EMAIL_HOST = env.text("EMAIL_HOST")
EMAIL_PORT = env.number("EMAIL_PORT", 587)
EMAIL_HOST_USER = env.text("EMAIL_USER")
EMAIL_HOST_PASSWORD = env.text("EMAIL_PASSWORD")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = env.flag("EMAIL_TLS", True) and not EMAIL_USE_SSL
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("EMAIL_FROM", "studyapp@localhost")

# Languages

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

# Static files are served from where they lie, so there is nothing to collect.

STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
STORAGES = {"staticfiles": {"BACKEND": "studyapp.server.static.VersionedStorage"}}
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "^$"  # Or it takes the "init" of jquery.init.js for a hash.
WHITENOISE_MAX_AGE = 0 if DEBUG else 365 * 24 * 3600

# Security

HTTPS = env.flag("HTTPS")
BEHIND_PROXY = env.flag("BEHIND_PROXY", HTTPS)
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^readyz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if BEHIND_PROXY else None
CSRF_FAILURE_VIEW = "studyapp.server.submissions.expired_form"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

# Limits

DATA_UPLOAD_MAX_MEMORY_SIZE = None  # Each view has its own: see server/demands.py.
# A log sent to Diagnose may hold secrets, so it never gets a named temporary file.
FILE_UPLOAD_MAX_MEMORY_SIZE = 22 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 20
UPLOAD_TIMEOUT = env.number("UPLOAD_TIMEOUT", 30)
FAILED_SIGNINS_PER_HOUR = env.number("FAILED_SIGNINS_PER_HOUR", 1000)
GUEST_EXAMS_PER_HOUR = env.number("GUEST_EXAMS_PER_HOUR", 600)
PASTED_MB_PER_HOUR = env.number("PASTED_MB_PER_HOUR", 100)
GUESTS_PER_HOUR = env.number("GUESTS_PER_HOUR", 1000)
SIGNUPS_PER_HOUR = env.number("SIGNUPS_PER_HOUR", 300)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"request_id": {"()": "studyapp.server.middleware.logs.RequestIdFilter"}},
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s [%(request_id)s] %(message)s"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "filters": ["request_id"], "formatter": "line"}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "axes": {"level": "ERROR"},
        "studyapp": {"level": "INFO"},
        "studyapp.requests": {"level": "INFO" if env.flag("ACCESS_LOG") else "WARNING"},
    },
}
