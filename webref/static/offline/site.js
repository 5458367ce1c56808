// The export's stand-in for the server. export/packs.py specifies the data, and export/keys.py the keys.
"use strict";
const offline = (() => {
  const KEPT_PACKS = 64;
  const PAUSES_BEFORE_RETRIES_MS = [200, 1000];
  const CHOOSERS = new Map([["symbol", ["id"]], ["made", ["line"]], ["encoding", ["cpu"]], ["matrix", ["cpu", "mode", "format"]]]);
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
    document.head.append(element("script", { src, onload: finish, onerror: finish }));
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
    document.head.append(...fresh.map((href) => element("link", { rel: "preload", as: "script", href })));
    for (const address of addresses) {
      if (!programs.has(address)) programs.set(address, runScript(address));
      await programs.get(address).catch((error) => {
        programs.delete(address);
        throw error;
      });
    }
  }

  async function unpack(name) {
    await runScript(link(`data/${name}.js`));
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

  const json = (name, prepare = (data) => data) => kept(name, async (pack) => prepare(await pack.json()));
  const bytes = (name) => kept(name, async (pack) => new Uint8Array(await pack.arrayBuffer()));

  // The position of the first item for which `isBefore` does not hold.
  function bisect(items, isBefore) {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (isBefore(items[middle])) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  async function packedPage(path, parameters) {
    const chosen = (CHOOSERS.get(path.split("/")[0]) ?? []).map((name) => parameters.get(name) ?? "").join(" ").trim();
    const key = [path, chosen, Number(parameters.get("start")) || ""].join("\0");
    const sortText = chosen && path.startsWith("symbol/") ? `symbol\0${chosen.padStart(9, "0")}${key}` : key;
    const shards = await json("shards");
    const [, name] = shards[bisect(shards, ([first]) => first <= sortText) - 1] ?? [];
    const shard = name && await json(name, ({ lines, pages }) => ({ lines, pages: new Map(pages) }));
    const numbers = shard?.pages.get(key);
    return numbers && new DOMParser().parseFromString(numbers.map((at) => shard.lines[at]).join("\n"), "text/html");
  }

  // In the form that address.js describes.
  function link(file, parameters = {}) {
    const search = new URLSearchParams(parameters).toString().replaceAll("%2F", "/");
    return new URL(file + (search && `#?${search}`), root).href;
  }

  // A function from the path of a page, as the server has it below /S/, to its address here.
  const addresses = () => json("files", (pairs) => {
    const files = new Map(pairs);
    return (path) => (files.has(path) ? link(files.get(path)) : link("page/view.html", { p: path }));
  });

  const use = (...names) => run(names.map((name) => link(`static/offline/${name}.js`)));

  // element("a.name", { href }, "text"). Children are nodes or text, in any nesting; false ones are left out.
  function element(selector, properties = {}, ...children) {
    const [tag, ...classes] = selector.split(".");
    const made = Object.assign(document.createElement(tag), properties);
    if (classes.length) made.className = classes.join(" ");
    const given = children.flat(Infinity).filter((child) => child);
    made.append(...given.map((child) => (typeof child === "string" ? webref.withEscapes(child) : child)));
    return made;
  }

  const failure = (error, onclick) => element("p.notice", { role: "alert" }, `${error.message}. `,
    error instanceof LoadFailure && element("button", { type: "button", onclick }, "Try again"));

  const number = (count) => count.toLocaleString("en-US");
  const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;

  // As _parts.html's. `addressOf` takes the start of a part.
  function pager(start, size, total, addressOf) {
    if (!start && total <= size) return undefined;
    const turn = (rel, to, text) => element("a", { rel, href: addressOf(to) }, text);
    const shown = `${number(Math.min(start + 1, total))}–${number(Math.min(start + size, total))}`;
    return element("nav.pager", { ariaLabel: "Pages" },
      start > 0 && turn("prev", Math.max(Math.min(start, total) - size, 0), "← Previous"),
      element("span", {}, `${shown} of ${number(total)}`),
      start + size < total && turn("next", start + size, "Next →"));
  }

  const receive = (name, packed) => delivered.set(name, packed);
  return { addresses, bisect, bytes, counted, element, failure, json, link, number, packedPage, pager, receive, run, use };
})();

webref.fetchPage = async (address) => {
  const { searchParams } = unfoldAddress(address);
  const path = searchParams.get("p");
  const page = path && await offline.packedPage(path, searchParams);
  if (!page) throw new Error("this copy does not have the page");
  // Most records have no page as a symbol, and a source file's panel shows their references.
  if (path.startsWith("record/")) page.querySelector("section.references")?.setAttribute("id", "symbols");
  return page;
};
