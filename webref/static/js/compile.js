// The compile page's form: it recompiles as the reader types, and keeps the code in the page's address.
"use strict";
{
  const PAUSE_MS = 300;
  const LONGEST_QUERY = 2000; // longer code goes, deflated, into the anchor, which no server or proxy sees
  const form = document.getElementById("compile");
  const results = document.getElementById("results");
  const { source } = form.elements;
  const limit = Number(form.dataset.limit);

  function fields() {
    const given = [...new FormData(form)].filter(([, value]) => value);
    return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  }

  async function packed(text) {
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate-raw"));
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  }

  async function unpacked(code) {
    const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      text += part.value;
      if (text.length > limit) throw new RangeError();
    }
    return text;
  }

  async function keepInAddress(query) {
    const address = new URL(form.action);
    address.search = String(query);
    if (address.search.length > LONGEST_QUERY) {
      address.searchParams.delete("source");
      address.hash = `code=${await packed(query.get("source") ?? "")}`;
    }
    if (!webref.isCovered() && String(query) === String(fields())) history.replaceState(history.state, "", address);
  }

  function showFailure(message) {
    const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: message });
    notice.setAttribute("role", "alert");
    results.replaceChildren(notice);
  }

  function show(answer) {
    const panes = () => [...results.querySelectorAll(".processors, .processor")];
    const places = panes().map((pane) => [pane.scrollLeft, pane.scrollTop]);
    results.replaceChildren(...answer.childNodes);
    panes().forEach((pane, at) => pane.scrollTo(...(places[at] ?? [0, 0])));
    htmx.process(results);
  }

  async function ask(body) {
    if (source.value.length > limit) return showFailure(form.dataset.tooLarge);
    const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
    const text = await response?.text().catch(() => "");
    const page = new DOMParser().parseFromString(text ?? "", "text/html");
    if (page.getElementById("results")) return show(page.getElementById("results"));
    const cause = response?.status === 503 ? "is busy" : response ? `answered with status ${response.status}` : "cannot be reached";
    return showFailure(`This was not compiled: the server ${cause}. Ctrl+Enter tries again.`);
  }

  // One request at a time, as the server would finish each that the browser gave up on.
  let isAsking = false;
  async function compile() {
    if (source.value.length <= limit) keepInAddress(fields());
    if (isAsking) return;
    isAsking = true;
    results.setAttribute("aria-busy", "true");
    for (let sent = null; sent !== String(fields()); webref.markSource()) {
      sent = String(fields());
      await ask(new URLSearchParams(sent));
    }
    results.removeAttribute("aria-busy");
    isAsking = false;
  }

  // The last menu is always the empty one that adds a processor.
  function tidyProcessors(menu) {
    if (menu.nextElementSibling && !menu.value && menu.parentElement.children.length > 2) {
      menu.nextElementSibling.focus();
      menu.remove();
    } else if (!menu.nextElementSibling && menu.value) {
      menu.after(Object.assign(menu.cloneNode(true), { value: "" }));
      menu.options[0].text = "none";
      menu.setAttribute("aria-label", "Processor");
    }
  }

  let timer;
  form.addEventListener("input", ({ target }) => {
    if (target.matches("[name=cpu]")) tidyProcessors(target);
    clearTimeout(timer);
    timer = setTimeout(compile, target.matches("textarea, input:not([type])") ? PAUSE_MS : 0);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    compile();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) compile();
  });

  async function openLink() {
    if (!location.hash.startsWith("#code=")) return;
    try {
      source.value = await unpacked(location.hash.slice("#code=".length));
    } catch (error) {
      showFailure(error instanceof RangeError ? form.dataset.tooLarge : "The code in this link is damaged, or was cut short.");
      return;
    }
    webref.markSource();
    compile();
  }
  addEventListener("hashchange", openLink);
  openLink();
}
