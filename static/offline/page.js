// The page that downloads the course.
/* global device, download */
addEventListener("load", async () => {
  const language = document.documentElement.lang;
  const find = (selector) => document.querySelector(selector);
  const megabytes = new Intl.NumberFormat(language, { style: "unit", unit: "megabyte", minimumFractionDigits: 1, maximumFractionDigits: 1 });
  const fill = (name, text) => document.querySelectorAll(`[data-figure=${name}]`).forEach((slot) => (slot.textContent = text));
  let isBusy = false;

  function show(...stages) {
    for (const element of document.querySelectorAll("[data-stage]")) element.hidden = !stages.includes(element.dataset.stage);
    find("[data-stage=ready]").toggleAttribute("data-ready", stages.includes("ready"));
  }

  async function showStatus(...also) {
    const status = await device.downloaded("status");
    if (isBusy) return;
    if (status?.language !== language || !status.state) return show("offer", status && status.language !== language && "other-language", ...also);
    fill("size", megabytes.format((status.courseSize + status.personalSize) / 1e6));
    fill("lessons", status.lessons);
    fill("rounds", status.rounds);
    fill("time", new Date(status.at).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }));
    show("ready", ...also);
  }

  function report(share) {
    find("[data-stage=busy] progress").value = share;
    fill("share", share.toLocaleString(language, { style: "percent" }));
  }

  find("[data-download]").addEventListener("click", async () => {
    isBusy = true;
    report(0);
    show("busy");
    const failure = await device.loadScripts().then(() => download.start(language, report)).then(
      () => "",
      (error) => (error.name === "QuotaExceededError" ? "full" : "failed"),
    );
    isBusy = false;
    await showStatus(failure);
    find(failure ? "[data-download]" : "[data-stage=ready] h2").focus();
  });

  find("[data-remove]").addEventListener("click", async () => {
    await device.loadScripts();
    await download.remove();
    await showStatus("removed");
    find("[data-download]").focus();
  });

  find("[data-send]").addEventListener("click", async ({ target }) => {
    await device.catchUp();
    find("#trouble").textContent = (await device.showCounts()).unsent ? target.dataset.send : "";
  });
  for (const button of document.querySelectorAll("[data-discard]")) {
    button.addEventListener("click", async () => {
      const isHeld = button.dataset.discard === "held";
      if (isHeld && !confirm(button.dataset.warning)) return;
      await device.forget((await device.answers()).filter((answer) => (isHeld ? !device.isOwn(answer) : answer.state === "refused")));
      await device.showCounts();
    });
  }
  document.addEventListener("download:checked", () => showStatus());

  try {
    if (!navigator.serviceWorker) return show("unsupported");
    await showStatus();
  } catch {
    return show("unsupported");
  }
  if (find("[data-ready]")) return;
  const response = await fetch("course.json", { method: "HEAD" }).catch(() => null);
  if (!response?.ok) return;
  fill("estimate", megabytes.format(response.headers.get("X-Download-Size") / 1e6));
  find("[data-estimate]").hidden = false;
});
