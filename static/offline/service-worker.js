// Asks the network first, and falls back on what download.js has kept. It stores no page that it
// passes on, since that page may be someone's own. offline/install_views.py defines SHELL.
/* global SHELL */
const PATIENCE = 3500;
const PATIENCE_AFTER_A_HANG = 1000;
const PATIENCE_WITH_NO_COPY = 30_000; // Some pages are slow to make.
const LANGUAGE = /^\/(\w\w)\//;
const ROUND = /^\/\w\w\/study\/[\w-]{36}\//;
let isHanging = false;

addEventListener("install", (event) => {
  skipWaiting();
  event.waitUntil(caches.open(SHELL.name).then((cache) => cache.addAll(SHELL.addresses.map((address) => new Request(address, { credentials: "omit" })))));
});

addEventListener("activate", (event) => {
  const dropOldShells = async () => {
    for (const name of await caches.keys()) if (name.startsWith("shell") && name !== SHELL.name) await caches.delete(name);
  };
  event.waitUntil(Promise.all([dropOldShells(), clients.claim()]));
});

const kept = (address) => caches.match(address, { ignoreVary: true });

async function copyOf({ pathname, search }) {
  return (await kept(pathname + search)) ?? kept(pathname.match(ROUND)?.[0] ?? pathname);
}

async function apology({ pathname }) {
  const page = SHELL.pages[pathname.match(LANGUAGE)?.[1]] ?? SHELL.pages[navigator.language.slice(0, 2)] ?? SHELL.pages.en;
  return (await kept(`${page}?downloaded`)) ?? (await kept(page)) ?? Response.error();
}

async function networkFirst(request, url) {
  const reply = fetch(request);
  reply.then(() => (isHanging = false), () => {});
  const copy = await copyOf(url);
  const usable = reply.then(async (response) => {
    if (!copy) return response;
    // A proxy answers for a server that is down, and a round is not stored until it has an answer.
    if (response.status > 501 || (response.status === 404 && ROUND.test(url.pathname))) return null;
    await response.clone().arrayBuffer(); // The signal may fade half way.
    return response;
  });
  const patience = copy ? (isHanging ? PATIENCE_AFTER_A_HANG : PATIENCE) : isHanging ? PATIENCE : PATIENCE_WITH_NO_COPY;
  let timer;
  const timeout = new Promise((resolve) => {
    // A form that has no copy to show may yet be acted on.
    if (copy || request.method === "GET") timer = setTimeout(() => resolve(void (isHanging = true)), patience);
  });
  const response = await Promise.race([usable.catch(() => null), timeout]);
  clearTimeout(timer);
  return response ?? copy ?? (request.mode === "navigate" ? apology(url) : Response.error());
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (url.origin !== location.origin) return;
  // Uploads, and forms from other sites, are left to the browser.
  const isPlainForm = request.referrer.startsWith(`${location.origin}/`) && request.headers.get("Content-Type") === "application/x-www-form-urlencoded";
  if (url.pathname.startsWith("/static/")) {
    event.respondWith(kept(request.url).then((copy) => copy ?? fetch(request))); // Its address names its version.
  } else if (request.destination === "image" || (request.mode === "navigate" && (request.method === "GET" || isPlainForm))) {
    event.respondWith(networkFirst(request, url));
  }
});
