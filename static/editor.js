// Enhancements only: without this file, the preview is a button away.
const editor = document.getElementById("editor");

if (editor) {
  const text = document.getElementById("text");
  const preview = document.getElementById("preview");
  let submitting = false;

  addEventListener("beforeunload", (event) => {
    const unsaved = "unsaved" in editor.dataset || text.value !== text.defaultValue;
    if (unsaved && !submitting) event.preventDefault();
    submitting = false;
  });

  editor.addEventListener("submit", (event) => {
    submitting = !preview.contains(event.submitter);
    if (submitting) return;
    event.preventDefault();
    if (event.submitter.value === "restart") {
      for (const input of preview.querySelectorAll("input")) input.disabled = true;
    }
    htmx.trigger(preview, "play");
  });

  preview.addEventListener("htmx:afterSwap", () => {
    // A drill moves the focus to what changed, which must not interrupt someone who is typing.
    if (document.activeElement === text) {
      for (const element of preview.querySelectorAll("[autofocus]")) element.removeAttribute("autofocus");
    }
    const status = document.getElementById("checked");
    const first = preview.querySelector("#problems li, #problems p")?.innerText ?? "";
    if (status.textContent !== first) status.textContent = first;
  });

  preview.addEventListener("click", (event) => {
    const link = event.target.closest("[data-line]");
    if (!link) return;
    event.preventDefault();
    const lines = text.value.split("\n").slice(0, link.dataset.line);
    const end = lines.join("\n").length;
    // Focusing scrolls to a caret, though not to a selection.
    text.setSelectionRange(end, end);
    text.focus();
    text.setSelectionRange(end - lines.at(-1).length, end);
  });
}
