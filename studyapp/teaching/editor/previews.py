"""What a learner would see of an edit. Nothing here records anything."""

from django.http import HttpRequest, QueryDict

from studyapp.drills.attempts import Attempt
from studyapp.drills.feedback import feedback
from studyapp.drills.playing import DrillView, Screen
from studyapp.drills.serving import LocalizedExercise
from studyapp.grading.compose import compose
from studyapp.grading.investigation import LOOKS, Route

from .checks import EditCheck

SEED = "preview"  # One shuffle, so that options stay in place while the author types.


def preview(check: EditCheck, request: HttpRequest) -> dict[str, object]:
    """The context of the preview's template. It is empty if learners would not get this file."""
    catalog, id, language = check.after.catalog, check.document.id, check.document.language
    if check.after.table_errors:
        return {}
    if check.document.folder == "tables":
        table = catalog.tables.get(id)
        return {"table": table, "prose": table.prose_in(language)} if table else {}
    if check.document.folder == "guide":
        lesson = catalog.lessons.get(id)
        return {"text": lesson.texts.get(language), "language": language} if lesson else {}
    item = catalog.with_private.items.get(id)
    if item is None or language not in item.wordings:
        return {}
    served = LocalizedExercise({language: compose(catalog, item, language)})
    # The form is sent at each keystroke, so a step that has no answer yet is no mistake.
    quiet = {"refused": False, "asks_confidence": False}
    return PreviewView(request, SEED).screen(served).context | quiet


class PreviewView(DrillView):
    """The learners' loop, with all its state in the editor's form."""

    @property
    def data(self) -> QueryDict:
        return QueryDict() if self.request.POST.get("do") == "restart" else self.request.POST

    def recorded(self) -> None:
        return None

    def wording(self, today: LocalizedExercise) -> LocalizedExercise:
        return today

    def keep(self, served: LocalizedExercise, attempt: Attempt) -> list[tuple[str, str]]:
        return [(LOOKS, id) for id in attempt.choices.get(LOOKS, ())]

    def looks(self, item_id: str) -> list[str]:
        return self.data.getlist(LOOKS)

    def look(self, route: Route, place: str) -> Route:
        return route

    def finish(self, served: LocalizedExercise, attempt: Attempt) -> Screen:
        shown = {asked.step.name: [option.id for option in asked.options] for asked in attempt.done}
        fields = [*self.keep(served, attempt), *attempt.fields]
        context = {
            "exercise": attempt.exercise,
            "attempt": attempt,
            "fields": fields,
            "feedback": feedback(attempt.exercise, attempt.choices, shown),
        }
        return Screen(context, fields)
