// The form of the page `explain`: the text or the file counts, whichever came last, and a short text is kept in
// the address. A failure never leaves the last answer up.
"use strict";
{
  const LONGEST_IN_A_URL = 3000;
  const form = document.getElementById("given");
  const { text, file } = form.elements;

  text.addEventListener("input", () => (file.value = ""));
  file.addEventListener("input", () => (text.value = ""));
  text.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    file.files = event.dataTransfer.files;
    file.dispatchEvent(new Event("input", { bubbles: true }));
  });

  form.addEventListener("htmx:afterRequest", ({ detail: { xhr, successful } }) => {
    const query = String(new URLSearchParams({ text: text.value, cpu: form.elements.cpu.value }));
    history.replaceState(history.state, "", text.value && query.length <= LONGEST_IN_A_URL ? `?${query}` : location.pathname);
    text.rows = text.value || file.value ? 3 : 8;
    if (successful || xhr.status < 404) return;
    const said = new DOMParser().parseFromString(xhr.responseText, "text/html").querySelector("[role=alert]")?.textContent;
    const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });
    notice.textContent = said ?? `This was not read: ${xhr.status === 413 ? "it is too large" : `the server answered with status ${xhr.status}`}.`;
    document.getElementById("results").replaceChildren(notice);
  });
}
