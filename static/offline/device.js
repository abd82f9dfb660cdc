// Puts each answer on the device before it is sent, and says how many are waiting.
// Every page loads this, so it fetches the other scripts only when they have work to do.
/* global sync */
/* exported device */
const device = (() => {
  const sources = document.currentScript.dataset;
  const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1] ?? "";
  const owner = () => cookie("device_owner").split(".")[0]; // See offline/owners.py.
  const isOwn = (answer) => ["", owner()].includes(answer.owner);
  let pageOwner, database, scripts, timer;
  let seconds = 5;

  // `answers` holds offline/answers.py's `Entry`, with a `place` and a `state`: unsent, sent or refused.
  async function use(store, act, mode = "readwrite") {
    database ??= new Promise((resolve, reject) => {
      const request = indexedDB.open("studyapp", 1);
      request.onupgradeneeded = () => {
        request.result.createObjectStore("answers", { keyPath: ["owner", "place"] });
        request.result.createObjectStore("download");
      };
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
    const transaction = (await database).transaction(store, mode, { durability: "strict" });
    const request = act(transaction.objectStore(store));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request?.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  const answers = () => use("answers", (store) => store.getAll(), "readonly");
  const downloaded = (name) => use("download", (store) => store.get(name), "readonly");
  const forget = (some) => use("answers", (store) => some.forEach(({ owner, place }) => store.delete([owner, place])));
  const put = (some) => use("answers", (store) => some.forEach((answer) => store.put(answer)));

  // Null unless the form asks an item of a drill, a round or a lesson.
  function answerIn(form) {
    const address = form.matches("form.step") && new URL(form.getAttribute("action"), location).pathname;
    if (!/^\/\w\w\/(drills|study|guide)\//.test(address)) return null;
    const fields = new URLSearchParams(new FormData(form));
    fields.delete("csrfmiddlewaretoken");
    return {
      // Whoever the page was opened for, even if another tab has signed in since.
      owner: fields.get("form_owner") || (pageOwner ||= owner()),
      place: fields.get("check") ?? address.slice(3) + (fields.get("attempt") ?? ""),
      address,
      fields: String(fields),
      at: Date.now(),
      state: "unsent",
    };
  }

  async function keep(answer) {
    await put([{ ...answer, since: (await downloaded("status"))?.since }]);
  }

  // A download goes on needing an answer that was sent, until it is next refreshed.
  async function settle(sent) {
    await ((await downloaded("status")) ? put(sent.map((answer) => ({ ...answer, state: "sent" }))) : forget(sent));
  }

  async function showCounts() {
    const counts = { unsent: 0, held: 0, refused: 0 };
    for (const answer of await answers()) {
      if (isOwn(answer) && answer.state in counts) counts[answer.state]++;
      else if (answer.state === "unsent") counts.held++;
    }
    for (const element of document.querySelectorAll("[data-waiting]")) {
      const count = counts[element.dataset.waiting];
      element.hidden = !count;
      element.querySelector("b").textContent = count;
    }
    return counts;
  }

  const load = (src) => new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );
  function loadScripts() {
    scripts ??= {};
    return Promise.all([sources.markingSrc, sources.playingSrc, sources.downloadSrc, sources.syncSrc].map((src) =>
      (scripts[src] ??= load(src).catch((error) => {
        delete scripts[src];
        throw error;
      })),
    ));
  }

  async function retryLater() {
    const { unsent } = await showCounts();
    clearTimeout(timer);
    if (unsent) timer = setTimeout(catchUp, 1000 * seconds);
    seconds = unsent ? Math.min(seconds + 1, 15) : 5;
  }

  async function catchUp() {
    try {
      if (cookie("device_clear") || (await answers()).length || (await downloaded("status"))) {
        await showCounts();
        await loadScripts();
        await sync.run();
      }
    } catch {} // No signal, or a browser that refuses storage.
    await retryLater().catch(() => {});
  }

  document.addEventListener("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
    const answer = !requestConfig.parameters.reopen && answerIn(elt);
    if (!answer) return;
    const kept = keep(answer);
    const hanging = setTimeout(() => kept.then(showCounts).catch(() => {}), 4000);
    xhr.addEventListener("loadend", () => kept.then(async () => {
      const { status } = xhr;
      const trouble = document.getElementById("trouble");
      clearTimeout(hanging);
      if (!status) trouble.textContent = trouble.dataset.kept;
      if (status === 200) await settle([answer]);
      else if (status && status < 500 && ![403, 408, 429].includes(status)) await forget([answer]);
      await retryLater();
    }).catch(() => {}));
  });

  const install = () => navigator.serviceWorker.register(sources.worker);

  // Someone has signed in or out in another tab, and this one shows the last person's work.
  function leaveIfAnothers() {
    if (pageOwner && pageOwner !== owner() && document.querySelector("[data-verdict], [data-check], form[data-history]")) location.reload();
  }

  function start() {
    pageOwner = owner();
    catchUp();
    addEventListener("online", catchUp);
    addEventListener("focus", leaveIfAnothers);
    document.addEventListener("visibilitychange", leaveIfAnothers);
    document.addEventListener("visibilitychange", () => document.hidden || catchUp());
    // Once the page has what it needs, and only for someone who has begun to study.
    setTimeout(() => (owner() || document.querySelector("main.lesson")) && navigator.serviceWorker && install().catch(() => {}), 5000);
  }
  if (window.htmx && document.readyState === "complete") setTimeout(start);
  else addEventListener("load", start);

  return { cookie, owner, isOwn, use, answers, downloaded, forget, put, answerIn, keep, settle, showCounts, loadScripts, catchUp, install };
})();
