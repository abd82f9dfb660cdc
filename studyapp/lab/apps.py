from django.apps import AppConfig


class LabConfig(AppConfig):
    name = "studyapp.lab"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
