from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class AccountsConfig(AppConfig):
    name = "studyapp.accounts"

    def ready(self) -> None:
        from .data import adopt_guest

        user_logged_in.connect(adopt_guest)
