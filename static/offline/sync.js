// Brings the device and the server into step: whose device it is, then its answers, then its download.
/* global device, download, playing */
/* exported sync */
const sync = (() => {
  const BATCH = 40; // At their longest, they still fit in a request.
  const PATIENCE = 15_000;
  const base = `/${document.documentElement.lang}/offline/`;
  let running;

  const unsent = async () => (await device.answers()).filter((answer) => answer.state === "unsent" && device.isOwn(answer));

  async function followOwner() {
    if (device.cookie("device_clear")) {
      await device.use("answers", (store) => store.clear());
      await download.remove();
      document.cookie = "device_clear=; max-age=0; path=/";
    }
    const [owner, guest] = device.cookie("device_owner").split(".");
    const all = await device.answers();
    const adopted = all.filter((answer) => owner && ["", guest].includes(answer.owner));
    await device.put(adopted.map((answer) => ({ ...answer, owner })));
    // Someone else's unsent answers wait for them, out of sight.
    await device.forget(all.filter((answer) => adopted.includes(answer) || (answer.state !== "unsent" && !device.isOwn(answer))));
    const status = await device.downloaded("status");
    if (status?.state && status.state.owner !== owner) {
      await download.removePersonal();
      if (playing.isFromDownload) location.reload();
    }
  }

  // Returns those that the server has taken.
  async function send() {
    const waiting = (await unsent()).sort((one, other) => one.at - other.at);
    const taken = [];
    while (waiting.length) {
      const answers = waiting.splice(0, BATCH);
      const response = await fetch(`${base}answers/`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ sent_at: Date.now(), answers }),
        redirect: "manual",
        signal: AbortSignal.timeout(PATIENCE),
      });
      if (!response.ok) break;
      const { outcomes } = await response.json();
      const having = (...wanted) => answers.filter((answer, index) => wanted.includes(outcomes[index]));
      const sent = having("recorded", "already-recorded");
      await device.settle(sent);
      await device.put(having("unreadable", "incomplete", "changed").map((answer) => ({ ...answer, state: "refused" })));
      taken.push(...sent);
    }
    if (taken.length) document.getElementById("trouble").textContent = "";
    return taken;
  }

  // The server made this page before it had these answers: it asks an item again, or knew no such round.
  function isOutdatedBy(answers) {
    if (playing.isFromDownload || !answers.length) return false;
    const asked = [...document.querySelectorAll("form.step")].map((form) => device.answerIn(form)?.place);
    const isInThisRound = (place) => place.replace(/\d+\/$/, "") === location.pathname.slice(3);
    return answers.some(({ place }) => asked.includes(place) || isInThisRound(place));
  }

  async function inTurn() {
    await followOwner();
    await playing.start();
    const taken = await send();
    if (isOutdatedBy(taken)) {
      if (!document.querySelector("[data-check]")) scrollTo({ top: 0, behavior: "instant" }); // Where the verdict will be.
      return location.reload();
    }
    await device.showCounts();
    await followOwner(); // The reply may have said that the session has ended.
    await download.refresh(taken.length > 0);
  }

  const run = () => (running ??= inTurn().finally(() => (running = null)));

  document.addEventListener("submit", async (event) => {
    const { unsentWarning: warning, noSignal } = event.target.dataset;
    if (!warning) return;
    event.preventDefault();
    const health = await fetch("/healthz", { signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
    if (!health?.ok) {
      document.getElementById("trouble").textContent = noSignal;
      return;
    }
    await send().catch(() => {});
    const left = await unsent();
    if (left.length && !confirm(warning.replace("{n}", left.length))) return;
    await device.forget(left);
    event.target.submit();
  });

  return { run };
})();
