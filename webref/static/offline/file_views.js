// Raw, Download and Lines Matching, which the shell draws from a file's bytes. Each gives its page's title.
"use strict";
offline.fileViews = (() => {
  const LINES_ON_A_PAGE = 1000;
  const { counted, element } = offline;
  const baseName = (path) => path.split("/").pop();
  const view = (family, path, more = {}) => offline.link("page/view.html", { p: `${family}/${path}`, ...more });

  async function fileAt(path) {
    const file = (await offline.json("site")).files.find((known) => known.path === path);
    if (!file) throw new Error(`This copy has no file ${path}`);
    return file;
  }

  async function heading(path) {
    const source = (await offline.addresses())(`xref/${path}`);
    return element("header.lines-heading", {},
      element("p.name", {}, element("a", { href: source }, path)),
      element("nav", { ariaLabel: "This file" },
        element("a", { href: offline.link("index.html") }, "Home"),
        element("a", { href: view("raw", path) }, "Raw"),
        element("a", { href: view("download", path) }, "Download")));
  }

  async function raw(main, path) {
    const text = await new Blob(await offline.text.contents(await fileAt(path))).text();
    main.prepend(await heading(path), element("pre.raw", { tabIndex: 0, textContent: text }));
    return baseName(path);
  }

  async function download(main, path) {
    await save(path);
    main.prepend(await heading(path), element("p", {}, `Your browser has been handed ${baseName(path)} to save.`));
    return baseName(path);
  }

  async function save(path) {
    const blob = new Blob(await offline.text.contents(await fileAt(path)), { type: "application/octet-stream" });
    element("a", { href: URL.createObjectURL(blob), download: baseName(path) }).click();
  }

  async function more(main, path, parameters) {
    const query = offline.query.parse(offline.query.textOf(parameters));
    const start = Math.max(Number.parseInt(parameters.get("start"), 10) || 0, 0);
    const { files, regexes } = await offline.text.search(query, query.groups.length ? [await fileAt(path)] : [], Infinity);
    const [lines, source] = [files[0]?.lines ?? [], (await offline.addresses())(`xref/${path}`)];
    document.getElementById("search").defaultValue = query.text;
    main.prepend(element("div", {},
      await heading(path),
      element("h1.plain", {}, "Lines Matching ", element("code", {}, query.text)),
      element("p.muted", {}, lines.length ? counted(lines.length, "line") : "No line matches", " in ",
        element("a", { href: source }, baseName(path)), ". ",
        element("a", { href: offline.results.searchLink(query.text) }, "Search all files")),
      offline.results.matchedLines(source, lines.slice(start, start + LINES_ON_A_PAGE), regexes),
      offline.pager(start, LINES_ON_A_PAGE, lines.length, (to) => view("more", path, { q: query.text, start: to }))));
    return `${query.text.slice(0, 80)} in ${baseName(path)}`;
  }

  return { pages: { download, more, raw }, save };
})();
