import base64
import io

from PIL import Image
from playwright.sync_api import expect

from .checks import PHONE, assert_usable

AUDIT = "en/scenarios/night-audit.md"
SEND_IMAGE = """(text, [kind, picture]) => {
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(picture), (c) => c.charCodeAt(0))], "a.png"));
  text.selectionStart = text.selectionEnd = text.value.indexOf("\\n## Place 1");
  text.dispatchEvent(kind === "paste"
    ? new ClipboardEvent(kind, { clipboardData: files })
    : new DragEvent(kind, { dataTransfer: files }));
}"""


def test_an_instructor_writes_plays_and_saves_a_scenario(course, instructor, open_as):
    page = open_as(instructor, "/en/teach/content/new/")
    page.get_by_label("File name").fill("Busy morning")
    page.get_by_role("button", name="Open in the editor").click()
    source = page.get_by_label("Markdown")
    starter = source.input_value()
    page.click(".ids code:text-is('classes')")
    expect(page.locator(".ids li > code:text-is('transient')")).to_be_visible()

    source.fill(starter.replace("class: transient", "class: transiant"))
    expect(page.locator("#problems")).to_contain_text("Did you mean “transient”?")
    page.get_by_role("link", name="Line 3").click()
    page.keyboard.type("class: transient")
    for name, value in {
        "layer": "integration",
        "class": "transient",
        "recovery": "backoff",
    }.items():
        page.check(f"#preview [name={name}][value={value}]")
        page.click("#preview button.primary")
    expect(page.locator("[data-verdict=right]")).to_be_visible()
    source.fill(edited := starter.replace("Say what the cue shows", "The API is busy"))
    expect(page.locator("[data-verdict=right]")).to_contain_text("The API is busy")
    expect(source).to_be_focused()
    assert_usable(page)
    page.get_by_role("button", name="Play from the start").click()
    expect(page.locator("#preview [type=radio][name=layer]").first).to_be_visible()

    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Translations").click(no_wait_after=True)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".notice.success")).to_have_text("Saved. See it in the course")
    assert warnings == ["beforeunload"]
    assert (course.root / "en/scenarios/busy-morning.md").read_bytes() == edited.encode()


def test_an_investigation_with_a_pasted_and_a_dropped_image_is_played(course, instructor, open_as):
    page = open_as(instructor, "/en/teach/content/edit/en/investigations/fresh.md")
    source = page.get_by_label("Markdown")
    for count, kind in enumerate(("paste", "drop"), 1):
        Image.new("RGB", (40 * count, 30), "teal").save(picture := io.BytesIO(), "PNG")
        source.evaluate(SEND_IMAGE, [kind, base64.b64encode(picture.getvalue()).decode()])
        expect(page.locator("#problems")).to_contain_text("say what the image shows")
        expect(page.locator(".line-copy .error")).to_contain_text("![](../images/")
        page.keyboard.type(f"Chart {count}")
        image = page.get_by_role("img", name=f"Chart {count}")
        expect(image).to_have_js_property("naturalWidth", 40 * count)

    page.get_by_role("button", name="The status counts").click()
    page.get_by_role("button", name="One raw reply").click()
    expect(page.locator("#preview [data-minutes]")).to_have_attribute("data-minutes", "6")
    expect(page.locator("#preview")).to_contain_text("max_tokens")


def test_the_pages_are_usable_on_a_phone_in_french(instructor, open_as):
    home = "/fr/teach/content/"
    page = open_as(instructor, home, PHONE, color_scheme="dark")
    pages = ["?q=audit", "translations/", f"history/{AUDIT}", f"retire/{AUDIT}"]
    pages += ["edit/fr/scenarios/night-audit.md", "edit/en/tables/layers.md", "../../simulator/"]
    pages += ["row/fr/tables/layers.md?id=integration", "import/"]
    for address in pages:
        assert page.goto(home + address).ok
        assert_usable(page)


def test_an_image_chosen_before_any_click_goes_under_the_title(instructor, open_as):
    page = open_as(instructor, f"/en/teach/content/edit/{AUDIT}")
    source = page.get_by_label("Markdown")
    before = source.input_value()
    head = before[: before.index("\n", before.index("\n# ") + 1)]
    Image.new("RGB", (40, 30), "teal").save(picture := io.BytesIO(), "PNG")
    file = {"name": "a.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.set_input_files("#image", file)
    expect(page.locator("#problems")).to_contain_text("say what the image shows")
    assert source.input_value().startswith(f"{head}\n\n![](../images/")
