// A pasted `file:line` or GitHub URL, and the groups of results. It follows queries/source/locations.py and
// templates/parts/search_files.html.
"use strict";
offline.places = (() => {
  const { element, number, rules } = offline;
  const TITLES = { definitions: "Definitions", source: "Source", docs: "Docs", tests: "Tests", generated: "Generated files" };

  // Those that share the longest end with the path. Of one that starts at the root, all must agree.
  function nearestFiles(files, typed, fromRoot) {
    const parts = typed.toLowerCase().split("/");
    for (let count = parts.length; count >= fromRoot.split("/").length; count--) {
      const fitting = files.filter(({ path }) => `/${path.toLowerCase()}`.endsWith(`/${parts.slice(-count).join("/")}`));
      if (fitting.length) return offline.words.sortedBy(fitting, ({ path }) => [path.split("/").pop() !== typed.split("/").pop()]);
    }
    return [];
  }

  function location(text, site, addressOf) {
    const pasted = text.match(rules.FILE_URL) ?? text.match(rules.FILE_AND_LINE);
    if (!pasted) return undefined;
    const { path, line, last } = pasted.groups;
    const typed = path.replaceAll("\\", "/");
    const fromRoot = typed.match(rules.PROJECT_ROOT)?.[1] ?? "";
    const anchor = line ? `#L${line}${last ? `-L${last}` : ""}` : "";
    const links = nearestFiles(site.files, typed, fromRoot).slice(0, rules.MOST_PLACES).map((file) =>
      element("a.name.hit", { href: addressOf(`xref/${file.path}`) + anchor }, file.path + (line ? `:${line}` : "")));
    const note = !links.length && element("p.notice", {}, `This copy has no file ${fromRoot || typed}. `,
      "An export has the common code and the tests only with --all-files.");
    if (note && fromRoot && site.upstream) {
      links.push(element("a.hit", { href: `${site.upstream}${fromRoot}?plain=1${anchor}`, rel: "external" }, "Open it upstream"));
    }
    return element("section.found-kind", {},
      element("h2", {}, "Source location"), element("ul.entries", {}, links.map((link) => element("li", {}, link))), note);
  }

  // `counts` is by group, and `linkTo(group)` the address of one, or of all.
  function chooser(counts, chosen, isCut, linkTo) {
    const present = Object.keys(TITLES).filter((group) => counts[group]);
    if (present.length < 2 && !chosen) return undefined;
    const choice = (group, count) => element("a", { href: linkTo(group), ...(group === chosen && { "aria-current": "true" }) },
      TITLES[group] ?? "All", " ", element("small", {}, count));
    return element("nav.groups", { "aria-label": "Groups of results" }, choice(null, ""),
      present.map((group) => choice(group, number(counts[group]) + (isCut && group !== "definitions" ? "+" : ""))));
  }

  return { chooser, location };
})();
