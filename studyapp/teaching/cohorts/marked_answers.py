"""One learner's answers to one assignment. Their confidence and own words are never read here."""

from dataclasses import dataclass

from studyapp.drills.models import Answer
from studyapp.exams.models import Sitting
from studyapp.grading.exercise import Exercise
from studyapp.grading.verdict import GradeResult, grade

from .models import Assignment
from .standings import AssignmentStanding


@dataclass(frozen=True)
class MarkedAnswer:
    exercise: Exercise
    result: GradeResult
    verdict: str  # Empty for a question that was left blank.
    verdict_label: str

    @classmethod
    def of(cls, answer: Answer, language: str) -> "MarkedAnswer":
        exercise = answer.exercise(language)
        result = grade(exercise, answer.choices)
        return cls(exercise, result, answer.verdict, answer.get_verdict_display())


def marked_answers(
    assignment: Assignment, standing: AssignmentStanding, language: str
) -> list[MarkedAnswer]:
    """In the assignment's order, whatever the learner's was."""
    if sitting := standing.work.sitting:
        marked = _of_sitting(sitting, language) if sitting.finished_at else []
    else:
        answers = Answer.objects.filter(pk__in=[one.pk for one in standing.answers.values()])
        marked = [MarkedAnswer.of(answer, language) for answer in answers]
    positions = {id: position for position, id in enumerate(assignment.items)}
    return sorted(marked, key=lambda one: positions.get(one.exercise.id, 0))


def _of_sitting(sitting: Sitting, language: str) -> list[MarkedAnswer]:
    given = Answer.with_withheld.filter(learner=sitting.learner_id, source_id=sitting.id)
    answers = {answer.number: answer for answer in given}
    marked = []
    for question in sitting.questions.all():
        if answer := answers.get(question.number):
            marked.append(MarkedAnswer.of(answer, language))
        else:
            exercise = question.exercise(language)
            marked.append(MarkedAnswer(exercise, grade(exercise, {}), "", ""))
    return marked
