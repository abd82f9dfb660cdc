from django.apps import AppConfig


class DrillsConfig(AppConfig):
    name = "studyapp.drills"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
