"""Django's sessions and sign-in, with quicker forms of the two queries that open a request."""

from django.contrib.auth import backends
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from studyapp.server.lookups import find

from .models import Learner


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        session = find(Session, session_key=key) if key.isalnum() else None
        if session and session.expire_date > timezone.now():
            return session
        self._session_key = None
        return None


class Backend(backends.ModelBackend):
    def get_user(self, user_id: int) -> Learner | None:
        learner = find(Learner, id=user_id)
        return learner if self.user_can_authenticate(learner) else None
