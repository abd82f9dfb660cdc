"""Reading pages and sending their forms as a browser without JavaScript does."""

from studyapp.catalog import live
from studyapp.drills.serving import exercise_for

from .elements import parse


def soup(response):
    return parse(response.content)


def text(response, selector="main"):
    """What an element says, with every run of white space as one plain space."""
    return " ".join(soup(response).select_one(selector).get_text().split())


def hidden_fields(form):
    fields = {}
    for field in form.select("input[type=hidden]"):
        fields.setdefault(field["name"], []).append(field.get("value", ""))
    return fields


def offered(response, name):
    return [field["value"] for field in soup(response).select(f".options input[name='{name}']")]


def submit(client, response, values, selector="main form.step"):
    form = soup(response).select_one(selector)
    action = form.get("action") or response.request["PATH_INFO"]
    return client.post(action, hidden_fields(form) | values, follow=True)


def key_of(item_id, catalog=None):
    """The choices that earn full marks, by step name."""
    catalog = catalog or live.current()
    exercise = exercise_for(catalog, catalog.items[item_id]).exercise("en")
    return {step.name: [key.id for key in step.keys][: step.count] for step in exercise.steps}


def play(client, response, choices, **with_last_step):
    """Answer each step in turn from the page in `response`, and return the feedback."""
    for number, (name, value) in enumerate(choices.items(), 1):
        extra = with_last_step if number == len(choices) else {}
        response = submit(client, response, {name: value, **extra})
    return response


def answer(client, item_id, language="en", confidence="", **instead):
    """Play a drill: the key, but for the steps named in `instead`."""
    page = client.get(f"/{language}/drills/{item_id}/")
    return play(client, page, key_of(item_id) | instead, confidence=confidence)


def verdict(response):
    return soup(response).select_one("[data-verdict]")["data-verdict"]
