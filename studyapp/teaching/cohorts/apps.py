from django.apps import AppConfig


class CohortsConfig(AppConfig):
    name = "studyapp.teaching.cohorts"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
