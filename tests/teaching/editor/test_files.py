import pytest
from django.urls import reverse

from studyapp.catalog import live
from studyapp.teaching.editor.starters import CREATABLE
from studyapp.teaching.editor.urls import urlpatterns
from tests.pages import answer, soup, text

from .tabs import AUDIT, AUDIT_FR, Tab

HOME = "/en/teach/content/"


@pytest.mark.parametrize("route", urlpatterns, ids=lambda route: route.name)
def test_only_instructors_reach_a_page(client, learner, course, route):
    values = {"path": AUDIT, "table_id": "layers"}
    url = reverse(f"editor:{route.name}", args=[values[name] for name in route.pattern.converters])
    send = client.post if route.name in ("reinstate", "image", "from-incident") else client.get
    assert send(url).status_code == 403
    client.logout()
    assert send(url).url.startswith("/en/accounts/login/")


@pytest.mark.parametrize("folder", CREATABLE)
@pytest.mark.parametrize(("language", "other"), [("en", "fr"), ("fr", "en")])
def test_a_template_is_valid_and_translatable(client, instructor, course, folder, language, other):
    for path in (f"{language}/{folder}/fresh.md", f"{other}/{folder}/fresh.md"):
        tab = Tab(client, path).press("save")
        assert tab.page.select(".learner-view :is(.options, article)")
        assert (course.root / path).exists()
    assert tab.says("#problems li").endswith("this text is the same as the original. Translate it.")
    assert len(tab.page.select("#problems li")) == 1
    assert "This file has warnings" in tab.says()
    assert Tab(client, f"{language}/{folder}/fresh.md").says("#problems li") == ""


def test_a_duplicate_gets_a_tidy_name_of_its_own(client, instructor, course):
    response = client.get(f"{HOME}new/", {"copy": AUDIT, "name": " Été Audit.md"})
    assert response.url.startswith(f"{HOME}edit/en/scenarios/ete-audit.md?")
    Tab(client, "en/scenarios/ete-audit.md", f"?copy={AUDIT}").press("save")
    assert course.read("en/scenarios/ete-audit.md") == course.read(AUDIT)


@pytest.mark.parametrize("name", ["Night Audit", "two-statuses", "readme", "../..", ""])
def test_a_taken_or_unusable_name_is_refused(client, instructor, name):
    response = client.get(f"{HOME}new/", {"folder": "scenarios", "language": "en", "name": name})
    assert soup(response).select(".errorlist")


def test_retiring_is_announced_and_reversible(client, instructor, course):
    course.write("en/guide/tills.md", "# Tills\n\nTry [this](../scenarios/night-audit.md).\n")
    before = course.read(AUDIT), course.read(AUDIT_FR)
    answer(client, "night-audit")
    assert "en/guide/tills.md:3" in text(client.get(f"{HOME}retire/{AUDIT}"))
    listing = client.post(f"{HOME}retire/{AUDIT}", follow=True)
    assert "night-audit" not in live.current().items
    assert instructor.answers.get().exercise().title == "The night audit"
    client.post(soup(listing).select_one("#retired form")["action"])
    assert (course.read(AUDIT), course.read(AUDIT_FR)) == before
    assert "night-audit" in live.current().items


def test_a_table_cannot_be_retired(client, instructor):
    assert client.post(f"{HOME}retire/en/tables/classes.md").status_code == 404


@pytest.mark.parametrize(
    "path",
    ["../out/x.md", "en/guide/../../../out/x.md", "en/guide/x.md", "en/scenarios/x.md", "en/x.py"],
)
def test_no_name_or_link_leads_outside(client, instructor, course, tmp_path, path):
    outside = tmp_path / "out"
    outside.mkdir()
    (outside / "x.md").write_text("# Private\n")
    (course.root / "en/guide").symlink_to(outside)
    (course.root / "en/scenarios/x.md").symlink_to(outside / "x.md")
    for page in ("edit", "retire"):
        response = client.post(f"{HOME}{page}/{path}", {"text": "# Mine\n", "do": "save"})
        assert response.status_code == 404
    assert client.get(f"{HOME}edit/en/scenarios/y.md", {"copy": path}).status_code == 404
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"x.md": "# Private\n"}


@pytest.mark.parametrize("number", ["x", "-1", "9" * 30, "999"])
def test_an_unknown_revision_is_not_found(client, instructor, number):
    assert client.get(f"{HOME}edit/{AUDIT}?restore={number}").status_code == 404


def test_an_installed_package_never_writes_into_itself(client, instructor, course, settings):
    settings.INSTALLED, settings.PACKAGE_DIR = True, course.root.parent.resolve()
    tab = Tab(client, AUDIT).replace("five hours", "six hours").press("save")
    assert "studyapp initcontent" in tab.says("#read-only")
    client.post(f"{HOME}retire/{AUDIT}")
    assert "five hours" in course.read(AUDIT)


def test_saving_a_file_that_was_just_retired_offers_to_reinstate_it(client, instructor, course):
    tab = Tab(client, AUDIT).replace("five hours", "six hours")
    client.post(f"{HOME}retire/{AUDIT}")
    assert "has been retired" in tab.press("save").says("#retired")
    assert not (course.root / AUDIT).exists()
    assert client.post(tab.page.select_one("#retired form")["action"]).url == tab.url
    Tab(client, AUDIT).press("save")
    assert "six hours" in course.read(AUDIT)
    assert list(live.current().items["night-audit"].wordings) == ["en", "fr"]


def test_a_retired_twin_is_no_error(client, instructor, course):
    course.write(twin := "en/scenarios/second.md", course.read(AUDIT))
    course.edit(twin, "level: 2", "twin: night-audit")
    assert not soup(client.get(f"{HOME}retire/{AUDIT}")).select(".problems")
    client.post(f"{HOME}retire/{AUDIT}")
    assert Tab(client, twin).replace("five", "six").press("save").response.status_code == 200
    assert "night-audit" not in live.current().items
    assert soup(answer(client, "second")).select("[data-verdict=right]")


def test_reinstating_an_item_whose_misconception_has_gone_says_so(client, instructor, course):
    course.edit(AUDIT, "every-429-clears", "since-removed")
    client.post(f"{HOME}retire/{AUDIT}", follow=True)
    said = text(client.post(f"{HOME}reinstate/{AUDIT}", follow=True), ".notice")
    assert said.startswith("Reinstated, but it has errors")


def test_no_change_claims_to_reach_learners_while_a_table_is_broken(client, instructor, course):
    tab = Tab(client, AUDIT).replace("five hours", "six hours")
    course.edit("en/tables/classes.md", "| spend-limit |", "| spend-limit | | ")
    said = [tab.press("save").says(".notice.warning")]
    for action in ("retire", "reinstate"):
        said.append(text(client.post(f"{HOME}{action}/{AUDIT}", follow=True), ".notice"))
    assert all("until a broken table is fixed" in each for each in said)
    assert not tab.page.select(".notice.success")
