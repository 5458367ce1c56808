// The export's stand-in for the server. export/packs.py specifies the data, and export/keys.py the keys.
"use strict";
const offline = {}; // each script of this folder adds its part

offline.loader = (() => {
  const KEPT_PACKS = 64;
  const PAUSES_BEFORE_RETRIES_MS = [200, 1000];
  const root = new URL("../../", document.currentScript.src);
  const delivered = new Map();
  const packs = new Map();
  const programs = new Map();
  const progress = document.getElementById("progress");
  let loading = 0;

  class LoadFailure extends Error {}

  const tryScript = (src) => new Promise((resolve) => {
    const finish = ({ type, target }) => {
      target.remove();
      resolve(type === "load");
    };
    document.head.append(offline.element("script", { src, onload: finish, onerror: finish }));
  });

  async function runScript(address) {
    progress.hidden = !++loading;
    let hasRun = await tryScript(address);
    for (const pause of PAUSES_BEFORE_RETRIES_MS) {
      hasRun ||= await new Promise((resolve) => setTimeout(resolve, pause)).then(() => tryScript(address));
    }
    progress.hidden = !--loading;
    if (!hasRun) throw new LoadFailure(`${address.slice(root.href.length)} could not be loaded`);
  }

  // Runs scripts in their order, each once. They are fetched together, and one that fails can be tried again.
  async function run(given) {
    const addresses = given.map((address) => new URL(address, location).href);
    const fresh = root.protocol === "file:" ? [] : addresses.filter((address) => !programs.has(address));
    document.head.append(...fresh.map((href) => offline.element("link", { rel: "preload", as: "script", href })));
    for (const address of addresses) {
      if (!programs.has(address)) programs.set(address, runScript(address));
      await programs.get(address).catch((error) => {
        programs.delete(address);
        throw error;
      });
    }
  }

  async function unpack(name) {
    await runScript(offline.link(`data/${name}.js`));
    if (!delivered.has(name)) throw new LoadFailure(`data/${name}.js is damaged`);
    const text = atob(delivered.get(name));
    delivered.delete(name);
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")));
  }

  // The least recently used pack is dropped first. A failure is not kept, so that it can be tried again.
  function kept(name, read) {
    const pack = packs.get(name) ?? unpack(name).then(read);
    packs.delete(name);
    packs.set(name, pack);
    if (packs.size > KEPT_PACKS) packs.delete(packs.keys().next().value);
    pack.catch(() => packs.delete(name));
    return pack;
  }

  return { LoadFailure, delivered, kept, root, run };
})();

// Each pack calls this.
offline.receive = (name, packed) => offline.loader.delivered.set(name, packed);
offline.json = (name, prepare = (data) => data) => offline.loader.kept(name, async (pack) => prepare(await pack.json()));
offline.bytes = (name) => offline.loader.kept(name, async (pack) => new Uint8Array(await pack.arrayBuffer()));

// The position of the first item for which `isBefore` does not hold.
offline.bisect = (items, isBefore) => {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
};

offline.packedPage = async (path, parameters) => {
  const CHOOSERS = new Map([
    ["symbol", ["id"]], ["made", ["line"]], ["encoding", ["cpu"]], ["matrix", ["cpu", "mode", "format"]],
    ["patterns", ["of"]],
  ]);
  const given = (CHOOSERS.get(path.split("/")[0]) ?? []).map((name) => parameters.get(name) ?? "");
  const chosen = given.join(" ").trim();
  const key = [path, chosen, Number(parameters.get("start")) || ""].join("\0");
  const sortText = chosen && path.startsWith("symbol/") ? `symbol\0${chosen.padStart(9, "0")}${key}` : key;
  const shards = await offline.json("shards");
  const upTo = (text) => offline.bisect(shards, ([first]) => first <= text);
  // A matrix's address may leave some choices open, and then stands for the first page that has the others.
  const isOpen = path.startsWith("matrix/") && chosen;
  const fits = (other) => other.startsWith(`${path}\0`) &&
    given.every((value, at) => !value || other.split("\0")[1].split(" ")[at] === value.toLowerCase());
  const [first, last] = isOpen ? [upTo(path), upTo(`${path}\x01`)] : [upTo(sortText), upTo(sortText)];
  for (const [, name] of shards.slice(Math.max(first - 1, 0), last)) {
    const shard = await offline.json(name, ({ lines, pages }) => ({ lines, pages: new Map(pages) }));
    const numbers = shard.pages.get(isOpen ? [...shard.pages.keys()].find(fits) : key);
    if (numbers) return new DOMParser().parseFromString(numbers.map((at) => shard.lines[at]).join("\n"), "text/html");
  }
  return undefined;
};

// In the form that address.js describes.
offline.link = (file, parameters = {}) => {
  const search = new URLSearchParams(parameters).toString().replaceAll("%2F", "/");
  return new URL(file + (search && `#?${search}`), offline.loader.root).href;
};

// A function from the path of a page, as the server has it below /S/, to its address here.
offline.addresses = () => offline.json("files", (pairs) => {
  const files = new Map(pairs);
  return (path) => (files.has(path) ? offline.link(files.get(path)) : offline.link("page/view.html", { p: path }));
});

offline.use = (...names) => offline.loader.run(names.map((name) => offline.link(`static/offline/${name}.js`)));

// element("a.name", { href }, "text"). Children are nodes or text, in any nesting; false ones are left out.
offline.element = (selector, properties = {}, ...children) => {
  const [tag, ...classes] = selector.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  if (classes.length) made.className = classes.join(" ");
  const given = children.flat(Infinity).filter((child) => child);
  made.append(...given.map((child) => (typeof child === "string" ? webref.withEscapes(child) : child)));
  return made;
};

offline.failure = (error, onclick) => offline.element("p.notice", { role: "alert" }, `${error.message}. `,
  error instanceof offline.loader.LoadFailure && offline.element("button", { type: "button", onclick }, "Try again"));

offline.number = (count) => count.toLocaleString("en-US");
offline.counted = (count, noun, plural = `${noun}s`) => `${offline.number(count)} ${count === 1 ? noun : plural}`;

// As _parts.html's. `addressOf` takes the start of a part.
offline.pager = (start, size, total, addressOf) => {
  if (!start && total <= size) return undefined;
  const turn = (rel, to, text) => offline.element("a", { rel, href: addressOf(to) }, text);
  const shown = `${offline.number(Math.min(start + 1, total))}–${offline.number(Math.min(start + size, total))}`;
  return offline.element("nav.pager", { ariaLabel: "Pages" },
    start > 0 && turn("prev", Math.max(Math.min(start, total) - size, 0), "← Previous"),
    offline.element("span", {}, `${shown} of ${offline.number(total)}`),
    start + size < total && turn("next", start + size, "Next →"));
};

webref.fetchPage = async (address) => {
  const { searchParams } = unfoldAddress(address);
  const path = searchParams.get("p");
  const page = path && await offline.packedPage(path, searchParams);
  if (!page) throw new Error("this copy does not have the page");
  // Most records have no page as a symbol, and a source file's panel shows their references.
  if (path.startsWith("record/")) page.querySelector("section.references")?.setAttribute("id", "symbols");
  return page;
};
