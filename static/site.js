// Enhancements only: every page works without this file.
document.documentElement.classList.add("scripted");

const shortcutsAreOn = () => localStorage.getItem("shortcuts") !== "off";
const say = (text) => (document.getElementById("trouble").textContent = text);

// A failed request says so, and leaves the page as it is.
document.addEventListener("htmx:beforeRequest", () => say(""));
document.addEventListener("htmx:sendError", () => say(document.getElementById("trouble").dataset.offline));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  say(isOurs ? xhr.responseText : document.getElementById("trouble").dataset.offline);
  const signIn = xhr.getResponseHeader("X-Sign-In");
  if (!signIn) return;
  const link = document.getElementById("kept-notice").content.querySelector("a").cloneNode(true);
  link.href = signIn;
  document.getElementById("trouble").append(" ", link);
});

document.addEventListener("htmx:load", () => {
  for (const field of document.querySelectorAll("[data-time-zone]")) {
    field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
    field.value ||= "UTC";
  }
  // Back then returns to this attempt, where the bare address would start another.
  const address = document.querySelector("[data-address]")?.dataset.address;
  if (address) history.replaceState(history.state, "", address);
  for (const box of document.querySelectorAll("[data-shortcuts]")) box.checked = shortcutsAreOn();
});
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-shortcuts]")) localStorage.setItem("shortcuts", target.checked ? "on" : "off");
});

// When a click or Enter sends a form, its double would land on whatever has taken the form's place.
const DOUBLE_MILLISECONDS = 450;
const DOUBLE_PIXELS = 8;
let gesture = null;

function ignoreDouble(event) {
  // Enter also causes a click, which has no position.
  if (event.type === "click" && event.detail === 0) return;
  const { key, clientX: x, clientY: y } = event;
  const at = Date.now();
  const isSame = key ? key === gesture?.key : Math.hypot(x - gesture?.x, y - gesture?.y) < DOUBLE_PIXELS;
  if (gesture?.hasSent && isSame && (event.repeat || at - gesture.at < DOUBLE_MILLISECONDS)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    gesture = { key, x, y, at };
  }
}

addEventListener("click", ignoreDouble, true);
addEventListener("keydown", ignoreDouble, true);
addEventListener("input", () => (gesture = null), true);
// After a failure nothing has taken the form's place, and the next press is meant.
addEventListener("htmx:error", () => (gesture = null));
for (const type of ["submit", "next:followed"]) addEventListener(type, () => gesture && (gesture.hasSent = true), true);

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
});

// Two digits typed in quick succession pick a line of code past the ninth.
let digits = { text: "", at: 0 };

function choose(digit, scope) {
  const inputs = [...scope.querySelectorAll(".options label > input")];
  const numbered = (text) => inputs.find((input) => input.parentNode.querySelector("kbd")?.textContent === text);
  const both = Date.now() - digits.at < 700 ? digits.text + digit : digit;
  digits = { text: numbered(both) ? both : digit, at: Date.now() };
  const input = numbered(digits.text);
  input?.click();
  input?.focus();
  return input;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !shortcutsAreOn()) return;
  if (target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) return;
  // A lesson has several questions, so there a key acts on the one that has the focus.
  const scope = document.querySelector("[data-check]") ? target.closest("[data-check]") : document;
  if (!scope) return;
  // On a French keyboard the digit row gives other characters unless Shift is held.
  const digit = /^\d$/.test(key) ? key : event.code.match(/^Digit(\d)$/)?.[1];
  if (digit) {
    if (choose(digit, scope)) event.preventDefault();
  } else if (key === "Enter" && !target.matches("a, button, summary")) {
    const main = scope.querySelector("[data-enter]");
    if (main) event.preventDefault();
    main?.click();
  } else if (/^[a-z]$/i.test(key)) {
    const element = document.querySelector(`[data-key="${key.toLowerCase()}"]`);
    (element?.querySelector("summary") ?? element)?.click();
  }
});
