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
