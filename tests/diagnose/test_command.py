import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.servers import Site

from .pastes import KEY, KEY_BODY, NO_CREDIT


@pytest.fixture
def run(tmp_path):
    def run(content, *options):
        (tmp_path / "paste").write_bytes(content)
        output = StringIO()
        call_command("diagnose", str(tmp_path / "paste"), *options, stdout=output)
        return output.getvalue()

    return run


def test_standard_input_gives_json_and_makes_no_database(tmp_path):
    output = Site(tmp_path).run("diagnose", "--json", input=f"{KEY}\n{NO_CREDIT}").stdout
    result = json.loads(output)
    assert [result[key] for key in ("verdict", "layer", "class", "recovery", "candidates")] == [
        "diagnosed",
        "integration",
        "spend-limit",
        "fix-billing",
        [],
    ]
    assert result["evidence"][0]["text"] == "Your credit balance"
    assert result["key_masked"]
    assert KEY_BODY[3:15] not in output
    assert not list(tmp_path.rglob("*.sqlite3"))


def test_an_unsure_verdict_has_nulls_and_candidates(run):
    result = json.loads(run(b"\xff Error code: 429", "--json"))
    assert (result["layer"], result["class"], result["recovery"]) == (None, None, None)
    assert result["candidates"] == ["transient", "spend-limit"]


def test_the_answer_comes_in_french(run):
    assert "Limite de dépenses ou impayé (spend-limit)" in run(NO_CREDIT.encode(), "--lang", "fr")


def test_a_file_too_large_or_missing_is_refused(run, tmp_path):
    with pytest.raises(CommandError, match="256 KB"):
        run(b"x\r\n" * 500_000)
    with pytest.raises(CommandError, match="can’t be read"):
        call_command("diagnose", str(tmp_path / "absent"))
