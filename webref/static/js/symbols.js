// The panel and the hover of a name in the source. Both are cut from the page of its symbol.
"use strict";
(() => {
  const HOVER_DELAY_MS = 350;
  const HOVER_PARTS = 4;
  const code = document.getElementById("lines");
  const panel = document.getElementById("panel");
  const hover = document.getElementById("hover");
  const pages = new Map();
  let opened;
  let hovered;
  let hoverTimer;

  const nameAt = (event) => event.target.closest(".text a:not(.include)");
  const pageOf = (link) => link.dataset.panel ?? link.getAttribute("href");

  async function symbolsOf(link) {
    const address = pageOf(link);
    if (!pages.has(address)) pages.set(address, webref.fetchPage(address));
    try {
      return document.importNode((await pages.get(address)).getElementById("symbols"), true);
    } catch (error) {
      pages.delete(address);
      throw error;
    }
  }

  function markSame(link) {
    for (const other of code.querySelectorAll(".same")) other.classList.remove("same");
    if (!link) return;
    const address = CSS.escape(pageOf(link));
    for (const other of code.querySelectorAll(`[data-panel="${address}"], [href="${address}"]`)) {
      other.classList.add("same");
    }
  }

  async function openPanel(link) {
    opened = link;
    markSame(link);
    // Where the panel cannot be filled, the link is followed.
    const content = await symbolsOf(link).catch(() => undefined);
    if (opened !== link) return;
    if (!content) return location.assign(link.href);
    const target = document.getElementById("panel-target");
    target.hidden = !link.dataset.panel;
    target.href = link.href;
    target.textContent = /#L\d+$/.test(link.hash) ? "Go to the definition" : "Go to the record";
    document.getElementById("panel-page").href = pageOf(link);
    panel.lastElementChild.replaceChildren(content);
    panel.hidden = false;
    panel.scrollTop = 0;
    panel.focus({ preventScroll: true });
  }

  function closePanel() {
    if (panel.contains(document.activeElement)) opened?.focus({ preventScroll: true });
    opened = undefined;
    panel.hidden = true;
    markSame();
  }

  async function showHover(link) {
    const content = await symbolsOf(link).catch(() => undefined);
    if (hovered !== link || !content) return;
    hover.replaceChildren(...[...content.querySelectorAll(".gist")].slice(0, HOVER_PARTS));
    hover.hidden = false;
    const { left, top, bottom } = link.getBoundingClientRect();
    const fitsBelow = bottom + hover.offsetHeight + 8 < innerHeight;
    hover.style.left = `${Math.max(4, Math.min(left, innerWidth - hover.offsetWidth - 20))}px`;
    hover.style.top = `${fitsBelow ? bottom + 4 : top - hover.offsetHeight - 4}px`;
  }

  function hideHover() {
    clearTimeout(hoverTimer);
    hovered = undefined;
    hover.hidden = true;
  }

  code.addEventListener("click", (event) => {
    const link = nameAt(event);
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    hideHover();
    // A second click on the name whose panel is open follows its link.
    if (link === opened) return closePanel();
    event.preventDefault();
    openPanel(link);
  });

  code.addEventListener("pointerover", (event) => {
    const link = nameAt(event);
    if (!link || link === opened || event.pointerType === "touch") return;
    hovered = link;
    hoverTimer = setTimeout(() => showHover(link), HOVER_DELAY_MS);
  });
  code.addEventListener("pointerout", hideHover);
  addEventListener("scroll", () => hover.hidden || hideHover(), { passive: true });

  panel.querySelector("button").addEventListener("click", closePanel);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    hideHover();
    closePanel();
  });
})();
