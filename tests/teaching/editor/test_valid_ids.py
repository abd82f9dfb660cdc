from tests.pages import soup, text

from .tabs import AUDIT, Tab


def test_the_editor_links_to_each_tables_ids_and_lists_none_itself(client, instructor):
    page = Tab(client, AUDIT).page
    links = {link["href"] for link in page.select(".ids a")}
    assert {"/en/teach/content/ids/classes/", "/en/teach/content/facts/statuses/"} <= links
    assert not page.select(".ids li")


def test_a_tables_ids_are_listed_bare_or_as_facts(client, instructor):
    layers = client.get("/en/teach/content/ids/layers/")
    assert text(layers, ".ids li code") == "integration"
    facts = client.get("/fr/teach/content/facts/statuses/", headers={"HX-Request": "true"})
    assert text(facts, "li:has([href='/fr/reference/statuses/#429']) code") == "statuses/429"
    assert not soup(facts).select("h1")
    assert client.get("/en/teach/content/ids/absent/").status_code == 404
