// The compile page's source: its lines' numbers, its messages, and the lighting of a line with its instructions.
"use strict";
{
  const source = document.getElementById("source");
  const sheet = source.previousElementSibling;
  const results = document.getElementById("results");

  function drawLines() {
    const lines = source.value.split("\n");
    const rows = [...sheet.children];
    for (const row of rows.slice(lines.length)) row.remove();
    lines.forEach((text, at) => {
      const row = rows[at] ?? sheet.appendChild(document.createElement("li"));
      if (row.textContent !== text) row.textContent = text;
    });
    source.scrollTo(0, 0); // it grows with the list, so only the pane around it scrolls
  }

  // Within its own pane, so that the page stays where it is.
  function reveal(element, pane) {
    const [own, around] = [element, pane].map((each) => each.getBoundingClientRect());
    const isVisible = own.top > around.top + 40 && own.bottom < around.bottom;
    if (!isVisible) pane.scrollBy(0, own.top - around.top - around.height / 3);
  }

  function light(line) {
    for (const lit of document.querySelectorAll(".from-line")) lit.classList.remove("from-line");
    const made = results.querySelectorAll(`[data-source="${line}"]`);
    if (made.length) for (const each of [sheet.children[line - 1], ...made]) each?.classList.add("from-line");
  }

  function revealCode(line, but) {
    for (const pane of results.querySelectorAll(".processor")) {
      const first = pane.querySelector(`[data-source="${line}"]`);
      if (first && pane !== but) reveal(first, pane);
    }
  }

  const caretLine = () => source.value.slice(0, source.selectionStart).split("\n").length;
  const lightCaret = () => light(document.activeElement === source ? caretLine() : 0);

  function goTo(line) {
    const start = source.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    source.focus({ preventScroll: true });
    source.setSelectionRange(start, start);
    if (sheet.children[line - 1]) reveal(sheet.children[line - 1], source.closest(".editor"));
  }

  webref.markSource = () => {
    drawLines();
    for (const row of sheet.querySelectorAll("[data-message]")) {
      row.className = "";
      delete row.dataset.message;
    }
    for (const { className, dataset } of [...results.querySelectorAll(".messages > li")].reverse()) {
      const row = sheet.children[dataset.line - 1];
      if (row) Object.assign(row, { className }).dataset.message = dataset.message.slice(0, 100);
    }
    lightCaret();
  };

  source.addEventListener("input", drawLines);
  source.addEventListener("mousemove", ({ clientX, clientY }) => {
    const row = document.elementsFromPoint(clientX, clientY).find((each) => each.parentElement === sheet);
    light([...sheet.children].indexOf(row) + 1);
  });
  source.addEventListener("mouseleave", lightCaret);
  for (const type of ["click", "keyup"]) {
    source.addEventListener(type, (event) => {
      lightCaret();
      if (type === "click" || event.key.startsWith("Arrow")) revealCode(caretLine());
    });
  }
  results.addEventListener("mouseover", ({ target }) => light(target.closest("[data-source]")?.dataset.source ?? 0));
  results.addEventListener("click", ({ target }) => {
    if (target.matches(".at-line")) goTo(Number(target.closest("li").dataset.line));
    const line = target.closest("[data-source]")?.dataset.source;
    if (!sheet.children[line - 1]) return;
    reveal(sheet.children[line - 1], source.closest(".editor"));
    revealCode(line, target.closest(".processor"));
  });
  webref.markSource();
}
