from django.apps import AppConfig


class ExamsConfig(AppConfig):
    name = "studyapp.exams"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
