from django.apps import AppConfig


class BankConfig(AppConfig):
    name = "studyapp.teaching.bank"

    def ready(self) -> None:
        from . import receivers  # noqa: F401
