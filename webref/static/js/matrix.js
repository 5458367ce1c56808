// Pointing at a matrix's cell says where it is held, and marks all else that its lane holds.
document.addEventListener("pointerover", ({ target }) => {
  const cell = target.closest?.("[data-lanes]");
  if (!cell) return;
  const [lane] = cell.dataset.lanes.split(" ");
  document.getElementById("pointed").textContent = cell.title;
  for (const marked of document.querySelectorAll(".in-lane")) marked.classList.remove("in-lane");
  for (const held of document.querySelectorAll(`[data-lanes~="${lane}"]`)) held.classList.add("in-lane");
});

// An address that names no GPU leads to the layout on the reader's processor.
{
  const menu = document.querySelector(".layouts[data-is-default]");
  const mine = menu && webref.chosenProcessor(menu.dataset.unit);
  if (mine) {
    const links = [...menu.querySelectorAll("a")].filter((link) => link.dataset.processors.split(" ").includes(mine));
    const mode = new URLSearchParams(location.search).get("mode");
    const link = links.find((each) => each.dataset.mode === mode) ?? links[0];
    if (!link) {
      const lack = menu.dataset.undrawn.split(" ").includes(mine) ? "has no known layout" : "lacks this instruction";
      Object.assign(document.getElementById("not-yours"), { hidden: false, textContent: `Your processor, ${mine}, ${lack}.` });
    } else if (!link.ariaCurrent) location.replace(link.href);
  }
}
