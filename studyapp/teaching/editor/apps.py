from django.apps import AppConfig


class EditorConfig(AppConfig):
    name = "studyapp.teaching.editor"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
