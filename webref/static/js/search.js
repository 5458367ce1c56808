// The search box. Its results cover the page that it was typed on, and take one history entry however many keys
// are pressed, so that Back and Escape uncover that page as it was.
"use strict";
(() => {
  const TYPING_PAUSE = 40;
  const LONGEST_IN_A_URL = 3000;
  const box = document.getElementById("search");
  const main = document.getElementById("main");
  const isResultsPage = document.getElementById("found") !== null;
  const underneath = { path: location.pathname, scroll: 0 };
  let shownQuery = box.value;
  let opensWhenAnswered = false;
  let timer;

  const found = () => document.getElementById("found");
  const hits = () => [...(found()?.querySelectorAll("a.hit") ?? [])];
  const selected = () => found()?.querySelector("a.selected");
  const isCovering = webref.isCovered;
  const isAnswered = () => (isResultsPage || isCovering()) && shownQuery === box.value;

  function ask() {
    clearTimeout(timer);
    if (!found()) main.append(Object.assign(document.createElement("div"), { id: "found", hidden: true }));
    htmx.trigger(box, "ask");
  }

  function cancel() {
    clearTimeout(timer);
    opensWhenAnswered = false;
    htmx.trigger(box, "htmx:abort");
  }

  function cover(address) {
    if (!isResultsPage && !isCovering()) {
      underneath.scroll = scrollY;
      if (!history.state?.search) history.pushState({ search: true }, "", address);
      main.classList.add("searching");
      found().hidden = false;
    }
    history.replaceState({ search: true }, "", address);
    scrollTo(0, 0);
  }

  function uncover() {
    cancel();
    if (!isCovering()) return;
    found().remove();
    main.classList.remove("searching");
    document.title = webref.title;
    box.value = box.defaultValue;
    scrollTo(0, underneath.scroll);
  }

  function select(hit) {
    selected()?.classList.remove("selected");
    hit?.classList.add("selected");
  }

  function move(step) {
    const all = hits();
    const firstInView = () => all.findIndex((own) => own.getBoundingClientRect().top > box.getBoundingClientRect().bottom);
    const hit = all[Math.min(Math.max(selected() ? all.indexOf(selected()) + step : firstInView(), 0), all.length - 1)];
    select(hit);
    hit?.scrollIntoView({ block: "nearest" });
  }

  function openHit(inNewTab) {
    const hit = selected() ?? hits()[0];
    if (hit && inNewTab) window.open(hit.href);
    else hit?.click();
  }

  box.addEventListener("input", () => {
    cancel();
    if (box.value.trim() || isResultsPage) timer = setTimeout(ask, TYPING_PAUSE);
    else if (isCovering()) {
      box.defaultValue = "";
      history.back();
    }
  });

  // The box would drop the line breaks of a compiler's assembly, so that is posted as it is. The server sends it
  // on to be explained, by the rule in queries/explain/leads.py.
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    const declarations = text.match(/^[ \t]*\.(?:globl|type|p2align|section|amdgcn_target|amdhsa_kernel|visible|address_size)\s/gm) ?? [];
    if (declarations.length < 2 || !box.hasAttribute("hx-get")) return;
    event.preventDefault();
    const form = Object.assign(document.createElement("form"), { method: "post", action: box.form.action, hidden: true });
    form.append(Object.assign(document.createElement("textarea"), { name: "q", value: text }));
    document.body.appendChild(form).submit();
  });

  box.addEventListener("htmx:configRequest", ({ detail }) => {
    if (String(new URLSearchParams({ q: box.value })).length > LONGEST_IN_A_URL) {
      Object.assign(detail, { verb: "post", useUrlParams: false });
      detail.headers["Content-Type"] = "application/x-www-form-urlencoded";
    }
  });

  box.addEventListener("htmx:afterRequest", ({ detail: { xhr, requestConfig } }) => {
    if (!xhr.status || xhr.status >= 500) return;
    shownQuery = requestConfig.parameters.q;
    cover(xhr.responseURL);
    if (opensWhenAnswered) openHit(false);
    opensWhenAnswered = false;
  });

  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      move(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Enter" && isAnswered()) {
      openHit(event.ctrlKey || event.metaKey);
    } else if (event.key === "Enter" && box.value.trim()) {
      ask();
      opensWhenAnswered = true;
    } else if (event.key === "Escape") {
      box.blur();
      if (!isResultsPage) cancel();
      if (isCovering()) history.back();
    } else return;
    event.preventDefault();
  });

  window.addEventListener("popstate", ({ state }) => {
    const query = new URLSearchParams(location.search).get("q") ?? "";
    if (state?.search) {
      box.value = query;
      ask();
    } else if (location.pathname !== underneath.path) {
      location.reload(); // these results were loaded afresh, so the page underneath is gone
    } else uncover();
  });

  webref.onKey("/", () => {
    box.focus({ preventScroll: true });
    box.select();
  });

  // After Back the results are there, and the box lacks the focus.
  document.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isPlain = event.target === document.body && !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey);
    if (!step || !isPlain || !isAnswered() || !hits().length) return;
    event.preventDefault();
    box.focus({ preventScroll: true });
    move(step);
  });
})();
