// Shows the server's clock running down. Only the server decides when time is up.
const deadlines = new WeakMap();

function tick() {
  const timer = document.querySelector("[data-seconds-left]");
  if (!timer) return;
  if (!deadlines.has(timer)) deadlines.set(timer, Date.now() + 1000 * timer.dataset.secondsLeft);
  const left = Math.round((deadlines.get(timer) - Date.now()) / 1000);
  const shown = Math.max(0, left);
  timer.textContent = `${Math.floor(shown / 60)}:${String(shown % 60).padStart(2, "0")}`;
  if (left < -1) {
    delete timer.dataset.secondsLeft;
    location.assign(timer.dataset.report);
  }
}

setInterval(tick, 500);
document.addEventListener("htmx:load", tick);

const choices = () => document.getElementById("choices");
const RETRY_MILLISECONDS = 3000;
let destination = null;
let retry = null;

// Capturing, so that these run before htmx reads the form.
document.addEventListener("change", ({ target }) => {
  if (!choices()?.contains(target)) return;
  choices().closest("form").elements.as_shown.value = "";
  document.getElementById("saved").replaceChildren();
}, true);
// A move may wait behind a save. Until it is done, a further change would be lost with the page.
document.addEventListener("submit", ({ submitter }) => {
  if (!choices()) return;
  destination = submitter?.value;
  choices().inert = true;
}, true);
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.matches("form") && destination) detail.parameters.go = destination;
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  clearTimeout(retry);
  if (detail.successful || !choices()) return;
  choices().inert = false;
  const mayPass = detail.xhr.status === 0 || detail.xhr.status >= 500;
  if (mayPass) retry = setTimeout(() => htmx.trigger(choices(), "change"), RETRY_MILLISECONDS);
});
