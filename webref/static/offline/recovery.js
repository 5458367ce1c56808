// Loads the page once more if one of its own scripts fails to load. Nothing depends on this one, so it may fail too.
"use strict";
addEventListener("error", ({ target }) => {
  if (!target.matches?.("script[defer]")) return;
  if (performance.getEntriesByType("navigation")[0]?.type !== "reload") {
    stop(); // the later scripts may need the missing one
    location.reload();
    return;
  }
  const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });
  const again = Object.assign(document.createElement("button"), { textContent: "Try again" });
  again.addEventListener("click", () => location.reload());
  notice.append(`${target.src.split("/").pop()} could not be loaded. `, again);
  document.getElementById("waiting")?.remove();
  document.getElementById("main").prepend(notice);
}, { capture: true });
