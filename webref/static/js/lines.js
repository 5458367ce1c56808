// Line and range anchors, the reader's place, and a huge file's windows, which load as they are needed.
"use strict";
(() => {
  const MAX_QUOTED_LINES = 2000;
  const LEAST_LINE_HEIGHT = 12;
  const LINES_UNDER_THE_BARS = 10;
  const code = document.getElementById("lines");
  const goToLine = document.getElementById("go-to-line");
  const total = Number(code.dataset.total);
  const size = Number(code.dataset.size) || 1;
  const lineElement = (number) => document.getElementById(`L${number}`);
  const textElement = (number) => lineElement(number).querySelector(".text");
  const windows = () => [...code.querySelectorAll(".window")];
  const startOf = (shown) => Number(shown.dataset.start);
  const endOf = (shown) => startOf(shown) + shown.querySelectorAll(".line").length;
  const firstLoaded = () => startOf(windows()[0]) + 1;
  const lastLoaded = () => endOf(windows().at(-1));

  // The first loaded line for which `holds` does, or the one after the last.
  function firstLineWhere(holds) {
    let [low, high] = [firstLoaded(), lastLoaded() + 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  webref.selectedLines = () => {
    const match = location.hash.match(/^#L?(\d+)(?:-L?(\d+))?$/i);
    if (!match) return undefined;
    const ends = [Number(match[1]), Number(match[2] ?? match[1])];
    return { first: Math.max(1, Math.min(...ends)), last: Math.min(total, Math.max(...ends)) };
  };

  // The text that was selected with the mouse or the keys, line by line.
  function draggedLines() {
    const selection = getSelection();
    // Firefox has a range for each line, as the numbers between them cannot be selected.
    const [from, to] = [selection.getRangeAt(0), selection.getRangeAt(selection.rangeCount - 1)];
    const lines = [];
    const first = firstLineWhere((number) => from.comparePoint(textElement(number), textElement(number).childNodes.length) >= 0);
    const end = firstLineWhere((number) => to.comparePoint(textElement(number), 0) > 0);
    for (let number = first; number < end; number++) {
      const [text, part] = [textElement(number), new Range()];
      part.selectNodeContents(text);
      if (text.contains(from.startContainer)) part.setStart(from.startContainer, from.startOffset);
      if (text.contains(to.endContainer)) part.setEnd(to.endContainer, to.endOffset);
      lines.push({ number, text: String(part) });
    }
    return lines.slice(lines.findIndex(({ text }) => text), lines.findLastIndex(({ text }) => text) + 1);
  }

  async function markedLines() {
    const { first = 1, last = 0 } = webref.selectedLines() ?? {};
    const lines = [];
    if (first <= last) await jumpTo(first);
    for (let number = first; number <= Math.min(last, first + MAX_QUOTED_LINES); number++) {
      if (!lineElement(number)) await extend(1);
      lines.push({ number, text: textElement(number).textContent });
    }
    return lines;
  }

  // Selected text goes before the marked lines. Text outside the file's lines gives nothing.
  webref.linesToQuote = async () => {
    const isDragged = String(getSelection()) !== "";
    const lines = isDragged ? draggedLines() : await markedLines();
    if (!lines.length) return undefined;
    const texts = lines.slice(0, MAX_QUOTED_LINES).map(({ text }) => text);
    return {
      range: isDragged ? { first: lines[0].number, last: lines.at(-1).number } : webref.selectedLines(),
      text: [...texts, ...(lines.length > texts.length ? ["…"] : [])].join("\n"),
    };
  };

  // From the form's address, because the page's own is the search's while results cover it.
  async function fetchWindow(start, count) {
    const address = Object.assign(new URL(goToLine.action), { search: `start=${start}&n=${count}` });
    return (await webref.fetchPage(address.href)).querySelector("#lines .window");
  }

  const reporting = (action) => (...given) =>
    action(...given).catch((error) => webref.say(`These lines could not be loaded (${error.message}).`));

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

  // A line near the edge of its window cannot be scrolled to the top until there is a screenful after it.
  async function loadAround(number) {
    await jumpTo(number);
    const last = Math.min(total, number + innerHeight / LEAST_LINE_HEIGHT);
    while (lineElement(number) && lastLoaded() < last) await extend(1);
    while (lineElement(number) && firstLoaded() > Math.max(1, number - LINES_UNDER_THE_BARS)) await extend(-1);
  }

  const bar = document.getElementById("selection-bar");

  function mark() {
    const range = webref.selectedLines();
    for (const line of code.querySelectorAll(".selected")) line.classList.remove("selected");
    bar.hidden = !range || range.first > range.last;
    for (const link of document.querySelectorAll("#upstream, #blame")) link.hash = bar.hidden ? "" : webref.anchorOf(range);
    if (bar.hidden) return;
    const last = Math.min(range.last, lastLoaded());
    for (let number = Math.max(range.first, firstLoaded()); number <= last; number++) {
      lineElement(number).classList.add("selected");
    }
    bar.querySelector("span").textContent = range.last > range.first ? `Lines ${range.first}–${range.last}` : `Line ${range.first}`;
    const blame = document.getElementById("blame")?.href;
    if (blame) Object.assign(bar.querySelector("a"), { href: blame, hidden: false });
  }

  // A place is a line and its distance from the top, since a huge file has other windows each time.
  webref.keepPlace(() => {
    const line = firstLineWhere((number) => lineElement(number).getBoundingClientRect().bottom > 0);
    return lineElement(line) && { line, top: lineElement(line).getBoundingClientRect().top };
  });

  // Shows the place where the reader has been, or else the selected lines.
  let latest;
  const reveal = reporting(async (place) => {
    const [turn, range] = [(latest = {}), webref.selectedLines()];
    const line = place?.line ?? range?.first;
    if (line > total) webref.say(`This file has only ${total} lines.`);
    else if (line) {
      await loadAround(line);
      if (turn !== latest) return;
      if (place) scrollBy(0, lineElement(line).getBoundingClientRect().top - place.top);
      else lineElement(line).scrollIntoView();
    }
    mark();
    fillScreen();
  });

  let isFilling = false;
  const fillScreen = reporting(async () => {
    if (isFilling || webref.isCovered()) return;
    const { top, bottom } = code.getBoundingClientRect();
    const wantsLater = bottom < 2 * innerHeight && lastLoaded() < total;
    const wantsEarlier = top > -innerHeight && firstLoaded() > 1;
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
    const range = { first: Math.min(pivot, number), last: Math.max(pivot, number) };
    history.replaceState(history.state, "", webref.anchorOf(range));
    getSelection().removeAllRanges();
    mark();
  });

  // Going to the anchor that the address already has is no `hashchange`, and its line may be unloaded by now.
  document.addEventListener("click", (event) => {
    if (!event.defaultPrevented && event.target.closest("a[href]")?.href === location.href) reveal();
  });

  goToLine?.addEventListener("submit", (event) => {
    event.preventDefault();
    const field = goToLine.elements.line;
    field.blur(); // so that the next key is a command
    if (location.hash === `#L${field.valueAsNumber}`) reveal();
    else location.hash = `L${field.valueAsNumber}`;
  });

  addEventListener("hashchange", () => {
    pivot = undefined;
    if (!webref.isCovered()) reveal(history.state?.place);
  });
  addEventListener("scroll", () => fillScreen(), { passive: true });
  reveal(history.state?.place);
})();
