// Goes from one step of an item to another without the server, which has sent them all
// (drills/screens.py). The form ends up with the fields that the server would have given it
// (drills/attempts.py), and only its last step is sent.
(() => {
  const CONFIDENCE = "confidence";
  const items = new WeakMap();

  const isOwnWords = (name) => name.startsWith("own-");
  const isCarried = (element) => element.type === "hidden" && element.name !== "screen";
  const scopeOf = (form) => form.closest("[data-check], main");

  function parse(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    return template.content;
  }

  // Read once, while the page still shows the step that it came with.
  function itemOf(form) {
    if (items.has(form)) return items.get(form);
    const scope = scopeOf(form);
    const screens = JSON.parse(form.nextElementSibling.dataset.screens);
    const index = screens.findIndex(({ name }) => name === form.elements.screen.value);
    const question = [...form.children].filter((child) => !isCarried(child));
    screens[index].question = question.map((element) => element.outerHTML).join("");
    screens[index].english = scope.querySelector(".english")?.outerHTML;
    screens[0].evidence ??= scope.querySelector("[data-passage]")?.outerHTML;
    for (const [n, screen] of screens.entries()) screen.evidence ??= screens[n - 1]?.evidence;
    items.set(form, { id: Math.random(), screens, index, places: scope.querySelector("[data-places]") });
    return items.get(form);
  }

  // By name: all that was chosen or written, on the steps that the learner went back from too.
  function answersIn(form, { screens }) {
    const data = new FormData(form);
    const answers = { [CONFIDENCE]: data.getAll(CONFIDENCE).slice(-1) };
    for (const { name } of screens) answers[name] = data.getAll(data.has(name) ? name : `was-${name}`);
    return answers;
  }

  function fieldsFor({ screens, index }, answers) {
    const names = screens.map(({ name }) => name);
    const fields = (wanted, prefix = "") => wanted.flatMap((name) => answers[name].map((value) => [prefix + name, value]));
    return [
      ...fields(names.slice(0, index).filter((name) => !isOwnWords(name))),
      ...fields(names.slice(index).filter((name) => !isOwnWords(name)), "was-"),
      ...fields([...names.filter(isOwnWords), CONFIDENCE]),
    ];
  }

  function carry(form, item, answers) {
    for (const field of [...form.children].filter(isCarried)) {
      if (Object.hasOwn(answers, field.name.replace(/^was-/, ""))) field.remove();
    }
    const inputs = fieldsFor(item, answers).map(([name, value]) =>
      Object.assign(document.createElement("input"), { type: "hidden", name, value }),
    );
    [...form.children].findLast(isCarried).after(...inputs);
  }

  function labelsOf(screen, values) {
    const inputs = [...parse(screen.question).querySelectorAll(".options input")];
    const labels = inputs.filter((input) => values.includes(input.value)).map((input) => input.parentNode);
    for (const label of labels) label.querySelector("small")?.remove();
    return labels.map((label) => label.dataset.label ?? label.querySelector("span").innerHTML).join(" ");
  }

  function questionOf({ screens, index }, answers) {
    const question = parse(screens[index].question);
    question.querySelector("[role=alert]")?.remove();
    for (const input of question.querySelectorAll("input:not([type=hidden])")) {
      if (input.type === "text") input.value = answers[input.name][0] ?? "";
      else input.checked = answers[input.name].includes(input.value);
    }
    for (const chosen of question.querySelectorAll("[data-chosen]")) {
      const screen = screens.find(({ name }) => name === chosen.dataset.chosen);
      chosen.innerHTML = labelsOf(screen, answers[screen.name]);
    }
    return question;
  }

  function focus(element) {
    element.tabIndex = -1;
    element.focus();
  }

  function show(form, item, index, answers) {
    const scope = scopeOf(form);
    const screen = item.screens[index];
    const hasNewEvidence = screen.evidence !== item.screens[item.index].evidence;
    item.index = index;
    carry(form, item, answers);
    form.replaceChildren(...[...form.children].filter(isCarried), questionOf(item, answers));
    if (hasNewEvidence) scope.querySelector("[data-passage]")?.replaceWith(parse(screen.evidence));
    scope.querySelector(".english")?.replaceWith(parse(screen.english));
    if (item.places && index === 0) {
      carry(item.places, item, answers);
      form.before(item.places);
    } else {
      item.places?.remove();
    }
    const startsPart = index > 0 && !form.querySelector(".so-far");
    focus((startsPart && scope.querySelector("[data-passage] > h2[data-part]")) || form.querySelector("legend"));
    form.dispatchEvent(new Event("step:shown", { bubbles: true }));
  }

  function refuse(question) {
    question.querySelector("[role=alert]")?.remove();
    const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: question.dataset.refusal });
    notice.setAttribute("role", "alert");
    question.querySelector("legend").after(notice);
    focus(question.querySelector("legend"));
  }

  // Every step has an address, so that a reload or a change of language comes back to it.
  // `htmx` has htmx reload an entry of the history whose form has left the page.
  const entryFor = (item, answers) => ({ htmx: true, item: item.id, index: item.index, answers });

  function queryOf(form) {
    const fields = [...form.children].filter(isCarried).map(({ name, value }) => [name, value]);
    return `?${new URLSearchParams(fields.filter(([name]) => !["csrfmiddlewaretoken", "form_owner"].includes(name)))}`;
  }

  function go(form, item, index, answers) {
    const hasHistory = "history" in form.dataset;
    if (hasHistory) history.replaceState(entryFor(item, answers), "");
    show(form, item, index, answers);
    if (!hasHistory) return;
    history.pushState(entryFor(item, answers), "", queryOf(form));
    document.querySelector("[data-language]").search = location.search;
  }

  addEventListener("popstate", (event) => {
    const form = document.querySelector("form[data-history]");
    const item = items.get(form);
    if (!item || event.state?.item !== item.id) return;
    event.stopImmediatePropagation();
    show(form, item, event.state.index, event.state.answers);
    document.querySelector("[data-language]").search = location.search;
  });

  // Returns whether the script has dealt with the form, which is otherwise sent.
  function move(form, button) {
    const item = itemOf(form);
    const { screens } = item;
    const answers = answersIn(form, item);
    const counted = form.querySelector("[data-count]");
    const isMiscounted = counted && counted.querySelectorAll(":checked").length !== Number(counted.dataset.count);
    let index;
    if (button?.name === "reopen") {
      index = screens.findIndex(({ name }) => name === button.value);
      // A page that opened on a later step lacks the places to look.
      if (index === 0 && "investigation" in form.dataset && !item.places) return false;
      if (isMiscounted) answers[screens[item.index].name] = [];
    } else if (isMiscounted) {
      refuse(counted);
      return true;
    } else {
      index = screens.findIndex(({ name }, n) => n > item.index && !(isOwnWords(name) && answers[name].length));
    }
    if (index >= 0) go(form, item, index, answers);
    return index >= 0;
  }

  // On the way down, so before htmx.
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.nextElementSibling?.matches("[data-screens]")) return;
    // While the answer is on its way, htmx drops whatever else the form would send.
    if (form.matches(".htmx-request") || !move(form, event.submitter)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
})();
