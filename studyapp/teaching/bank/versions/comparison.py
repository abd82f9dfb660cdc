"""One snapshot against today's catalog: what changed, and whether its answers can follow."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from studyapp.catalog.catalog import Catalog
from studyapp.catalog.items import Item
from studyapp.drills.models import read_snapshot
from studyapp.drills.serving import LocalizedExercise, exercise_for
from studyapp.grading.exercise import Exercise, Option, Step
from studyapp.grading.verdict import Choices
from studyapp.teaching.bank.models import OptionRuling

from .matching import Doubt, Matching, Rulings, match_options, unchanged_options
from .rekeying import Rekeying, Slot, counterparts, credit, has_same_shape, trap
from .wording import is_rewritten, same_but_for_typos, text_of


class Obstacle(TextChoices):
    ITEM_GONE = "item-gone", _("The item is no longer in the course.")
    REWRITTEN = "rewritten", _("The item has been rewritten, and now asks something else.")
    IN_DOUBT = "in-doubt", _("An option has changed, and nobody has said whether it is the same.")
    CHOICE_GONE = "choice-gone", _("An option that the learner chose no longer exists.")
    KEY_NOT_SHOWN = "key-not-shown", _("Today’s right answer was not among the options shown.")


@dataclass(frozen=True)
class Comparison:
    old: Exercise  # As it was shown, in the original's language.
    today: Exercise
    snapshot: LocalizedExercise  # The old words with today's key, in each language shown.
    ids: Mapping[Slot, str]  # Today's id for each option that still exists.
    doubts: list[Doubt]
    # The question, or an option whose credit changes, differs by more than a typo. The old key may
    # have been right for the old words.
    reworded: bool
    rewritten: bool  # So little is left that it is another question.

    @property
    def new(self) -> Exercise:
        return self.snapshot.exercise(self.old.language)

    @cached_property
    def gone(self) -> frozenset[Slot]:
        return frozenset(_options(self.old).keys() - self.ids.keys())

    @cached_property
    def key_changed(self) -> bool:
        return _key(self.old) != _key(self.new)

    @cached_property
    def is_current(self) -> bool:
        """Whether every possible answer would be marked today as it was then."""
        return not self.key_changed and not self.gone and _traps(self.old) == _traps(self.new)

    @cached_property
    def is_answerable(self) -> bool:
        return all(sum(o.earns_credit for o in s.options) >= s.count for s in self.new.steps)

    def obstacle(self, choices: Choices) -> Obstacle | None:
        """Why these choices can't be marked with today's key, if they can't."""
        if self.rewritten:
            return Obstacle.REWRITTEN
        lost = self.gone & {(name, id) for name, ids in choices.items() for id in ids}
        if not lost and self.is_answerable:
            return None
        in_doubt = {(doubt.step.name, doubt.option.id) for doubt in self.doubts}
        if lost:
            return Obstacle.IN_DOUBT if lost <= in_doubt else Obstacle.CHOICE_GONE
        return Obstacle.IN_DOUBT if in_doubt else Obstacle.KEY_NOT_SHOWN


def compare(
    catalog: Catalog, item: Item, digest: str, rulings: Rulings | None = None
) -> Comparison:
    """`rulings` stand in for the stored ones."""
    served = exercise_for(catalog, item)
    shown = served.versions if digest == served.digest else read_snapshot(digest)
    language = next((code for code in served.versions if code in shown), next(iter(shown)))
    old, today = shown[language], served.exercise(language)
    reworded = not same_but_for_typos(question_of(old), question_of(today))

    matchings = _matchings(catalog, item, old, today, rulings)
    ids = {(name, then): now for name, one in matchings.items() for then, now in one.same.items()}
    rewritten = reworded and (
        is_rewritten(question_of(old), question_of(today))
        or not all(matching.same for matching in matchings.values())
    )
    doubts = [] if rewritten else [doubt for one in matchings.values() for doubt in one.doubts]

    then, now = _options(old), counterparts(catalog, item, old, ids)
    recredited = {slot for slot in now if credit(now[slot]) != credit(then[slot])}
    restated = {slot for slot in now if _is_restated(then[slot], now[slot])}
    untouched = restated - recredited  # Today's reason was written for today's words.
    if not recredited:
        # With the same key, all there is to put right is a misconception wrongly ascribed.
        to_check = set() if reworded else _traps_still_offered(old, today, ids)
        untouched |= now.keys() - to_check
    rekeying = Rekeying(catalog, item, old, ids, frozenset(untouched), reworded)
    snapshot = LocalizedExercise({code: rekeying.applied_to(one) for code, one in shown.items()})
    reworded = reworded or bool(restated & recredited)
    return Comparison(old, today, snapshot, ids, doubts, reworded, rewritten)


def question_of(exercise: Exercise) -> str:
    """All that a learner could read before answering, but for the options."""
    bodies = [part.body for part in exercise.parts]
    evidence = [place.evidence for place in exercise.places]
    return text_of(" ".join([exercise.introduction, *bodies, *evidence]))


def _matchings(
    catalog: Catalog, item: Item, old: Exercise, today: Exercise, rulings: Rulings | None
) -> dict[str, Matching]:
    """By the name of each step that was shown."""
    steps = {step.name: step for step in today.steps} if has_same_shape(old, today) else {}

    def matching(step: Step) -> Matching:
        if step.name not in steps:
            return Matching()
        if step.typed:
            return Matching({option.id: option.id for option in step.options})
        if step.options[0].row:
            return Matching({o.id: o.id for o in step.options if catalog.row(o.row)})
        same = unchanged_options(step, steps[step.name])
        if item.is_generated or len(same) == len(step.options):  # A quiz's ids follow its rows.
            return Matching(same)
        known = OptionRuling.objects.on(item.id) if rulings is None else rulings
        return match_options(step, steps[step.name], known)

    return {step.name: matching(step) for step in old.steps}


def _traps_still_offered(old: Exercise, today: Exercise, ids: Mapping[Slot, str]) -> set[Slot]:
    then, offered = _options(old), _options(today)
    return {
        (step, id)
        for (step, id), id_today in ids.items()
        if then[step, id].misconception and (step, id_today) in offered
    }


def _is_restated(then: Option, now: Option) -> bool:
    """Whether a recovery is worded for its story otherwise than it was: its id is only a family."""
    is_worded = bool(then.name or now.name)
    return is_worded and not same_but_for_typos(text_of(then.label), text_of(now.label))


def _options(exercise: Exercise) -> dict[Slot, Option]:
    return {(step.name, option.id): option for step in exercise.steps for option in step.options}


def _key(exercise: Exercise) -> object:
    credited = {slot: o.key for slot, o in _options(exercise).items() if o.earns_credit}
    return credited, [part.skill for part in exercise.parts]


def _traps(exercise: Exercise) -> object:
    return [trap(option) for option in _options(exercise).values()], exercise.deciding
