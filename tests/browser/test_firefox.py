from marionette_driver.keys import Keys

from studyapp.drills.models import Answer


def test_a_drill_plays_in_firefox(firefox, school):
    firefox.goto(f"{school.url}/en/drills/night-audit/")
    firefox.click(".options [value=integration]")
    firefox.press(Keys.ENTER)
    firefox.click(".options [value=spend-limit]")
    firefox.click("form.step button.primary")
    firefox.click(".options [value=backoff]")
    firefox.driver.go_back()
    firefox.find(".options [value=spend-limit]:checked")
    firefox.driver.go_forward()
    firefox.find(".options [value=backoff]:checked")
    requests = "performance.getEntriesByType('resource').filter(r => r.name.includes('/drills/'))"
    assert firefox.evaluate(f"{requests}.length") == 0

    firefox.click("[name=confidence][value=certain]")
    firefox.press(Keys.ENTER)
    firefox.find("[data-verdict=partly] h2:focus")
    assert Answer.objects.get().choices == {
        "layer": ["integration"],
        "class": ["spend-limit"],
        "recovery": ["backoff"],
    }
