// Picks, from the feedback that the server has rendered for every answer (offline/verdicts.py),
// the pieces for this one. It follows grading/verdict.py, whose verdict is the only one stored.
/* exported marking */
const marking = (() => {
  const FORGIVEN = /[\s"'`“”‘’«»]/g;
  const NEAR = 0.85;

  const bare = (text) => text.replace(FORGIVEN, "").toUpperCase().toLowerCase();

  // How many characters Python's difflib would match.
  function inCommon(a, b) {
    let best = { size: 0 };
    for (let i = 0; i < a.length; i++) {
      for (let j = 0; j < b.length; j++) {
        let size = 0;
        while (i + size < a.length && a[i + size] === b[j + size]) size++;
        if (size > best.size) best = { i, j, size };
      }
    }
    const { i, j, size } = best;
    return size && size + inCommon(a.slice(0, i), b.slice(0, j)) + inCommon(a.slice(i + size), b.slice(j + size));
  }

  function markTyped(step, values) {
    const typed = values.join("").trim();
    const words = typed.replace(/\.+$/, "").split(FORGIVEN).filter(Boolean);
    const spellings = [bare(words.join("")), bare(words.join("_"))].flatMap((text) => [text, text.split(".").at(-1)]);
    const chosen = step.options.filter(({ id }) => spellings.includes(id)).slice(0, 1);
    const isLike = (id, text) => (2 * inCommon(id, text)) / (id.length + text.length) >= NEAR;
    const isNear = !chosen.length && step.options.some(({ id, key }) => key && isLike(id, bare(typed)));
    return { step, chosen, isRight: Boolean(chosen[0]?.credit), isNear };
  }

  function markChosen(step, values, earlier) {
    const chosen = step.options.filter(({ id }) => values.includes(id));
    const isRight = chosen.length === step.count && chosen.every(({ credit }) => credit);
    const misdiagnosed = earlier.filter((mark) => mark.step.role === "class" && !mark.isRight).flatMap((mark) => mark.chosen);
    const follows = !isRight && chosen.some(({ addresses }) => misdiagnosed.some(({ id }) => id === addresses));
    return { step, chosen, isRight, follows };
  }

  function verdictOf(marks) {
    if (marks.every(({ isRight }) => isRight)) return "right";
    return marks.some(({ isRight, step }) => isRight && step.role !== "layer") ? "partly" : "wrong";
  }

  // `fields` are a form's. The facts are those that templates/offline/feedback.html asks about.
  function mark(parts, fields) {
    const facts = new Set();
    const all = parts.flatMap((steps, part) => {
      const marks = [];
      const beliefs = new Set();
      for (const step of steps) marks.push((step.typed ? markTyped : markChosen)(step, fields.getAll(step.name), marks));
      for (const { step: { name }, chosen, isRight, isNear, follows } of marks) {
        facts.add(isRight ? `right ${name}` : `slipped ${part}`);
        if (!chosen.length) facts.add(`unmatched ${name}`);
        if (isNear) facts.add(`near ${name}`);
        if (follows) facts.add(`follows ${name}`);
        if (fields.get(`own-${name}`)?.trim()) facts.add(`worded ${name}`);
        for (const { id, credit, belief } of chosen) {
          facts.add(`chosen ${name} ${id}`);
          if (credit || follows || !belief || beliefs.has(belief)) continue;
          beliefs.add(belief);
          facts.add(`believes ${name} ${id}`);
        }
      }
      return marks;
    });
    const verdict = verdictOf(all);
    const firstWrong = all.find(({ isRight }) => !isRight);
    if (firstWrong) facts.add(`first-wrong ${firstWrong.step.name}`);
    return { verdict, facts: facts.add(`verdict ${verdict}`) };
  }

  function feedback({ parts, html }, fields) {
    const { verdict, facts } = mark(parts, fields);
    const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
    for (let piece; (piece = content.querySelector("template")); ) {
      piece.replaceWith(facts.has(piece.dataset.if) || (piece.dataset.unless && !facts.has(piece.dataset.unless)) ? piece.content : "");
    }
    for (const slot of content.querySelectorAll("[data-field]")) slot.textContent = fields.get(slot.dataset.field)?.trim();
    const section = content.querySelector(".verdict");
    section.classList.add(verdict);
    section.dataset.verdict = verdict;
    return content;
  }

  return { mark, feedback };
})();
