from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class OfflineConfig(AppConfig):
    name = "studyapp.offline"

    def ready(self) -> None:
        from .owners import note_sign_in, note_sign_out

        user_logged_in.connect(note_sign_in)
        user_logged_out.connect(note_sign_out)
