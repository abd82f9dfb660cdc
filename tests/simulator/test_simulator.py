import pytest
from hypothesis import given
from hypothesis import strategies as st

from studyapp.simulator.storm import Strategy, simulate
from tests.pages import soup


def test_a_small_storm_matches_a_count_by_hand():
    # Two are served at 0 s. The bucket is full again at 1.1 s, and at 2.2 s.
    assert simulate(5, 2, Strategy.FIXED).seconds == [(0, 5, 3), (1, 3, 1), (2, 1, 0)]


def test_jitter_serves_clients_that_backoff_alone_loses():
    assert simulate(100, 5, Strategy.EXPONENTIAL).gave_up == 52
    assert simulate(100, 5, Strategy.RETRY_AFTER).gave_up < 5


@given(st.integers(1, 500), st.integers(1, 500), st.sampled_from(Strategy))
def test_a_storm_is_bounded_repeatable_and_within_the_limit(clients, bucket, strategy):
    storm = simulate(clients, bucket, strategy)
    assert storm == simulate(clients, bucket, strategy)
    assert clients <= storm.requests <= 10 * clients
    assert min(clients, bucket) <= storm.served <= min(clients, bucket + 5 * len(storm.seconds))


def test_the_page_gives_the_figures_without_a_database(client):
    page = soup(client.get("/fr/simulator/?clients=5&bucket=2&strategy=fixed"))
    assert [cell.text for cell in page.select("#seconds td")] == list("533110")
    assert len(page.select("#totals tbody tr")) == 5
    assert [float(bar["height"]) for bar in page.select("rect.refused")[:3]] == [42, 14, 0]


@pytest.mark.parametrize("query", ["clients=501", "bucket=0", "clients=many", "strategy=x"])
def test_settings_out_of_range_are_refused(client, query):
    response = client.get(f"/en/simulator/?{query}")
    assert response.status_code == 422
    assert soup(response).select(".errorlist")
