"""What the scripts of static/offline/ ask of the server, without a browser."""

from urllib.parse import urlencode

from tests.elements import parse
from tests.pages import hidden_fields
from tests.visitors import KEY

AUDIT = "en/scenarios/night-audit.md"
NOON = 1_800_000_000_000  # By a device's clock, in milliseconds.


def add_lessons(course):
    """Two lessons, the first with a check, and two more drills with the key of the night audit."""
    for language in ("en", "fr"):
        for id in ("late-audit", "last-audit"):
            scenario = course.read(f"{language}/scenarios/night-audit.md")
            course.write(f"{language}/scenarios/{id}.md", scenario.replace("\n# ", f"\n# {id}: "))
    check = "[Check](../questions/two-statuses.md)"
    course.write("en/guide/first.md", f"---\norder: 1\n---\n# Statuses\n\nRead them.\n\n{check}\n")
    course.write("en/guide/second.md", "---\norder: 2\n---\n# Limits\n\nThey refill.\n")


class Device:
    def __init__(self, client):
        self.client = client

    def download(self):
        self.personal = self.client.get("/en/offline/rounds.json").json()
        return self

    @property
    def course(self):
        return self.client.get("/en/offline/course.json").json()

    @property
    def questions(self):
        return [question for round in self.personal["rounds"] for question in round["questions"]]

    def entry(self, html, choices, **instead):
        form = parse(html).select_one("form.step")
        return {
            "owner": self.personal["state"]["owner"],
            "address": form["action"].partition("#")[0],
            "fields": urlencode(hidden_fields(form) | choices, doseq=True),
            "at": NOON,
            "since": self.personal["since"],
        } | instead

    def answer(self, choices=KEY, **instead):
        [question] = [one for one in self.questions if one["title"] == "The night audit"]
        return self.entry(question["html"], choices, **instead)

    def post(self, *entries):
        batch = {"sent_at": NOON, "answers": entries}
        return self.client.post("/en/offline/answers/", batch, "application/json")

    def send(self, *entries):
        return self.post(*entries).json()["outcomes"]
