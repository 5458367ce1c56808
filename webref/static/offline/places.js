// A pasted `file:line` or GitHub URL. It follows queries/source/locations.py, and draws as parts/search_files.html.
"use strict";
offline.places = (() => {
  const { element, rules } = offline;

  // Those that share the longest end with the path. Of one that starts at the root, all must agree.
  function nearestFiles(files, typed, fromRoot) {
    const parts = typed.toLowerCase().split("/");
    for (let count = parts.length; count >= fromRoot.split("/").length; count--) {
      const fitting = files.filter(({ path }) => `/${path.toLowerCase()}`.endsWith(`/${parts.slice(-count).join("/")}`));
      if (fitting.length) return offline.words.sortedBy(fitting, ({ path }) => [path.split("/").pop() !== typed.split("/").pop()]);
    }
    return [];
  }

  // Without `.` and `..`, and with a URL's escapes undone.
  function plainPath(path, isUrl) {
    const text = isUrl ? new URLSearchParams(`p=${path.replace(/[+&]/g, encodeURIComponent)}`).get("p") : path;
    const step = (parts, part) => (part === ".." ? parts.slice(0, -1) : part && part !== "." ? [...parts, part] : parts);
    return text.split(/[\\/]/).reduce(step, []).join("/");
  }

  const lineCount = ({ pieces }) => pieces.reduce((sum, piece) => sum + piece[4], 0);
  const anchorOf = (line, last) => (last > line ? `#L${line}-L${last}` : line ? `#L${line}` : "");

  // Its section, and whether that leads anywhere. Undefined where the text names no place.
  function find(text, site, addressOf) {
    const [inUrl] = text.matchAll(rules.FILE_URL);
    const [pasted] = inUrl ? [inUrl] : text.matchAll(rules.FILE_AND_LINE);
    if (!pasted) return undefined;
    const { path, revision } = pasted.groups;
    const [line, last] = [Number(pasted.groups.line ?? 0), Number(pasted.groups.last ?? 0)];
    const typed = plainPath(path, inUrl);
    const fromRoot = [...typed.matchAll(rules.PROJECT_ROOT)][0]?.[1] ?? "";
    const files = nearestFiles(site.files, typed, fromRoot).slice(0, rules.MOST_PLACES);
    const links = files.map((file) => {
      const [first, end] = [line, last].map((own) => Math.min(own, lineCount(file)));
      return element("a.name.hit", { href: addressOf(`xref/${file.path}`) + anchorOf(first, end) }, file.path + (first ? `:${first}` : ""));
    });
    if (!files.length && fromRoot && site.upstream) {
      links.push(element("a.hit", { href: `${site.upstream}${encodeURI(fromRoot)}?plain=1${anchorOf(line, last)}`, rel: "external" }, "Open it upstream"));
    }
    const note = !files.length ? `This copy has no file ${fromRoot || typed}. ${site.left_out}`
      : lineCount(files[0]) < line ? `This snapshot's file ends at line ${offline.number(lineCount(files[0]))}.`
      : inUrl && line && !site.upstream?.includes(`/blob/${revision}`) && `The address is of ${revision.slice(0, 40)}, so its line may stand elsewhere in this snapshot.`;
    const section = element("section.found-kind", {},
      element("h2", {}, "Source location"),
      element("ul.entries", {}, links.map((link) => element("li", {}, link))),
      note && element("p.notice", {}, note));
    return { section, leadsOn: links.length > 0 };
  }

  return { find };
})();
