// Line and range anchors, and a huge file's windows, which load as they are needed.
"use strict";
(() => {
  const MAX_QUOTED_LINES = 2000;
  const code = document.getElementById("lines");
  const total = Number(code.dataset.total);
  const size = Number(code.dataset.size) || 1;
  const lineElement = (number) => document.getElementById(`L${number}`);
  const windows = () => [...code.querySelectorAll(".window")];
  const startOf = (shown) => Number(shown.dataset.start);
  const endOf = (shown) => startOf(shown) + shown.querySelectorAll(".line").length;

  webref.selectedLines = () => {
    const match = location.hash.match(/^#L?(\d+)(?:-L?(\d+))?$/i);
    if (!match) return undefined;
    const ends = [Number(match[1]), Number(match[2] ?? match[1])];
    return { first: Math.max(1, Math.min(...ends)), last: Math.min(total, Math.max(...ends)) };
  };

  webref.selectedText = async () => {
    const { first, last } = webref.selectedLines();
    const lines = [];
    for (let number = first; number <= Math.min(last, first + MAX_QUOTED_LINES - 1); number++) {
      if (!lineElement(number)) await extend(1);
      lines.push(lineElement(number).querySelector(".text").textContent);
    }
    return lines.join("\n") + (last >= first + MAX_QUOTED_LINES ? "\n…" : "");
  };

  async function fetchWindow(start, count) {
    const page = await webref.fetchPage(`?start=${start}&n=${count}`);
    return page.querySelector("#lines .window");
  }

  const reporting = (action) => () =>
    action().catch((error) => webref.say(`These lines could not be loaded (${error.message}).`));

  // Changes to the windows wait for one another, so that they always stay one unbroken run.
  let changing = Promise.resolve();
  const inTurn = (change) => (changing = changing.catch(() => {}).then(change));

  const extend = (direction) => inTurn(async () => {
    const edge = windows().at(direction > 0 ? -1 : 0);
    const start = direction > 0 ? endOf(edge) : Math.max(0, startOf(edge) - size);
    const count = direction > 0 ? Math.min(size, total - start) : startOf(edge) - start;
    if (count <= 0) return;
    const loaded = await fetchWindow(start, direction > 0 ? size : count);
    const top = edge.getBoundingClientRect().top;
    edge[direction > 0 ? "after" : "before"](loaded);
    scrollBy(0, edge.getBoundingClientRect().top - top);
    mark();
  });

  const jumpTo = (number) => inTurn(async () => {
    if (lineElement(number)) return;
    const loaded = await fetchWindow(Math.floor((number - 1) / size) * size, size);
    windows()[0].before(loaded);
    for (const shown of windows().slice(1)) shown.remove();
  });

  const bar = document.getElementById("selection-bar");

  function mark() {
    const range = webref.selectedLines();
    for (const line of code.querySelectorAll(".selected")) line.classList.remove("selected");
    bar.hidden = !range || range.first > range.last;
    if (bar.hidden) return;
    const last = Math.min(range.last, endOf(windows().at(-1)));
    for (let number = Math.max(range.first, startOf(windows()[0])); number <= last; number++) {
      lineElement(number)?.classList.add("selected");
    }
    const isRange = range.last > range.first;
    bar.querySelector("span").textContent = isRange ? `Lines ${range.first}–${range.last}` : `Line ${range.first}`;
    const upstream = document.getElementById("upstream");
    if (upstream) upstream.hash = `L${range.first}${isRange ? `-L${range.last}` : ""}`;
  }

  const reveal = reporting(async () => {
    const range = webref.selectedLines();
    if (range?.first > total) webref.say(`This file has only ${total} lines.`);
    else if (range) {
      await jumpTo(range.first);
      lineElement(range.first).scrollIntoView();
    }
    mark();
    fillScreen();
  });

  let isFilling = false;
  const fillScreen = reporting(async () => {
    if (isFilling) return;
    const { top, bottom } = code.getBoundingClientRect();
    const wantsLater = bottom < 2 * innerHeight && endOf(windows().at(-1)) < total;
    const wantsEarlier = top > -innerHeight && startOf(windows()[0]) > 0;
    if (!wantsLater && !wantsEarlier) return;
    isFilling = true;
    await extend(wantsLater ? 1 : -1).finally(() => (isFilling = false));
    fillScreen();
  });

  let pivot;
  code.addEventListener("click", (event) => {
    const link = event.target.closest("a.number");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const number = Number(link.closest(".line").id.slice(1));
    pivot = event.shiftKey ? (pivot ?? webref.selectedLines()?.first ?? number) : number;
    const [first, last] = [Math.min(pivot, number), Math.max(pivot, number)];
    history.replaceState(history.state, "", `#L${first}${last > first ? `-L${last}` : ""}`);
    getSelection().removeAllRanges();
    mark();
  });

  document.getElementById("go-to-line")?.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = `L${event.target.elements.line.value}`;
  });

  addEventListener("hashchange", () => {
    pivot = undefined;
    reveal();
  });
  addEventListener("scroll", fillScreen, { passive: true });
  reveal();
})();
