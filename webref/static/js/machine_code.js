// The decoder's and the assembler's form: a long paste is posted, and a failure never leaves the last answer up.
"use strict";

const LONGEST_IN_A_URL = 2000;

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
  }
});

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail: { elt, xhr } }) => {
    if (elt.id !== "paste") return;
    const cause = xhr.status ? `the server answered with status ${xhr.status}` : "the server gave no answer";
    showFailure(xhr.status === 413 ? elt.dataset.tooLarge : `This was not read: ${cause}.`);
  });
}
