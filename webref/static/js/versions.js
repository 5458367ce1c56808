// The snapshot menu. It asks anew each time that it opens, as typing and selecting change the address.
"use strict";
(() => {
  const menu = document.getElementById("snapshots");
  const list = menu.querySelector("div");
  const fallback = list.firstElementChild;
  let latest;

  function addressNow() {
    const address = new URL(location);
    const range = webref.selectedLines?.();
    address.pathname = menu.dataset.versions + location.pathname.slice(menu.dataset.home.length);
    address.hash = "";
    if (range) address.searchParams.set("selected", `${range.first}-${range.last}`);
    return address.href;
  }

  menu.addEventListener("toggle", async () => {
    if (!menu.open) return;
    const turn = (latest = {});
    fallback.href = addressNow();
    list.replaceChildren(fallback);
    // If it fails, the link to the same list stays.
    const page = await webref.fetchPage(fallback.href).catch(() => undefined);
    if (page && turn === latest) list.replaceChildren(...page.getElementById("results").children);
  });

  // A field's or a row's anchor means the same in another snapshot. A line's does not, so the server follows those.
  for (const type of ["click", "pointerdown"]) {
    document.addEventListener(type, ({ target }) => {
      const link = target.closest("a[data-keep-anchor]");
      if (link) link.hash = location.hash;
    });
  }
})();
