// Fetches, refreshes and removes the download. It has two halves: "course" (offline/course.py) and
// "personal" (offline/personal.py). Their pages and files go into a cache, for the service worker,
// and the rest into IndexedDB, beside a "status" that says what they were made from.
/* global device, playing */
/* exported download */
const download = (() => {
  const SILENCE = 30_000; // A transfer that stalls for this long has failed.
  const FRESH_FOR = 10 * 60_000; // Answers given online refresh the rounds no more often than this.

  const save = (name, value) => device.use("download", (store) => store.put(value, name));
  const inTurn = (act) => navigator.locks?.request("download", act) ?? act();

  async function dropCaches(isStale) {
    for (const name of (await window.caches?.keys()) ?? []) if (isStale(name)) await caches.delete(name);
  }

  async function get(address, report = () => {}) {
    const stop = new AbortController();
    let timer = setTimeout(() => stop.abort(), SILENCE);
    const response = await fetch(address, { redirect: "error", signal: stop.signal });
    if (!response.ok) throw new Error(`${address}: ${response.status}`);
    const reader = response.body.getReader();
    const chunks = [];
    let length = 0;
    for (let read; !(read = await reader.read()).done; ) {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), SILENCE);
      chunks.push(read.value);
      report((length += read.value.length) / response.headers.get("X-Decoded-Length"));
    }
    clearTimeout(timer);
    return { body: new Blob(chunks), headers: response.headers };
  }

  // The old cache goes only once the new one is whole.
  async function fetchHalf(half, address, report) {
    const { body, headers } = await get(address, (share) => report(0.8 * share));
    const { pages, redirects = {}, files, size_of_files: sizeOfFiles = 0, ...rest } = JSON.parse(await body.text());
    const name = `${half}-${crypto.randomUUID()}`;
    const cache = await caches.open(name);
    const asPage = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": headers.get("Content-Security-Policy") };
    let done = 0;
    try {
      await Promise.all(files.map(async (file) => {
        const { body, headers } = await get(file);
        const kept = [...headers].filter(([name]) => ["content-type", "content-security-policy"].includes(name));
        await cache.put(file, new Response(body, { headers: kept }));
        report(0.8 + (0.2 * ++done) / files.length);
      }));
      await Promise.all([
        ...Object.entries(pages).map(([path, html]) => cache.put(path, new Response(html, { headers: asPage }))),
        ...Object.entries(redirects).map(([path, to]) => cache.put(path, Response.redirect(new URL(to, location)))),
      ]);
      await save(half, rest);
    } catch (error) {
      await caches.delete(name);
      throw error;
    }
    await dropCaches((other) => other.startsWith(half) && other !== name);
    return { ...rest, size: Number(headers.get("X-Compressed-Length")) + sizeOfFiles };
  }

  async function fetchCourse(status, report = () => {}) {
    const { edition, size, lessons } = await fetchHalf("course", `/${status.language}/offline/course.json`, report);
    const updated = { ...status, edition, courseSize: size, lessons: lessons.length };
    await save("status", updated); // If the rounds don't follow, the next refresh fetches them.
    return updated;
  }

  async function fetchPersonal(status, report = () => {}) {
    const sent = (await device.answers()).filter(({ state }) => state === "sent");
    const { state, since, size, rounds } = await fetchHalf("personal", `/${status.language}/offline/rounds.json`, report);
    await save("status", { ...status, state, since, personalSize: size, rounds: rounds.length, at: Date.now() });
    await device.forget(sent);
  }

  const start = (language, report) => inTurn(async () => {
    await device.install();
    const status = await fetchCourse({ language }, (share) => report(0.6 * share));
    await fetchPersonal(status, (share) => report(0.6 + 0.4 * share));
    await navigator.serviceWorker.ready;
    navigator.storage?.persist?.(); // Or the browser may evict it, with any unsent answers.
  });

  async function refresh(hasSent) {
    const language = (await device.downloaded("status"))?.language;
    // A round that is being played from the download must still be there after a reload.
    if (!language || playing.isInRound) return;
    const response = await fetch(`/${language}/offline/state.json`, { redirect: "manual", signal: AbortSignal.timeout(SILENCE) });
    if (response.type === "opaqueredirect") return remove(); // The site is for its members.
    const now = await response.json();
    await inTurn(async () => {
      let status = await device.downloaded("status");
      if (!status) return;
      const differs = (name) => status.state?.[name] !== now[name];
      const isDue = hasSent || Date.now() - status.at > FRESH_FOR || document.querySelector("[data-download]");
      if (status.edition !== now.edition) status = await fetchCourse(status);
      if (["owner", "edition", "round"].some(differs) || (differs("progress") && isDue)) await fetchPersonal(status);
    });
    document.dispatchEvent(new Event("download:checked"));
  }

  const removePersonal = () => inTurn(async () => {
    await dropCaches((name) => name.startsWith("personal"));
    const status = await device.downloaded("status");
    await device.use("download", (store) => {
      store.delete("personal");
      if (status) store.put({ ...status, state: null, rounds: 0, personalSize: 0 }, "status");
    });
  });

  // Unsent answers stay.
  const remove = () => inTurn(async () => {
    await dropCaches((name) => !name.startsWith("shell"));
    await device.use("download", (store) => store.clear());
    await device.forget((await device.answers()).filter(({ state }) => state === "sent"));
  });

  return { start, refresh, remove, removePersonal };
})();
