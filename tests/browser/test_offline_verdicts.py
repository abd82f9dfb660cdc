"""static/offline/marking.js against the server's marking, over the whole shipped bank."""

from itertools import combinations, product

import msgspec
import pytest
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from studyapp.drills.feedback import feedback
from studyapp.drills.serving import exercise_for
from studyapp.grading.verdict import grade
from studyapp.offline.verdicts import step_key, verdicts_for
from tests.pages import key_of

LESSON = "/fr/guide/a/"
FIELDS = """choices => new URLSearchParams(
  Object.entries(choices).flatMap(([name, values]) => values.map(value => [name, value])))"""
MARK = f"""json => {{
  const [parts, answers] = JSON.parse(json);
  return JSON.stringify(answers.map(choices => {{
    const {{ verdict, facts }} = marking.mark(parts, ({FIELDS})(choices));
    const told = [...facts].filter(fact => /^(right|follows|near|first-wrong) /.test(fact));
    const beliefs = parts.flat().flatMap(({{ name, options }}) =>
      options.filter(({{ id }}) => facts.has(`believes ${{name}} ${{id}}`)).map(one => one.belief));
    return [verdict, told.sort(), [...new Set(beliefs)].sort()];
  }}));
}}"""
# The folded list is sorted, since a device doesn't shuffle it.
READ = f"""json => {{
  const [verdicts, answers] = JSON.parse(json);
  const words = element => element.textContent.replace(/\\s+/g, "");
  const read = root => [
    [...root.querySelectorAll(".verdict, .misconception, .truth, .slip")].map(words),
    [...root.querySelectorAll(".marked li")].map(words).sort(),
  ];
  return answers.map(([choices, html]) => [
    read(marking.feedback(verdicts, ({FIELDS})(choices))),
    read(new DOMParser().parseFromString(html, "text/html")),
  ]);
}}"""


@pytest.fixture
def script(browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.add_script_tag(path=settings.BASE_DIR / "static/offline/marking.js")
        yield lambda source, *values: page.evaluate(
            source, msgspec.json.encode(values, enc_hook=str.strip).decode()
        )


def downloadable(catalog):
    return [exercise_for(catalog, item) for item in catalog.items.values() if not item.case]


def values_of(step):
    ids = [option.id for option in step.options]
    if not step.typed:
        return list(map(list, combinations(ids, step.count)))
    key = step.keys[0].id
    typed = [f" `{key.upper()}`. ", key.replace("_", " "), f"anthropic.{key}", key[:-1], f"{key}s"]
    return [[text] for text in [*ids, *typed, key[::-1], "« é »", "ß", "."]]


def every_answer(exercise, key):
    """Every way to answer each part, while the other parts are right."""
    for part in exercise.parts:
        names = [step.name for step in part.steps]
        for values in product(*map(values_of, part.steps)):
            yield key | dict(zip(names, values, strict=True))


def marked_by_server(exercise, choices):
    result = grade(exercise, choices)
    facts = [f"first-wrong {result.first_wrong.step.name}"] if result.first_wrong else []
    for mark in result.marks:
        holds = {
            "right": mark.right,
            "follows": mark.follows_diagnosis,
            "near": mark.near_miss and not mark.chosen,
        }
        facts += [f"{fact} {mark.step.name}" for fact in holds if holds[fact]]
    return [result.verdict, sorted(facts), sorted(belief.id for belief in result.misconceptions)]


def shown_by_server(exercise, choices):
    context = {"exercise": exercise, "feedback": feedback(exercise, choices), "lesson_url": LESSON}
    return render_to_string("reference/check.html", context)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_choice_of_every_item_gets_the_servers_verdict(script, shipped, language):
    compared = 0
    for served in downloadable(shipped):
        exercise = served.exercise(language)
        parts = [list(map(step_key, part.steps)) for part in exercise.parts]
        answers = list(every_answer(exercise, key_of(exercise.id, shipped)))
        on_device = msgspec.json.decode(script(MARK, parts, answers))
        for choices, marked in zip(answers, on_device, strict=True):
            assert marked == marked_by_server(exercise, choices), (exercise.id, choices)
        compared += len(answers)
    assert compared > 5_000


def test_each_sort_of_item_shows_the_servers_feedback(script, shipped):
    sorts = {
        (len(one.parts) > 1, *((s.role, s.count, s.typed) for s in one.steps[:3])): served
        for served in downloadable(shipped)
        for one in [served.exercise("fr")]
    }
    assert len(sorts) > 5
    with translation.override("fr"):
        for served in sorts.values():
            exercise = served.exercise("fr")
            key = key_of(exercise.id, shipped)
            answers = list(every_answer(exercise, key))
            sample = [key, *answers[:: 1 + len(answers) // 12]]
            pages = [(choices, shown_by_server(exercise, choices)) for choices in sample]
            verdicts = verdicts_for(shipped, served, LESSON)
            for on_device, on_server in script(READ, verdicts, pages):
                assert on_device == on_server != [[], []], exercise.id
