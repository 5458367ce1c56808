// Pointing at a field marks its operand in the syntax, and its other pieces; and the other way round.
"use strict";

for (const type of ["mouseover", "focusin"]) {
  document.addEventListener(type, ({ target }) => {
    for (const marked of document.querySelectorAll(".encoding .is-marked")) marked.classList.remove("is-marked");
    const operand = target.closest?.("[data-operand]")?.dataset.operand;
    for (const other of target.closest?.(".encoding")?.querySelectorAll("[data-operand]") ?? []) {
      other.classList.toggle("is-marked", other.dataset.operand === operand);
    }
  });
}

// When a new answer replaces the last, the bits that differ are marked. An edit can pass through a line that is
// refused, so the last answer that had any bits is kept.
const drawnBits = () => [...document.querySelectorAll(".decoded .own-bits")].map((own) => [...own.querySelectorAll("samp")]);
const digitsOf = (cells) => cells.map((cell) => cell.textContent).join("");
let lastBits = drawnBits().map(digitsOf);

function markChanges(cells, before) {
  let at = 0;
  for (const cell of cells) {
    const digits = [...cell.textContent].map((digit) =>
      digit === before[at++] ? digit : Object.assign(document.createElement("ins"), { textContent: digit }),
    );
    if (digits.some((digit) => digit.tagName)) cell.replaceChildren(...digits);
  }
}

document.addEventListener("htmx:afterSwap", () => {
  const drawn = drawnBits();
  if (!drawn.length) return;
  if (drawn.length === lastBits.length) drawn.forEach((cells, at) => markChanges(cells, lastBits[at]));
  lastBits = drawn.map(digitsOf);
});
