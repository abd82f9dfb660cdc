import re
import socket

import pytest

from tests.visitors import Visitor


@pytest.mark.parametrize(
    ("arguments", "variables", "advice"),
    [
        (["--host", "0.0.0.0"], {}, "Set STUDYAPP_ALLOWED_HOSTS"),
        (["--port", "70000"], {}, "--port must be between"),
        ([], {"STUDYAPP_HTTPS": "perhaps"}, "STUDYAPP_HTTPS must be 1 or 0"),
        ([], {"STUDYAPP_DATA_DIR": __file__}, "Set STUDYAPP_DATA_DIR"),
    ],
)
def test_a_bad_start_says_what_to_change(site, arguments, variables, advice):
    site.variables |= variables
    refused = site.run("serve", "--port", site.port, *arguments, check=False)
    assert refused.returncode == 1
    assert advice in refused.stderr
    assert "Traceback" not in refused.stderr


def test_a_port_in_use_is_refused(site):
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        assert "Can't listen" in site.run("serve", "--port", site.port, check=False).stderr


def test_the_documented_https_setup_passes_the_deployment_checks(site):
    site.variables |= {"STUDYAPP_HTTPS": 1, "STUDYAPP_ALLOWED_HOSTS": "study.example.org"}
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_logs_carry_the_request_id_and_no_secret(site):
    site.variables["STUDYAPP_ACCESS_LOG"] = 1
    visitor = Visitor(site.start())
    result = visitor.answer()
    visitor.send(
        visitor.get("/en/accounts/login/"), {"username": "SECRET-1", "password": "SECRET-2"}
    )
    visitor.get("/en/accounts/reset/MQ/SECRET-3/")
    visitor.get("/en/no-such-page/SECRET-4/é?q=SECRET-5")
    visitor.http.post(f"{site.url}/en/accounts/reset/MQ/SECRET-6/")
    visitor.send(visitor.get("/en/diagnose/"), {"paste": "Error code: 529 SECRET-7"})
    too_large = visitor.http.post(f"{site.url}/fr/study/", content=b"x" * 2_000_000)
    assert (too_large.status_code, too_large.headers["Retry-After"]) == (413, "5")
    assert "trop volumineuse" in too_large.text

    log = site.log.read_text()
    assert re.search(
        rf"\[{result.headers['X-Request-ID']}\] GET /en/drills/<slug:item_id>/ 200", log
    )
    assert "SECRET" not in log
    assert result.url.params["attempt"].split(":")[0] not in log
    assert (site.folder / "data" / "secret-key").stat().st_mode & 0o077 == 0
