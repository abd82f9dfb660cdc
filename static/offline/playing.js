// Plays checks and rounds from the download: on its own pages, and on a page from the server
// whose answer can't get through.
/* global device, marking */
/* exported playing */
const playing = (() => {
  const PATIENCE = 4000;
  const isFromDownload = "downloaded" in document.documentElement.dataset;
  const isInRound = Boolean(document.getElementById("round-summary"));
  const main = document.querySelector("main");
  const given = new Map(); // The fields of each answer, by its place.
  let course, personal, started;

  const placeOf = ({ address }) => address.slice(3);
  const copyOf = (id) => document.getElementById(id).content.cloneNode(true);
  const isWaiting = (question) => !question.verdict && !given.has(placeOf(question));
  const digestIn = (fields) => fields.get("wording")?.split(":")[0];

  async function read() {
    const isInLanguage = (await device.downloaded("status"))?.language === document.documentElement.lang;
    [course, personal] = isInLanguage ? await Promise.all(["course", "personal"].map(device.downloaded)) : [];
    for (const [place, fields] of Object.entries(personal?.checks ?? {})) given.set(place, new URLSearchParams(fields));
    for (const answer of await device.answers()) {
      if (device.isOwn(answer) && answer.state !== "refused") given.set(answer.place, new URLSearchParams(answer.fields));
    }
  }

  const verdictsFor = (fields) => (fields.has("check") ? course : personal)?.verdicts[digestIn(fields)];

  function focus(element) {
    element.tabIndex = -1;
    element.focus();
  }

  // Returns the verdict's heading.
  function showFeedback(form, fields) {
    const feedback = marking.feedback(verdictsFor(fields), fields);
    const heading = feedback.querySelector(".headline > *");
    const check = form.closest("[data-check]");
    if (check) {
      check.replaceChildren(check.querySelector(".caption"), feedback);
    } else {
      const round = form.getAttribute("action").match(/^(.*\/study\/.*\/)\d+\/$/)?.[1];
      if (round) feedback.querySelector("[data-onward]").href = round;
      form.closest("main > div").replaceWith(feedback);
    }
    return heading;
  }

  function showEarlierAnswers() {
    for (const form of document.querySelectorAll("form.step")) {
      const fields = given.get(device.answerIn(form)?.place);
      const isSameWording = fields && digestIn(fields) === digestIn(new FormData(form));
      if (isSameWording && verdictsFor(fields)) showFeedback(form, fields);
    }
  }

  // As grading/verdict.py's `is_complete`. The browser and steps.js have checked the rest.
  function isReadable(form) {
    const typed = form.querySelector("input.code");
    if (!typed || (typed.value.trim() && !/\p{C}/u.test(typed.value.replace(/\s/g, "")))) return true;
    typed.value = "";
    return typed.reportValidity();
  }

  // The feedback shows only once the answer is safe.
  async function answerHere(form, answer) {
    const fields = new URLSearchParams(answer.fields);
    try {
      await device.keep(answer);
    } catch {
      const trouble = document.getElementById("trouble");
      trouble.textContent = trouble.dataset.offline;
      return;
    }
    if (!form.isConnected) return;
    given.set(answer.place, fields);
    document.getElementById("trouble").textContent = "";
    if (!fields.has("check")) scrollTo(0, 0);
    focus(showFeedback(form, fields));
    device.catchUp();
  }

  document.addEventListener("htmx:beforeRequest", (event) => {
    const { elt: form, xhr, requestConfig } = event.detail;
    const answer = !requestConfig.parameters.reopen && device.answerIn(form);
    if (!answer) return;
    const canMark = () => verdictsFor(new URLSearchParams(answer.fields));
    if (isFromDownload && canMark()) {
      event.preventDefault();
      if (isReadable(form)) answerHere(form, answer);
      return;
    }
    const timer = setTimeout(() => read().then(() => canMark() && xhr.abort()), PATIENCE);
    xhr.addEventListener("loadend", async () => {
      clearTimeout(timer);
      if (xhr.status && xhr.status < 500) return;
      await read();
      if (canMark() && isReadable(form)) answerHere(form, answer);
    });
  });

  // Rounds

  function showQuestion({ title, html }) {
    document.title = document.title.replace(/^.*(?= · )/, () => title);
    main.className = "drill";
    main.innerHTML = html;
    htmx.process(main);
    htmx.trigger(main, "htmx:load");
    showEarlierAnswers();
  }

  function showSummary({ questions }) {
    const summary = copyOf("round-summary");
    const lessons = new Map();
    const beliefs = new Map();
    const verdicts = questions.map((question) => {
      const fields = given.get(placeOf(question));
      const feedback = fields && verdictsFor(fields) && marking.feedback(verdictsFor(fields), fields);
      const verdict = question.verdict || feedback?.querySelector("[data-verdict]").dataset.verdict || "unmarked";
      const line = copyOf(`answer-${verdict}`);
      line.querySelector("a").textContent = question.title;
      if (question.html) Object.assign(line.querySelector("a"), { href: question.address }).dataset.onward = "";
      summary.querySelector("#answers ul").append(line);
      summary.querySelector(".course-bar").append(Object.assign(document.createElement("i"), { className: verdict }));
      if (feedback && verdict !== "right") {
        for (const link of feedback.querySelectorAll(":not(.misconception) > .taught-in a")) lessons.set(link.getAttribute("href"), link);
        for (const belief of feedback.querySelectorAll(".misconception")) beliefs.set(belief.textContent, belief);
      }
      return verdict;
    });
    const score = summary.querySelector(".lead");
    score.textContent = score.textContent.replace("{right}", verdicts.filter((verdict) => verdict === "right").length).replace("{total}", verdicts.length);
    for (const link of lessons.values()) summary.querySelector("#lessons-to-read ul").appendChild(document.createElement("li")).append(link);
    summary.querySelector("#lessons-to-read").hidden = !lessons.size;
    summary.append(...beliefs.values());
    document.title = document.title.replace(/^.*(?= · )/, summary.querySelector("h1").textContent);
    main.className = "";
    main.replaceChildren(summary);
  }

  function showRound() {
    const round = personal?.rounds.find(({ address }) => location.pathname.startsWith(address));
    if (!round) return location.replace(main.querySelector("a").href);
    const question = round.questions.find(({ address, html }) => html && address === location.pathname) ?? round.questions.find(isWaiting);
    // With `htmx`, going back reloads the entry.
    history.replaceState({ htmx: true }, "", question?.address ?? round.address);
    if (question) showQuestion(question);
    else showSummary(round);
    showNextRound();
    // Only this language is on the device, and the server knows no round until it has an answer.
    const language = document.querySelector("[data-language]");
    language.href = `/${language.lang}${round.questions.every(isWaiting) ? "/study/" : placeOf(round)}`;
    scrollTo(0, 0);
    focus(main.querySelector("input.code, .headline > *") ?? main.querySelector("h1"));
    main.querySelector("input.code")?.removeAttribute("tabindex");
  }

  document.addEventListener("click", (event) => {
    const link = isInRound && event.target.closest("a[data-onward]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.href);
    showRound();
  });

  // The home page, the study page and the map

  function showNextRound() {
    const left = personal?.rounds.filter(({ questions }) => questions.some(isWaiting)) ?? [];
    const isBegun = left[0]?.questions.some((question) => !isWaiting(question));
    const stage = !left.length ? "none" : isBegun ? "begun" : "new";
    for (const element of document.querySelectorAll("[data-rounds]")) element.hidden = !element.dataset.rounds.includes(stage);
    for (const count of document.querySelectorAll("[data-rounds-left]")) count.textContent = left.length;
    for (const link of document.querySelectorAll("[data-next-round]")) link.href = left[0]?.address ?? "";
  }

  function showLessonsDone() {
    const isDone = ({ id, checks }) => personal?.lessons_done.includes(id) || (checks.length && checks.every((check) => given.has(check)));
    for (const lesson of course.lessons.filter(isDone)) {
      const entry = document.querySelector(`[data-lesson="${lesson.id}"]:not(.done)`);
      if (!entry) continue;
      entry.className = entry.dataset.state = "done";
      entry.ariaCurrent = null;
      entry.querySelector(".quiet").replaceChildren(copyOf("lesson-done"));
      for (const outdated of document.querySelectorAll(".course-bar, .course-count")) outdated.remove();
    }
    const from = Math.max(0, course.lessons.findIndex(({ id }) => id === personal?.next_lesson));
    const next = [...course.lessons.slice(from), ...course.lessons].find((lesson) => !isDone(lesson));
    const link = document.querySelector("main:not(.lesson) [data-continue]");
    if (next && link) link.href = next.address;
    const card = document.getElementById("next-lesson");
    if (card) card.hidden = !next;
    if (card && next) card.querySelector("h2").innerHTML = next.title;
  }

  async function begin() {
    const hasUnsent = (await device.answers()).some(({ state }) => state === "unsent");
    if (!isFromDownload && !hasUnsent) return;
    await read();
    if (isInRound) return showRound();
    showEarlierAnswers();
    showNextRound();
    if (isFromDownload && course) showLessonsDone();
  }

  return { isFromDownload, isInRound, start: () => (started ??= begin()) };
})();
