// The decoder's and the assembler's form: a long paste is posted and outlasts a reload, and a failure never
// leaves the last answer up.
"use strict";

const LONGEST_IN_A_URL = 2000;
const KEPT_FORM = `webref.paste.${location.pathname}`;

// An address cannot hold a long paste, so the tab does. A browser can refuse that.
function keep(form) {
  try {
    sessionStorage.removeItem(KEPT_FORM);
    sessionStorage.setItem(KEPT_FORM, JSON.stringify([...new FormData(form)]));
  } catch {
    webref.say("This browser will not keep so long a paste over a reload.");
  }
}

function keptFields() {
  const isReturning = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  try {
    return (isReturning && !location.search && JSON.parse(sessionStorage.getItem(KEPT_FORM))) || [];
  } catch {
    return [];
  }
}

function showFailure(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: message });
  notice.setAttribute("role", "alert");
  document.getElementById("results").replaceChildren(notice);
}

document.addEventListener("htmx:configRequest", (event) => {
  const { detail } = event;
  const form = detail.elt;
  if (form.id !== "paste") return;
  const pasted = form.querySelector("textarea").value;
  if (pasted.length > Number(form.dataset.limit)) {
    event.preventDefault();
    showFailure(form.dataset.tooLarge);
    return;
  }
  // A button in the answer stands for a link to another page, processor or mode.
  const action = detail.triggeringEvent?.submitter?.getAttribute("formaction") ?? "";
  for (const [name, value] of new URL(action, form.action).searchParams) {
    detail.parameters[name] = value;
    if (form.elements[name]) form.elements[name].value = value;
  }
  if (encodeURIComponent(pasted.slice(0, LONGEST_IN_A_URL + 1).toWellFormed()).length > LONGEST_IN_A_URL) {
    Object.assign(detail, { verb: "post", useUrlParams: false });
    detail.headers["Content-Type"] = "application/x-www-form-urlencoded";
    keep(form);
  }
});

// htmx starts listening on the same event, and was loaded first.
document.addEventListener("DOMContentLoaded", () => {
  const form = document.getElementById("paste");
  if (!form) return;
  const fields = keptFields();
  const { cpu, text } = form.elements;
  const mine = webref.chosenProcessor(form.dataset.unit);
  const isOpen = text && cpu && !cpu.value && !new URLSearchParams(location.search).has("cpu");
  if (!fields.length && isOpen && mine && [...cpu.options].some(({ value }) => value === mine)) {
    fields.push(["cpu", mine]);
  }
  for (const [name, value] of fields) form.elements[name].value = value;
  if (fields.length && form.querySelector("textarea").value) htmx.trigger(form, "submit");
});

// The page holds only the instructions that it shows.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy-all]");
  if (!button) return;
  const form = document.getElementById("paste");
  const body = new URLSearchParams([...new FormData(form), ["copy", button.dataset.copyAll]]);
  const answer = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (answer?.ok) webref.copy(await answer.text());
  else webref.say("The server did not give the instructions to copy.");
});

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail: { elt, xhr } }) => {
    if (elt.id !== "paste") return;
    const cause = xhr.status ? `the server answered with status ${xhr.status}` : "the server gave no answer";
    showFailure(xhr.status === 413 ? elt.dataset.tooLarge : `This was not read: ${cause}.`);
  });
}
