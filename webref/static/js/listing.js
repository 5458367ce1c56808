// The annotated listing: draws its branches, lights a register's uses and what a wait is for, and asks for a
// loop's throughput.
"use strict";
{
  const LANE_WIDTH = 8;
  const svgElement = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const numberOf = (row) => row.cells[0].textContent;
  const rowAt = (near, line) => document.getElementById(`${near.closest(".annotated").dataset.prefix}L${line}`);
  const arrows = new WeakMap(); // by a branch's row

  // Rows wrap, so only the browser knows where an arrow ends.
  function drawBranches(code) {
    const branches = [...code.querySelectorAll("[data-lane]")];
    if (!branches.length || !code.offsetHeight) return;
    const top = code.getBoundingClientRect().top;
    const half = parseFloat(getComputedStyle(branches[0]).lineHeight) / 2;
    const middle = (row) => Math.round(row.getBoundingClientRect().top - top + half) + 0.5;
    const edge = (branches.reduce((most, row) => Math.max(most, row.dataset.lane), 0) + 1) * LANE_WIDTH + 8;
    const drawing = svgElement("svg");
    drawing.setAttribute("aria-hidden", "true");
    for (const row of branches) {
      const from = middle(row);
      const to = middle(rowAt(row, row.dataset.to));
      const lane = edge - (Number(row.dataset.lane) + 1) * LANE_WIDTH - 4.5;
      const path = svgElement("path");
      path.setAttribute("d", `M${edge} ${from}H${lane}V${to}H${edge}m-4 -3l4 3l-4 3`);
      path.classList.toggle("back", to <= from);
      arrows.set(row, path);
      drawing.append(path);
    }
    code.querySelector("svg")?.remove();
    code.append(drawing);
  }

  const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => drawBranches(target)));
  const watched = new WeakSet();
  function watchListings() {
    for (const code of document.querySelectorAll(".with-branches")) {
      if (!watched.has(code)) resizes.observe(code);
      watched.add(code);
    }
  }
  watchListings();
  new MutationObserver(watchListings).observe(document.body, { childList: true, subtree: true });

  // Two names light each other where they have a part in common, as v[4:5] and v5 or eax and rax do.
  function light(section, name) {
    const registers = new Map(Object.entries(JSON.parse(section.closest(".annotated").dataset.registers)));
    const parts = new Set(registers.get(name) ?? registers.get(`%${name}`) ?? [name]);
    const rows = new Set();
    for (const use of section.querySelectorAll("var")) {
      const isLit = (registers.get(use.textContent) ?? []).some((part) => parts.has(part));
      if (use.classList.toggle("lit", isLit) && use.closest("tr")) rows.add(use.closest("tr"));
    }
    section.querySelector("output").textContent = name && `in ${rows.size} ${rows.size === 1 ? "line" : "lines"}`;
  }

  async function showThroughput(button) {
    const table = button.closest("table");
    const loops = new Set([button.dataset.header]);
    const headers = [...table.querySelectorAll("[data-header]")];
    for (const outer of loops) {
      for (const { dataset } of headers) if (dataset.parent === outer) loops.add(dataset.header);
    }
    const lines = []; // with gaps, so that the answer's line numbers are the listing's
    for (const row of table.querySelectorAll("[data-loop]")) {
      if (loops.has(row.dataset.loop)) lines[numberOf(row) - 1] = row.querySelector("code").textContent;
    }
    button.disabled = true;
    const body = new URLSearchParams({ text: lines.join("\n"), loop: "all" });
    const answer = await fetch(button.closest(".annotated").dataset.explain, { method: "POST", body }).catch(() => null);
    const page = new DOMParser().parseFromString((await answer?.text()) ?? "", "text/html");
    const found = page.querySelector(".throughput");
    button.disabled = false;
    if (found) button.replaceWith(found);
    else webref.say(page.querySelector("[role=alert]")?.textContent ?? "The server gave no answer.");
  }

  document.addEventListener("click", ({ target }) => {
    const section = target.closest(".annotated .function");
    if (section && target.matches("var")) {
      const box = section.querySelector("[data-lights]");
      const name = target.closest("var").textContent;
      box.value = box.value === name ? "" : name;
      light(section, box.value);
    } else if (section && target.matches("[data-header]")) showThroughput(target);
  });

  document.addEventListener("input", ({ target }) => {
    const box = target.closest("[data-lights]");
    if (box) light(box.closest(".function"), box.value.trim());
  });

  let paired = [];
  for (const type of ["mouseover", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      for (const each of paired) each.classList.remove("paired");
      const row = target.closest(".steps tr[id]");
      const lines = row ? [...(row.dataset.waits?.split(" ") ?? []), row.dataset.to].filter(Boolean) : [];
      const waits = row?.parentElement.querySelectorAll(`[data-waits~="${numberOf(row)}"]`) ?? [];
      paired = [...lines.map((line) => rowAt(row, line)), ...waits, arrows.get(row)].filter(Boolean);
      for (const each of paired) each.classList.add("paired");
    });
  }
}
