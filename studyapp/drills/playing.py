"""One request's worth of a drill: the loop that every page which asks an item goes through."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers, patch_cache_control

from studyapp.accounts.guests import ensure_guest_cookie, ensure_learner, learner_of
from studyapp.catalog.catalog import Catalog
from studyapp.grading.investigation import LOOKS, Route
from studyapp.server.language import page_language

from . import wordings
from .attempts import Attempt, resume
from .feedback import feedback_on
from .models import PLAIN_DRILL, Answer, Confidence, Origin
from .recording import record, record_look
from .serving import LocalizedExercise, exercise_for


@dataclass(frozen=True)
class Screen:
    """A step or a verdict, ready for the templates under drills/."""

    context: dict[str, object]
    fields: list[tuple[str, str]]  # Sent again, they lead back here.
    status: int = 200


@dataclass(frozen=True)
class DrillView:
    """`ask` gives a whole page. A page that holds a drill among other things calls `screen`."""

    request: HttpRequest
    attempt: str  # Names this attempt among the learner's, and seeds its shuffle.
    carried: Mapping[str, str] = field(default_factory=dict)  # Sent along with every step.
    template: str = "drills/drill.html"
    context: Mapping[str, object] = field(default_factory=dict)
    recall_first: bool = False
    is_new: bool = False  # Known to have no answer, which saves looking for one.
    origin: Origin = PLAIN_DRILL

    @property
    def is_post(self) -> bool:
        return self.request.method == "POST"

    @property
    def data(self) -> QueryDict:
        return self.request.POST if self.is_post else self.request.GET

    def recorded(self) -> Answer | None:
        learner = None if self.is_new else learner_of(self.request)
        return learner.answers.filter(attempt=self.attempt).first() if learner else None

    def ask_item(self, catalog: Catalog, item_id: str) -> HttpResponse | None:
        """An item that has left the course can still be finished, and its verdict read."""
        if item_id in catalog.private_items:
            return None
        if item := catalog.items.get(item_id):
            return self.ask(exercise_for(catalog, item))
        if answer := self.recorded():
            return self.show(answer)
        shown = wordings.shown_in(self.data, self.attempt, item_id)
        return self.ask(shown) if shown else None

    def ask(self, today: LocalizedExercise) -> HttpResponse:
        return self.page(self.screen(today))

    def show(self, answer: Answer) -> HttpResponse:
        return self.page(self.verdict(answer))

    def screen(self, today: LocalizedExercise) -> Screen:
        """Record the answer if this request completes it; else give the verdict or next step."""
        served = self.wording(today)
        exercise = served.exercise(page_language())
        attempt = resume(exercise, self.attempt, self.data, self.recall_first)
        if exercise.places:
            attempt.route = Route.through(exercise, self.looks(exercise.id))
        if attempt.pending is None and self.is_post:
            return self.finish(served, attempt)
        if earlier := self.recorded():
            return self.verdict(earlier)
        if attempt.pending is None:
            attempt.reopen_last_step()  # An address alone never records anything.
        if attempt.route and self.is_post and LOOKS in self.data:
            attempt.route = self.look(attempt.route, str(self.data[LOOKS]))
        return self._step(served, attempt)

    # What is stored. The editor's preview overrides these, to store nothing.

    def wording(self, today: LocalizedExercise) -> LocalizedExercise:
        return wordings.to_mark(self.data, self.attempt, today)

    def keep(self, served: LocalizedExercise, attempt: Attempt) -> list[tuple[str, str]]:
        """Prepare for the next request, and give the fields that it must send."""
        ensure_guest_cookie(self.request)
        return [(wordings.FIELD, wordings.keep(served, self.attempt))]

    def looks(self, item_id: str) -> list[str]:
        learner = learner_of(self.request)
        if learner is None:
            return []
        looks = learner.looks.filter(item=item_id).order_by("pk")
        return list(looks.values_list("place", flat=True))

    def look(self, route: Route, place: str) -> Route:
        further = Route.through(route.exercise, [*route.ids, place])
        if further.ids != route.ids:
            record_look(ensure_learner(self.request), route.exercise.id, place)
        return further

    def finish(self, served: LocalizedExercise, attempt: Attempt) -> Screen:
        answer = record(
            ensure_learner(self.request),
            self.attempt,
            served,
            page_language(),
            attempt.choices,
            timezone.now(),
            self.confidence,
            attempt.own_words,
            self.origin,
        )
        return self.verdict(answer)

    # What is shown.

    @property
    def confidence(self) -> str:
        given = str(self.data.get("confidence", ""))
        return given if given in Confidence.values else ""

    def verdict(self, answer: Answer) -> Screen:
        feedback = feedback_on(answer, page_language())
        # From a second tab, or a page that Back brought up.
        other_choices = [
            (step.name, value)
            for step in feedback.exercise.steps
            for value in self.data.getlist(step.name)
            if value not in answer.choices.get(step.name, ())
        ]
        context = {
            "exercise": feedback.exercise,
            "feedback": feedback,
            "answer": answer,
            "already_answered": bool(other_choices),
        }
        return Screen(context, [*self.carried.items(), *other_choices])

    def _step(self, served: LocalizedExercise, attempt: Attempt) -> Screen:
        fields = [*self.carried.items(), *self.keep(served, attempt), *attempt.fields]
        if self.confidence:
            fields.append(("confidence", self.confidence))
        # Asked again, either because its answer is missing or because an earlier one is not valid.
        screen = None if attempt.reopened else self.data.get("screen")
        refused = self.is_post and not attempt.has_passed(screen)
        english = served.exercise("en")
        context = {
            "exercise": attempt.exercise,
            "attempt": attempt,
            "english": None if english is attempt.exercise else english,
            "fields": fields,
            "asks_confidence": True,
            "confidence": self.confidence,
            "refused": refused,
        }
        return Screen(context, fields, 422 if refused else 200)

    def page(self, screen: Screen) -> HttpResponse:
        request = self.request
        address = f"{request.path}?{urlencode(screen.fields)}".removesuffix("?")
        # Every state has an address, so that a reload or a change of language comes back to it.
        if self.is_post and screen.status == 200 and not getattr(request, "htmx", False):
            return redirect(address)
        context = {**self.context, **screen.context, "path": address, "is_new": self.is_new}
        response = render(request, self.template, context, status=screen.status)
        if self.is_post:
            response["HX-Push-Url"] = address if screen.status == 200 else "false"
        if self.is_new:
            # Back must bring up this attempt's form again, not fetch a new attempt.
            patch_cache_control(response, private=True, no_cache=True)
        else:
            add_never_cache_headers(response)
        return response
