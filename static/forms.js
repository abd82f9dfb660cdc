// Keeps what is typed or ticked in a form, in this tab alone, until the server has acted on it.
// Every form with a CSRF token is kept. docs/architecture.md lists the attributes that adjust this.
(() => {
  const TOKEN = "csrfmiddlewaretoken";
  const NOT_IDENTIFYING = [TOKEN, "form_id", "form_owner"];
  const keys = new WeakMap();
  let isRestoring = false;

  const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];
  const inAnyLanguage = (path) => path.replace(/^\/\w\w\//, "/");
  const fieldsOf = (form) => [...form.querySelectorAll("input[name], select[name], textarea[name]")];
  const ownerOf = (form) => form.querySelector(`[name=${TOKEN}]`)?.dataset.owner ?? "";
  const idOf = (form) => form.querySelector("[name=form_id]");
  const isTickable = (field) => field.type === "radio" || field.type === "checkbox";
  // A password that is being shown has the type "text", and keeps its name.
  const isKept = (field) => field.name && !["hidden", "password", "file"].includes(field.type) && !field.name.includes("password");

  // By key: { owner, id, values, context, hasResult }. A browser may refuse storage, or have no room left.
  function read() {
    try {
      return JSON.parse(sessionStorage.getItem("forms")) ?? {};
    } catch {
      return {};
    }
  }

  function update(change) {
    const kept = read();
    change(kept);
    try {
      sessionStorage.setItem("forms", JSON.stringify(kept));
    } catch {}
  }

  function forgetWhere(test) {
    update((kept) => {
      for (const [key, entry] of Object.entries(kept)) if (test(entry, key)) delete kept[key];
    });
  }

  const forget = (form) => forgetWhere((entry, key) => key === keys.get(form));

  // The same form, about the same thing, for the same person.
  function keyOf(form) {
    const fields = fieldsOf(form).filter((field) => !NOT_IDENTIFYING.includes(field.name));
    const shape = fields.map((field) => (field.type === "hidden" ? `${field.name}=${field.value}` : field.name));
    const address = new URL(form.getAttribute("action") ?? "", location.href);
    return JSON.stringify([ownerOf(form), inAnyLanguage(address.pathname), form.dataset.keep || [...new Set(shape)]]);
  }

  function valuesOf(form, name) {
    return fieldsOf(form)
      .filter((field) => field.name === name && isKept(field) && (field.checked || !isTickable(field)))
      .flatMap((field) => (field.multiple ? [...field.selectedOptions] : [field]).map(({ value }) => value));
  }

  function keep(form, names) {
    update((kept) => {
      const entry = (kept[keys.get(form)] ??= { owner: ownerOf(form), values: {} });
      for (const name of names) entry.values[name] = valuesOf(form, name);
      entry.id = idOf(form)?.value;
      entry.context = [...form.querySelectorAll("[data-keep-with]")].map((field) => field.value);
    });
  }

  // Returns the fields that it changed.
  function fill(form, values) {
    return fieldsOf(form).filter((field) => {
      const wanted = isKept(field) && values[field.name];
      if (!wanted) return false;
      const state = () => String(isTickable(field) ? field.checked : valuesOf(form, field.name));
      const before = state();
      if (isTickable(field)) field.checked = wanted.includes(field.value);
      else if (field.multiple) for (const option of field.options) option.selected = wanted.includes(option.value);
      else field.value = wanted[0] ?? "";
      return state() !== before;
    });
  }

  function isReturning() {
    const from = document.referrer.startsWith(location.origin) && new URL(document.referrer).pathname;
    const switchedLanguage = from && from !== location.pathname && inAnyLanguage(from) === inAnyLanguage(location.pathname);
    return switchedLanguage || performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  }

  function announce(form) {
    const notice = document.getElementById("kept-notice").content.firstElementChild.cloneNode(true);
    notice.querySelector("button").addEventListener("click", () => {
      form.reset();
      forget(form);
      location.replace(location.pathname + location.search);
    });
    form.before(notice);
  }

  function restore(form, isNewPage) {
    const entry = read()[keys.get(form)];
    const isQuery = "keepQuery" in form.dataset;
    const typed = fieldsOf(form).filter((field) => isKept(field) && field.value);
    if (isQuery && !isNewPage && form.method === "post" && typed.length) {
      // The reply holds the text with its secrets masked, and it is that text which stays.
      keep(form, typed.map((field) => field.name));
      return update((kept) => (kept[keys.get(form)].hasResult = true));
    }
    if (!entry) return;
    // A new visit starts afresh where the text was a query, or where a stranger may be asking.
    if ((isQuery || (idOf(form) && !entry.owner)) && isNewPage && !isReturning()) return forget(form);
    const changed = fill(form, entry.values);
    if (!changed.length) return;
    // With its first id, a form whose reply was lost is recognised when it is sent again.
    if (idOf(form) && entry.id) idOf(form).value = entry.id;
    form.querySelectorAll("[data-keep-with]").forEach((field, index) => (field.value = entry.context[index]));
    if (idOf(form) && entry.owner) announce(form);
    isRestoring = true;
    for (const field of changed) {
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
    isRestoring = false;
    if (entry.hasResult) form.requestSubmit();
  }

  function adopt(root, isNewPage) {
    const forms = [root, ...root.querySelectorAll("form")].filter((form) => form.matches("form") && !keys.has(form));
    for (const form of forms.filter((form) => form.querySelector(`[name=${TOKEN}]`) || "keepQuery" in form.dataset)) {
      const owner = ownerOf(form);
      if (owner) forgetWhere((entry) => entry.owner !== owner);
      keys.set(form, keyOf(form));
      restore(form, isNewPage);
    }
  }

  let isNewPage = true;
  document.addEventListener("htmx:load", ({ target }) => {
    const sent = cookie("form_sent");
    if (sent) forgetWhere((entry) => entry.id === sent);
    adopt(target, isNewPage);
    isNewPage = false;
  });

  for (const type of ["input", "change"]) {
    document.addEventListener(type, ({ target }) => {
      if (isRestoring || !keys.has(target.form) || !isKept(target)) return;
      keep(target.form, [target.name]);
      update((kept) => delete kept[keys.get(target.form)]?.hasResult);
    }, true);
  }

  // Signing in changes the CSRF token. The server checks that the account is still the form's.
  document.addEventListener("submit", ({ target: form }) => {
    const token = form.querySelector(`[name=${TOKEN}]`);
    if (token) token.value = cookie("csrftoken") ?? token.value;
    if (read()[keys.get(form)]) keep(form, []);
  }, true);
  document.addEventListener("htmx:configRequest", ({ detail: { parameters } }) => {
    if (parameters[TOKEN]) parameters[TOKEN] = cookie("csrftoken") ?? parameters[TOKEN];
  });

  // Before the swap, which may take the form out of the page.
  document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
    if (keys.has(elt) && idOf(elt) && xhr.status < 300) forget(elt);
  });
  // A form that has moved to another step is another form.
  document.addEventListener("step:shown", ({ target }) => {
    keys.delete(target);
    adopt(target, false);
  });
  document.addEventListener("form:saved", ({ target }) => forget(target));
})();
