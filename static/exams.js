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
document.addEventListener("htmx:beforeRequest", () => document.getElementById("saved")?.replaceChildren());
