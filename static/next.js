// Fetches the question behind a verdict's `data-next` link while the verdict is read, and shows it
// in place when the link is followed. Whenever there is a doubt, the link is followed as usual.
(() => {
  const FRESH_MILLISECONDS = 3 * 60 * 1000;
  const PATIENCE_MILLISECONDS = 5000;
  let held = null; // { link, at, page }, where `page` is a promise.
  let tabs = null;

  const isHeld = (link) => held?.link === link && Date.now() - held.at < FRESH_MILLISECONDS;
  const assetsOf = ({ head }) => [...head.querySelectorAll("script[src], [rel=stylesheet]")].map((tag) => tag.outerHTML).join();

  // Null unless it is a question that this page's styles and scripts can show.
  async function fetchQuestion(address) {
    try {
      const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
      const html = await response.text();
      const page = new DOMParser().parseFromString(html, "text/html");
      const fits = response.ok && page.querySelector("form[data-history]") && assetsOf(page) === assetsOf(document);
      return fits ? { html, address: response.url } : null;
    } catch {
      return null;
    }
  }

  function prefetch() {
    const link = document.querySelector("a[data-next]");
    if (link && !isHeld(link)) held = { link, at: Date.now(), page: fetchQuestion(link.href) };
  }

  function show({ html, address }) {
    // `htmx` has htmx reload either entry of the history when the learner returns to it.
    history.replaceState({ htmx: true }, "");
    history.pushState({ htmx: true }, "", address);
    htmx.swap(document.body, html, { swapStyle: "innerHTML", settleDelay: 0 });
    scrollTo({ top: 0, behavior: "instant" });
    const start = document.querySelector("main [autofocus]") ?? Object.assign(document.querySelector("h1"), { tabIndex: -1 });
    start.focus();
  }

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-next]");
    if (!link || !isHeld(link) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    link.dispatchEvent(new Event("next:followed", { bubbles: true }));
    const page = await held.page;
    if (!link.isConnected) return;
    if (page && isHeld(link)) show(page);
    else location.assign(link.href);
  });

  // Whatever another tab loads may follow an answer or a sign-out, and outdates what this one holds.
  function meetOtherTabs() {
    tabs ??= Object.assign(new BroadcastChannel("pages"), { onmessage: () => (held = null) });
    tabs.postMessage("loaded");
    prefetch();
  }

  document.addEventListener("htmx:load", meetOtherTabs);
  addEventListener("pageshow", ({ persisted }) => persisted && meetOtherTabs());
  // A message would evict this page from the browser's back-forward cache.
  addEventListener("pagehide", () => {
    tabs?.close();
    tabs = held = null;
  });
  for (const type of ["focus", "online", "scroll"]) addEventListener(type, prefetch);
})();
