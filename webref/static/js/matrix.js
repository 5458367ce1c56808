// Pointing at a matrix's cell says where it is held, and marks all else that its lane holds.
document.addEventListener("pointerover", ({ target }) => {
  const cell = target.closest?.("[data-lanes]");
  if (!cell) return;
  const [lane] = cell.dataset.lanes.split(" ");
  document.getElementById("pointed").textContent = cell.title;
  for (const marked of document.querySelectorAll(".in-lane")) marked.classList.remove("in-lane");
  for (const held of document.querySelectorAll(`[data-lanes~="${lane}"]`)) held.classList.add("in-lane");
});
