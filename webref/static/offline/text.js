// Source files' bytes, and the lines that a query finds in them. It follows search/text/source.py; the data is
// export/text_data.py's.
"use strict";
offline.text = (() => {
  const MAX_NAMES = 2000;
  const { Refusal, pattern, patternOf } = offline.query;

  async function bytesOf([block, start, size]) {
    return (await offline.bytes(`text-${block}`)).subarray(start, start + size);
  }

  const textOf = async (piece) => new TextDecoder().decode(await bytesOf(piece)).replaceAll("\r\n", "\n");
  const contents = (file) => Promise.all(file.pieces.map(bytesOf));

  const fits = (known, { word, starts, ends }) =>
    (starts && ends ? known === word : starts ? known.startsWith(word) : ends ? known.endsWith(word) : known.includes(word));

  // A whole identifier; where no file has that, the start of one; failing that, any part of one.
  function wordPattern(text, words) {
    const word = text.toLowerCase();
    const ends = words.includes(word);
    return pattern([text], { anyCase: true, starts: ends || words.some((known) => known.startsWith(word)), ends });
  }

  function* matchingLines(regex, text, firstLine) {
    let [line, counted] = [firstLine, 0];
    regex.lastIndex = 0;
    for (let match; (match = regex.exec(text)); ) {
      for (let end; (end = text.indexOf("\n", counted)) >= 0 && end < match.index; counted = end + 1) line++;
      yield line;
      regex.lastIndex = text.indexOf("\n", match.index) + 1 || text.length + 1;
    }
  }

  // A finder tells in which pieces of a file its term may be, and on which lines it is.
  async function textFinder(term) {
    const { words, blocks } = await offline.json("words");
    const isWord = term.form === "plain" && !term.field && /^[\p{L}\p{N}_]+$/u.test(term.text);
    const { regex, fragments } = isWord ? wordPattern(term.text, words) : patternOf(term);
    const needed = fragments.slice(0, 8).map((fragment) => {
      const holding = new Set();
      words.forEach((known, at) => fits(known, fragment) && blocks[at].forEach((block) => holding.add(block)));
      return holding;
    });
    return {
      regex,
      mayBeIn: (_file, [block]) => needed.every((holding) => holding.has(block)),
      lines: (_file, [, , , firstLine], text) => matchingLines(regex, text, firstLine),
    };
  }

  async function definitionsOf(term) {
    const { symbols, entries } = await offline.json("definitions", (data) =>
      ({ symbols: new Map(data.symbols), entries: new Map(data.entries) }));
    const named = (name) => (symbols.get(name.split("::").pop()) ?? [])
      .filter(([, , scope]) => `::${scope}::${name.split("::").pop()}`.endsWith(`::${name}`));
    if (term.form === "wildcard") {
      const { regex } = patternOf(term);
      const names = [...symbols.keys()].filter((name) => name.search(regex) >= 0);
      if (names.length > MAX_NAMES) throw new Refusal(`defs:${term.text} fits more than 2,000 names; spell out more of it`);
      return names.flatMap(named);
    }
    if (named(term.text).length) return named(term.text);
    const table = await offline.NameTable.load();
    const { spelled } = new offline.Ranker(table, table.all);
    const rows = spelled(term.text).length ? spelled(term.text) : offline.pasted.recognise(term.text, table, spelled)?.rows ?? [];
    return rows.flatMap((row) => entries.get([table.kind(row), table.units(row)[0], table.names[row]].join("/")) ?? named(table.names[row]));
  }

  async function definitionFinder(term) {
    const { regex } = patternOf({ ...term, text: term.text.split("::").pop() || term.text, field: "full" });
    const places = await definitionsOf(term);
    const lines = (file, [, , , first, count]) =>
      places.filter(([id, line]) => id === file.id && line >= first && line < first + count).map(([, line]) => line);
    return { regex, lines, mayBeIn: (file, piece) => lines(file, piece).length > 0 };
  }

  const finderOf = (term) => (term.field === "defs" ? definitionFinder(term) : textFinder(term));

  // By line: its text, and the groups that match it.
  async function linesOf(file, pieces, groups) {
    const found = new Map();
    for (const piece of pieces) {
      const text = await textOf(piece);
      let texts;
      for (const group of groups) {
        for (const finder of group.filter((own) => own.mayBeIn(file, piece))) {
          for (const line of finder.lines(file, piece, text)) {
            texts ??= text.split("\n");
            if (!found.has(line)) found.set(line, { line, text: texts[line - piece[3]], groups: new Set() });
            found.get(line).groups.add(group);
          }
        }
      }
    }
    return [...found.values()].sort((one, other) => one.line - other.line);
  }

  // Terms are ANDed per file, and a line shows when it matches any. It stops before it has loaded `budget` bytes.
  async function search(query, files, budget, isCurrent = () => true) {
    const groups = await Promise.all(query.groups.map((group) => Promise.all(group.map(finderOf))));
    const excluded = await Promise.all(query.excluded.map(finderOf));
    const piecesFor = (file, finders) => file.pieces.filter((piece) => finders.some((own) => own.mayBeIn(file, piece)));
    const { block_sizes: sizes } = await offline.json("site");
    const result = { files: [], isCut: false, regexes: groups.flat().map((finder) => finder.regex) };
    const loaded = new Set();
    for (const file of files.filter((own) => groups.every((group) => piecesFor(own, group).length))) {
      const pieces = piecesFor(file, [...groups.flat(), ...excluded]);
      for (const [block] of pieces) loaded.add(block);
      result.isCut = !isCurrent() || [...loaded].reduce((sum, block) => sum + sizes[block], 0) > budget;
      if (result.isCut) break;
      const lines = await linesOf(file, pieces, [...groups, excluded]);
      const has = (group) => lines.some((line) => line.groups.has(group));
      if (!groups.every(has) || has(excluded)) continue;
      const withEveryTerm = groups.length > 1 ? lines.filter((line) => line.groups.size === groups.length) : [];
      result.files.push({ path: file.path, lines, withEveryTerm });
    }
    return result;
  }

  return { contents, search };
})();
