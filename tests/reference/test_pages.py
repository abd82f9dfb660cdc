import gzip

import pytest

from tests.pages import soup, text

# No test here asks for the `db` fixture, so any query by a visitor's page fails it.


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_row_has_an_anchor_a_source_and_a_date(client, shipped, language):
    for table in shipped.tables.values():
        page = soup(client.get(f"/{language}/reference/{table.id}/"))
        rows = page.select(".sheet tbody tr, .known-error")
        assert [row["id"] for row in rows] == list(table.rows)
        if table.id != "sources":
            for cell in page.select(".provenance"):
                assert "/reference/sources/#" in cell.select_one("a")["href"]
                assert cell.select_one("time").get_text().startswith("20")


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_lesson_is_served_with_one_button_that_leads_on(client, shipped, language):
    for lesson in shipped.lessons:
        page = soup(client.get(f"/{language}/guide/{lesson}/"))
        links = [link["href"] for link in page.select("a.primary")]
        assert links == [f"/{language}/continue/?after={lesson}"]


def test_a_lesson_embeds_a_table_and_sample_files(client, course):
    samples = {"samples/a.py": "if a:\n    b()\n\n    c()", "samples/a.ts": "a < b;"}
    for path, code in samples.items():
        course.write(path, code + "\n")
    links = "[All](../tables/stop-reasons.md)\n\n[Py](../../samples/a.py) [TS](../../samples/a.ts)"
    course.write("en/guide/a.md", f"# A\n\n{links}\n")
    page = client.get("/en/guide/a/")
    assert "pause_turn" in text(page, ".embedded table")
    shown = [panel.get_text().strip() for panel in soup(page).select(".tabs .panel")]
    assert shown == list(samples.values())


def test_a_row_links_to_its_drills_and_its_differences(client, course):
    row = soup(client.get("/en/reference/statuses/")).select_one("[id='429']")
    links = {link["href"] for link in row.select("a")}
    assert {"/en/drills/night-audit/", "/en/reference/differences/#never-retry-4xx"} <= links


def test_a_repeat_visit_gets_a_304_until_the_table_changes(client, course):
    url = "/en/reference/layers/"
    first = client.get(url)
    assert not first.cookies
    assert (
        gzip.decompress(client.get(url, headers={"Accept-Encoding": "gzip"}).content)
        == first.content
    )
    assert client.get(url, headers={"If-None-Match": first["ETag"]}).status_code == 304
    course.edit("en/tables/layers.md", "# ", "# Edited ")
    assert "Edited" in text(client.get(url, headers={"If-None-Match": first["ETag"]}), "h1")


def test_a_signed_in_page_is_not_cached(client, learner):
    page = client.get("/en/reference/layers/")
    assert "ETag" not in page
    assert "Cookie" in page["Vary"]


@pytest.mark.parametrize(("accepts", "home"), [("fr-CA,fr;q=0.9", "/fr/"), ("de", "/en/")])
def test_the_root_follows_the_browsers_language(client, accepts, home):
    assert client.get("/", headers={"Accept-Language": accepts}).url == home


def test_the_engines_tables_leave_the_index_and_keep_their_addresses(client, course):
    listed = {link["href"] for link in soup(client.get("/en/reference/")).select("main a")}
    assert {"/en/reference/statuses/", "/en/reference/sources/", "/en/simulator/"} <= listed
    for table in ("signals", "distractors", "challenges", "topics"):
        assert f"/en/reference/{table}/" not in listed
        assert client.get(f"/en/reference/{table}/").status_code == 200


def test_every_page_leads_to_the_rest_of_the_site_and_marks_its_own_part(client):
    header = soup(client.get("/fr/simulator/")).select_one("header.site")
    places = "guide study drills exams lab simulator reference cheat-sheet diagnose progress"
    assert {f"/fr/{place}/" for place in places.split()} <= {a["href"] for a in header.select("a")}
    assert [link["href"] for link in header.select("[aria-current]")] == ["/fr/study/"]


def test_a_misconception_is_headed_by_the_truth_in_its_table_and_in_the_search(client, shipped):
    row = next(r for r in shipped.tables.rows("misconceptions").values() if "`" not in str(r.cells))
    table = client.get("/en/reference/misconceptions/")
    assert text(table, f"#{row.id} th") == row.value("in-short")
    assert text(table, f"#{row.id} [data-label=Belief]") == row.value("belief")
    results = client.get("/en/search/", {"q": row.value("belief")})
    assert text(results, f"#results a[href$='#{row.id}']") == row.value("in-short")
