// What every page does: messages, copying, unfolding an anchor, and filters over rows already on the page.
"use strict";
document.documentElement.classList.add("has-script");

const webref = {}; // other scripts add to it

// Only a page that loads lines.js, share.js, processors.js or editor.js has these.
webref.selectedLines = undefined;
webref.linesToQuote = undefined;
webref.anchorOf = undefined;
webref.chosenProcessor = undefined;
webref.markSource = undefined;

webref.title = document.title; // the page's own; search results that cover it have another
webref.isCovered = () => document.getElementById("main").classList.contains("searching");

// For text that a script draws. The set is text/invisible.py's.
webref.withEscapes = (text) => text.replace(/(?![\ufe00-\ufe0f])[\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, (found) => {
  const digits = found.codePointAt(0).toString(16);
  return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : digits.length > 2 ? `\\u${digits.padStart(4, "0")}` : `\\x${digits}`;
});

// Keeps what `read` gives as `history.state.place`, for a page whose place the browser cannot restore.
webref.keepPlace = (read) => {
  const SCROLLING_PAUSE_MS = 150;
  let timer;
  const save = () => webref.isCovered() || history.replaceState({ ...history.state, place: read() }, "");
  history.scrollRestoration = "manual";
  for (const type of ["click", "submit", "focusin"]) addEventListener(type, save, { capture: true });
  addEventListener("popstate", () => clearTimeout(timer));
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, SCROLLING_PAUSE_MS);
  }, { passive: true });
};

let toastTimer;
webref.say = (text) => {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), 4000);
};

webref.copy = async (text, what = "Copied") => {
  try {
    await navigator.clipboard.writeText(text);
    webref.say(what);
  } catch {
    // Browsers give the clipboard only to HTTPS and localhost.
    prompt("Copy this:", text);
  }
};

// Another page, to cut a part from. htmx runs one request for each element, so each gets its own.
webref.fetchPage = async (address) => {
  const source = document.body.appendChild(document.createElement("template"));
  let answer = { status: 0, response: "" };
  const handler = (_, { xhr }) => (answer = xhr);
  await htmx.ajax("GET", address, { source, target: source, handler }).catch(() => {});
  source.remove();
  if (answer.status !== 200) throw new Error(answer.status ? `status ${answer.status}` : "the server cannot be reached");
  return new DOMParser().parseFromString(answer.response, "text/html");
};

// Calls `action` for a key that is pressed outside any text field.
webref.onKey = (key, action) => {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select");
    if (event.key !== key || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
};

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail: { xhr } }) => {
    webref.say(xhr.status ? `The server failed with status ${xhr.status}.` : "The server cannot be reached.");
  });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) webref.copy(button.dataset.copy || button.parentElement.querySelector("pre").textContent);
});

webref.onKey("?", () => document.getElementById("keys").showModal());

// An open menu closes on Escape, and on a click anywhere but its own label.
for (const type of ["click", "keydown"]) {
  document.addEventListener(type, (event) => {
    if (type === "keydown" && event.key !== "Escape") return;
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (type === "keydown" || event.target.closest("summary") !== menu.firstElementChild) menu.open = false;
    }
  });
}

// A form with data-filter="SELECTOR" hides the [data-row]s there that do not match. A text input matches a row's
// text; a select matches one of the words in the row's data-NAME. A [data-group] with no row left is hidden too,
// and an <output> shows the count.
function filterRows(form) {
  const controls = [...form.elements].filter((control) => control.name && control.value.trim());
  const matches = (row, { name, value, tagName }) =>
    tagName === "SELECT"
      ? (row.getAttribute(`data-${name}`) ?? "").split(" ").includes(value)
      : value.toLowerCase().split(/\s+/).every((word) => row.textContent.toLowerCase().includes(word));
  const scope = document.querySelector(form.dataset.filter);
  const rows = [...scope.querySelectorAll("[data-row]")];
  for (const row of rows) row.hidden = !controls.every((control) => matches(row, control));
  for (const group of scope.querySelectorAll("[data-group], details:has([data-row])")) {
    group.hidden = !group.querySelector("[data-row]:not([hidden])");
    if (controls.length && group.tagName === "DETAILS") group.open = true;
  }
  const output = form.querySelector("output");
  if (output) output.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
}

function startFilter(form) {
  const controls = [...form.elements].filter((control) => control.name);
  for (const control of controls) control.value = new URLSearchParams(location.search).get(control.name) ?? "";
  filterRows(form);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    filterRows(form);
    const address = new URL(location);
    for (const { name, value } of controls) {
      if (value) address.searchParams.set(name, value);
      else address.searchParams.delete(name);
    }
    history.replaceState(history.state, "", address);
  });
}

document.querySelectorAll("form[data-filter]").forEach(startFilter);
