// Some static hosts redirect NAME.html?QUERY to NAME, and lose the query. An anchor survives that, so the export's
// links read NAME.html#?QUERY#ANCHOR. This runs before the other scripts, and gives them the usual form.
"use strict";
function unfoldAddress(given) {
  const address = new URL(given, location);
  const [, query, anchor] = address.hash.match(/^#\?([^#]*)(.*)/s) ?? [];
  if (query === undefined) return address;
  return Object.assign(address, { search: [query, address.search.slice(1)].filter(Boolean).join("&"), hash: anchor });
}

if (location.hash.startsWith("#?")) {
  history.replaceState(history.state, "", unfoldAddress(location));
  if (location.hash) location.replace(location.hash); // which scrolls to it
}

// A link from a page without a query to the same file changes only the anchor, and so loads nothing.
addEventListener("hashchange", () => location.hash.startsWith("#?") && location.replace(unfoldAddress(location)));
