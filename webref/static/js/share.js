// Links and quotes for code review. A copied link names its snapshot, so it never drifts.
"use strict";
(() => {
  webref.anchorOf = ({ first, last }) => `#L${first}${last > first ? `-L${last}` : ""}`;

  function permalink(range = webref.selectedLines?.()) {
    const address = new URL(location);
    if (!range) return address.href;
    // In a file, the anchor alone says which lines are meant.
    for (const key of ["start", "n", "line"]) address.searchParams.delete(key);
    return Object.assign(address, { hash: webref.anchorOf(range) }).href;
  }

  function markdownLink(range = webref.selectedLines?.()) {
    const title = document.title.split(" · ")[0];
    const lines = range && `:${range.first}${range.last > range.first ? `-${range.last}` : ""}`;
    const label = (title + (lines ?? "")).replace(/[\\`*_[\]<>&~|$@#]/g, "\\$&");
    return `[${label}](${permalink(range).replace(/[()]/g, (bracket) => (bracket === "(" ? "%28" : "%29"))})`;
  }

  function selectedText() {
    const row = document.querySelector("main :is(tr, li):target");
    return String(getSelection()) || row?.innerText.replace(/\s*#\t|\t/g, "  ");
  }

  async function quote() {
    const { range, text = selectedText() } = (await webref.linesToQuote?.()) ?? {};
    if (!text) return webref.say("Select some lines or a row first.");
    const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length));
    const fence = "`".repeat(longestRun + 1);
    const extension = document.getElementById("lines")?.dataset.path.split(".").pop();
    const language = { td: "tablegen", h: "cpp", cpp: "cpp", inc: "cpp", def: "cpp" }[extension] ?? "";
    return webref.copy(`${markdownLink(range)}\n${fence}${language}\n${text}\n${fence}\n`, "Quote copied");
  }

  const actions = {
    link() {
      history.replaceState(history.state, "", permalink());
      webref.copy(permalink(), "Link copied");
    },
    markdown: () => webref.copy(markdownLink(), "Markdown link copied"),
    quote: () => quote().catch((error) => webref.say(`Nothing was copied (${error.message}).`)),
  };
  webref.onKey("y", actions.link);
  webref.onKey("m", actions.markdown);
  webref.onKey("q", actions.quote);

  document.addEventListener("click", ({ target }) => actions[target.closest("[data-share]")?.dataset.share]?.());
})();
