// Lets the reader choose a processor of each target, which every page then marks and answers for.
"use strict";
{
  const VERDICTS = { present: "✓ has it", absent: "✗ lacks it", unknown: "not known" };
  const keyOf = (unit) => `webref.processor.${unit}`;

  // A browser can refuse storage. The choice then lasts as long as the page.
  const choices = new Map();
  function chosen(unit) {
    try {
      return choices.get(unit) ?? localStorage.getItem(keyOf(unit)) ?? "";
    } catch {
      return "";
    }
  }

  webref.chosenProcessor = chosen;

  function choose(unit, name) {
    choices.set(unit, name);
    try {
      localStorage.setItem(keyOf(unit), name);
    } catch {
      webref.say("This browser does not let the page remember it.");
    }
    markChoices();
  }

  function addChooser(strip) {
    const label = Object.assign(document.createElement("label"), { className: "my-processor" });
    const select = document.createElement("select");
    select.append(new Option("choose…", ""));
    for (const link of strip.querySelectorAll("details a")) select.append(new Option(link.textContent));
    select.addEventListener("change", () => choose(strip.dataset.unit, select.value));
    label.append(Object.assign(document.createElement("small"), { textContent: "Your processor " }), select, " ");
    label.append(document.createElement("output"));
    strip.append(label);
  }

  function markChoices() {
    for (const strip of document.querySelectorAll(".strip")) {
      const name = chosen(strip.dataset.unit);
      const links = [...strip.querySelectorAll("a")];
      for (const link of links) link.classList.toggle("mine", link.textContent === name);
      const mine = links.find((link) => link.textContent === name);
      const state = mine?.classList[0];
      const output = strip.querySelector("output");
      strip.querySelector("select").value = mine ? name : "";
      output.className = { present: "good", absent: "bad" }[state] ?? "muted";
      output.value = !mine ? "" : VERDICTS[state] + (VERDICTS[state].endsWith(mine.title) ? "" : `: ${mine.title}`);
    }
    // Anything with data-for="NAME NAME…" is about those processors.
    for (const element of document.querySelectorAll("[data-for]")) {
      const name = chosen(element.closest("[data-unit]").dataset.unit);
      element.classList.toggle("mine", element.dataset.for.split(" ").includes(name));
    }
    for (const button of document.querySelectorAll("button[data-for]")) {
      button.ariaPressed = String(button.classList.contains("mine"));
    }
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-for]");
    if (button) choose(button.dataset.unit, button.classList.contains("mine") ? "" : button.dataset.for);
  });
  document.querySelectorAll(".strip").forEach(addChooser);
  markChoices();
}
