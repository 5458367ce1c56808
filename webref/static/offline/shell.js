// Fills page/view.html with the page that its parameter `p` names.
"use strict";
(() => {
  const { element } = offline;
  const main = document.getElementById("main");
  const parameters = new URLSearchParams(location.search);
  const path = parameters.get("p");
  const place = history.state?.place;

  function setTitle(title) {
    webref.title = webref.title.replace(/^Loading/, () => webref.withEscapes(title));
    if (!webref.isCovered()) document.title = webref.title;
  }

  const addStyle = (link) => new Promise((resolve) => document.head.append(
    element("link", { rel: "stylesheet", href: link.getAttribute("href"), onload: resolve, onerror: resolve })));

  async function show(page) {
    const content = page.querySelector("main");
    setTitle(page.title);
    await Promise.all([...page.head.querySelectorAll("link")].map(addStyle));
    main.after(document.getElementById("selection-bar"));
    main.classList.add(...content.classList);
    document.getElementById("waiting")?.remove();
    main.prepend(...content.childNodes);
    main.querySelectorAll("form[data-filter]").forEach(startFilter);
    await offline.loader.run([...page.head.querySelectorAll("script")].map((script) => script.getAttribute("src")));
  }

  function explain(title, notice) {
    setTitle(title);
    main.prepend(element("h1.plain", {}, title), notice);
  }

  const notFound = (...text) => explain("Not found", element("p.notice", { role: "alert" }, text));

  async function open() {
    if (path === null) {
      return notFound("This address names no page. Some hosts drop the query of an address: write ",
        element("code", {}, "view.html#?p="), " in place of ", element("code", {}, "view.html?p="), ", or go to ",
        element("a", { href: offline.link("index.html") }, "the home page"), ".");
    }
    const [, family, file] = path.match(/^(raw|download|more)\/(.*)/s) ?? [];
    if (family) {
      await offline.useSearch();
      return setTitle(await offline.fileViews.pages[family](main, file, parameters));
    }
    const page = await offline.packedPage(path, parameters);
    if (page) return show(page);
    const address = (await offline.addresses())(path);
    if (!unfoldAddress(address).searchParams.has("p")) return location.replace(address + location.hash);
    const search = offline.link("page/search.html", { q: path.split("/").pop() });
    return notFound(`This copy has no page ${path}. `, element("a", { href: search }, "Search for its name"));
  }

  // The browser looked for the anchor, and for the place to go back to, while the page was still empty.
  function settle() {
    if (webref.selectedLines) return; // a source file keeps its own place
    webref.keepPlace(() => scrollY);
    addEventListener("popstate", ({ state }) => state?.place === undefined || scrollTo(0, state.place));
    if (webref.isCovered()) return;
    if (location.hash) location.replace(location.hash);
    if (place !== undefined) scrollTo(0, place);
  }

  if (path === "search") return;
  open()
    .catch((error) => explain("Not available", offline.failure(error, () => location.reload())))
    .then(() => {
      document.getElementById("waiting")?.remove();
      settle();
    });
})();
