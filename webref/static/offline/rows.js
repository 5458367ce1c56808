// Forms that redraw #results: a list's words and facets, a table's filter and order, an opcode map's processor.
// They follow queries/listing.py and queries/tables.py; the data is export/row_data.py's.
"use strict";
offline.startLiveForm = (() => {
  const { counted, number } = offline;
  const results = () => document.getElementById("results");
  const startOf = (parameters) => Math.max(Number.parseInt(parameters.get("start"), 10) || 0, 0);

  function changed(parameters, changes) {
    const copy = new URLSearchParams(parameters);
    for (const [name, value] of Object.entries(changes)) {
      if (value) copy.set(name, value);
      else copy.delete(name);
    }
    return `?${copy}`;
  }

  // The rows' HTML is the template's own, drawn when the export was written.
  function showRows(holder, rows, { html, page_size: size }, parameters, status) {
    const start = startOf(parameters);
    const parent = results().querySelector("[role=status]").parentElement;
    parent.querySelector("[role=status]").textContent = status;
    parent.querySelector(holder).innerHTML = rows.slice(start, start + size).map((row) => html[row]).join("");
    parent.querySelector(".pager")?.remove();
    parent.append(offline.pager(start, size, rows.length, (to) => changed(parameters, { start: to })) ?? "");
  }

  function showList(list, parameters) {
    const tests = (parameters.get("q") ?? "").toLowerCase().split(/\s+/).map((word) => {
      const whole = ` ${word.replace(new RegExp(list.ending), "")} `;
      const meant = list.meanings.some((meaning) => meaning.includes(whole)) ? whole : ` ${word}`;
      return (row) => list.texts[row].includes(word) || list.meanings[row].includes(meant);
    });
    const matching = [...list.texts.keys()].filter((row) => tests.every((test) => test(row)));
    const boxes = [...results().querySelectorAll(".facets input")];
    const members = (box) => list.facets[box.name][box.value];
    const chosen = new Map();
    for (const box of boxes.filter(({ checked }) => checked)) {
      chosen.set(box.name, new Set([...(chosen.get(box.name) ?? []), ...members(box)]));
    }
    const passing = (ignored) => matching.filter((row) => [...chosen].every(([facet, rows]) => facet === ignored || rows.has(row)));
    for (const fieldset of results().querySelectorAll(".facets fieldset")) {
      const own = [...fieldset.elements];
      const left = new Set(passing(own[0].name));
      for (const box of own) {
        const count = members(box).filter((row) => left.has(row)).length;
        box.parentElement.querySelector("small").textContent = number(count);
        box.parentElement.hidden = !count && !box.checked;
      }
      fieldset.hidden = own.every((box) => box.parentElement.hidden);
    }
    const rows = passing();
    const status = rows.length ? counted(rows.length, "match", "matches") : "Nothing matches. Try fewer words or facets.";
    showRows(".entries", rows, list, parameters, status);
  }

  function columnOf(table, name) {
    const column = table.columns.find((own) => own.name === name) ??
      table.columns.find((own) => own.name.toLowerCase() === name.toLowerCase());
    if (!column) throw new Error(`There is no column '${name}'; there are ${table.columns.map((own) => own.name).join(", ")}`);
    return column;
  }

  // How a cell can spell a value: 1 is also `0x1` and `true`.
  function spellings(word) {
    const [, sign, digits] = word.match(/^(-?)(0x[0-9a-f]+|0b[01]+|\d+)$/) ?? [];
    if (!digits) return [word];
    const value = BigInt(digits);
    return [word, sign + value, `${sign}0x${value.toString(16)}`, { 0: "false", 1: "true" }[sign + value]];
  }

  const isNumber = (word) => spellings(word.toLowerCase()).length > 1;
  const parted = (word) => word.match(/^(.*?)([<>!]=|[<>]|=+)(.*)/)?.slice(1) ?? [word, "", ""];

  // For each of a column's values, whether `Column=word,word` or `Column>word` holds.
  function chosenValues({ name, values }, sign, words) {
    const holdsNumbers = values.every(([own]) => isNumber(own));
    const odd = holdsNumbers && words.find((word) => !isNumber(word));
    if (odd) throw new Error(`${name} needs a number, such as 10 or 0x1f, not '${odd}'`);
    if (!/[<>]/.test(sign)) {
      const wanted = words.flatMap(spellings);
      return values.map(([own, entry]) => Boolean(wanted.includes(own) || (entry && words.includes(entry))) !== (sign === "!="));
    }
    if (!holdsNumbers) throw new Error(`${name} does not hold numbers, so ${sign} cannot compare it; use = or !=`);
    if (words.length > 1 || !words[0]) throw new Error(`${sign} compares with one number; only = and != take several`);
    const numberOf = (text) => BigInt(spellings(text)[1]);
    const limit = numberOf(words[0]);
    return values.map(([own]) => sign.includes(numberOf(own) < limit ? "<" : numberOf(own) > limit ? ">" : "="));
  }

  // Each with the further values that commas add to it. Any other comma only parts words.
  function filterWords(text) {
    const words = [];
    for (const [, gap, word] of text.replace(/\s*([<>!]=|=+|[<>](?=[\s\d-]))\s*/g, "$1").matchAll(/([\s,]*)([^\s,]+)/g)) {
      const earlier = parted(words.at(-1)?.[0] ?? "")[2];
      const isAlike = isNumber(earlier) ? isNumber(word) : gap === "," && !parted(word)[1];
      if (earlier && gap.includes(",") && isAlike) words.at(-1).push(word);
      else words.push([word]);
    }
    return words;
  }

  function matchingRows(table, text) {
    let rows = [...table.html.keys()];
    for (const [word, ...others] of filterWords(text)) {
      const [name, sign, value] = parted(word);
      const isColumn = table.columns.some((column) => column.name.toLowerCase() === name.toLowerCase());
      if (!(sign.endsWith("=") || (sign && (isColumn || isNumber(value))))) {
        rows = rows.filter((row) => [word, ...others].every((part) => table.texts[row].includes(part.toLowerCase())));
      } else if (value) {
        if (!name) throw new Error(`${word} needs a column's name before it, as in Column${word}`);
        const column = columnOf(table, name);
        const isChosen = chosenValues(column, sign, [value, ...others].map((own) => own.toLowerCase().replace(/^"+|"+$/g, "")));
        rows = rows.filter((row) => isChosen[column.cells[row]]);
      }
    }
    return rows;
  }

  function showTable(table, parameters) {
    const [rows, sort] = [matchingRows(table, parameters.get("q") ?? ""), parameters.get("sort") ?? ""];
    const sign = sort.startsWith("-") ? -1 : 1;
    const by = sort && columnOf(table, sort.replace(/^-/, ""));
    const key = (row) => (by.is_numeric ? by.cells[row] : by.values[by.cells[row]][0]);
    if (by) rows.sort((one, other) => (key(one) > key(other) ? sign : key(one) < key(other) ? -sign : 0));
    const [first, ...headings] = results().querySelectorAll("thead th");
    first.replaceChildren(by ? offline.element("a", { href: changed(parameters, { sort: "", start: 0 }), title: "The generated order" }, "#") : "#");
    table.columns.forEach((column, at) => {
      headings[at].ariaSort = column !== by ? null : sign > 0 ? "ascending" : "descending";
      const next = column === by && sign > 0 ? `-${column.name}` : column.name;
      headings[at].querySelector("a").href = changed(parameters, { sort: next, start: 0 });
    });
    const part = rows.length < table.html.length ? `${number(rows.length)} of ` : "";
    showRows("tbody", rows, table, parameters, part + counted(table.html.length, table.noun));
  }

  // A function that draws #results for some parameters.
  async function drawingOf(path) {
    if (path.startsWith("encoding/") && !path.endsWith("/")) {
      const page = await offline.packedPage(path, new URLSearchParams(location.search));
      if (!page) throw new Error("This copy has no map for that processor");
      return () => results().replaceWith(page.getElementById("results"));
    }
    const data = await offline.json((await offline.json("rows", (pairs) => new Map(pairs))).get(path));
    return (parameters) => (data.columns ? showTable : showList)(data, parameters);
  }

  async function redraw(form) {
    const asked = location.search;
    try {
      const draw = await drawingOf(form.dataset.live);
      if (asked === location.search) draw(new URLSearchParams(asked));
    } catch (error) {
      results().querySelector("[role=status]").replaceChildren(...offline.failure(error, () => redraw(form)).childNodes);
    }
  }

  function onInput(form) {
    const sort = new URLSearchParams(location.search).get("sort");
    const given = [...new FormData(form)].filter(([, value]) => value);
    history.replaceState(history.state, "", changed(given, { sort }));
    redraw(form);
  }

  return async (form) => {
    const parameters = new URLSearchParams(location.search);
    const hasBeenTypedIn = form.elements.q?.value && !parameters.has("q");
    for (const control of [...form.elements].filter(({ name }) => parameters.has(name))) {
      const values = parameters.getAll(control.name);
      if (control.type === "checkbox") control.checked = values.some((own) => own.toLowerCase() === control.value.toLowerCase());
      else [control.value] = values;
    }
    form.addEventListener("input", () => onInput(form));
    form.addEventListener("submit", (event) => event.preventDefault());
    if (hasBeenTypedIn) onInput(form);
    else if (location.search) {
      await redraw(form);
      if (location.hash) location.replace(location.hash);
    }
  };
})();
