"""What the shipped bank promises."""

from collections import Counter

from django.conf import settings

from studyapp.catalog.loading import load
from studyapp.grading.guessers import guess


def keys(*items):
    diagnoses = (part.diagnosis for item in items for part in item.original.parts)
    return [(key.failure_class, key.recovery) for key in diagnoses if key]


def test_there_are_enough_items_of_each_kind(shipped):
    wanted = Counter(scenario=90, incident=6, trace=14, review=10, question=30)
    assert not wanted - Counter(item.kind for item in shipped.authored)


def test_every_file_has_a_translation_with_a_fresh_stamp():
    pairs = load(settings.SHIPPED_CONTENT_DIR).pairs
    behind = [
        p for p in pairs if not p.translation or p.translation.stamp != p.original.fingerprint
    ]
    assert [pair.translation_path for pair in behind] == []


def test_scenarios_have_each_class_twice_and_each_recovery_as_a_key(shipped):
    answers = keys(*(item for item in shipped.authored if item.kind == "scenario"))
    classes = Counter(failure_class for failure_class, _ in answers)
    assert [id for id in shipped.tables.rows("classes") if classes[id] < 2] == []
    rows = shipped.tables.rows("recoveries").values()
    assert set(answers) == {(row.value("class"), row.id) for row in rows if row.value("class")}


def test_twenty_pairs_name_each_other_and_differ_in_their_answer(shipped):
    twins = [item for item in shipped.authored if item.twin]
    assert len(twins) >= 40
    for item in twins:
        twin = shipped.items[item.twin]
        assert twin.twin == item.id
        assert keys(twin) != keys(item)
        assert all(wording.contrast for wording in item.wordings.values())


def test_every_misconception_is_the_trap_in_three_items(shipped):
    uses = Counter(id for item in shipped.authored for id in item.misconceptions)
    assert {id: uses[id] for id in shipped.tables.rows("misconceptions") if uses[id] < 3} == {}


def test_one_incident_has_the_four_classic_symptoms(shipped):
    assert {
        ("truncation", "raise-budget"),
        ("transient", "backoff"),
        ("refusal", "explicit-fallback"),
        ("client-fault", "fix-request"),
    } in [set(keys(item)) for item in shipped.authored]


def test_no_blind_guesser_beats_chance_by_eight_points(shipped):
    for scores in (scores for scores in guess(shipped) if scores.group != "fix"):
        assert scores.questions >= 30
        assert scores.too_good == [], scores
