from django.apps import AppConfig


class ProgressConfig(AppConfig):
    name = "studyapp.progress"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
