// What pasted text is about. It follows search/pasted/subject.py, and takes the shapes from search/pasted/shapes.py.
"use strict";
offline.pasted = (() => {
  const { rules, rules: { MOST_NAMES }, rowSets: { has }, words: { key, sortedBy } } = offline;

  const rewritten = (text, [pattern, replacement]) => text.replace(pattern, replacement.replace(/\\(?=\d)/g, "$$"));
  const firstMatch = (text, pattern) => text.matchAll(pattern).next().value;

  function demangled(name) {
    const start = firstMatch(name, rules.MANGLED);
    if (!start) return name;
    const parts = [];
    for (let rest = name.slice(start[0].length), length; (length = rest.match(/^[1-9]\d{0,3}/)) && (start[1] || !parts.length);) {
      const end = length[0].length + Number(length[0]);
      parts.push(rest.slice(length[0].length, end));
      rest = rest.slice(end);
    }
    return parts.join("::");
  }

  function spellings(name, rewrites) {
    const found = [demangled(name)];
    for (const rewrite of rewrites) {
      for (let turn = 0, next; turn < MOST_NAMES && (next = rewritten(found.at(-1), rewrite)) !== found.at(-1); turn++) found.push(next);
    }
    return found;
  }

  function* fitting(typed) {
    const text = typed.replaceAll("\t", " ");
    const unwrapped = rules.WRAPPERS.reduce(rewritten, text);
    const line = unwrapped.trim().replace(/ +/g, " ");
    for (const shape of rules.SHAPES) {
      const start = shape.after && firstMatch(line, shape.after);
      if ((shape.after && !start) || (shape.within && !text.match(shape.within)) || (shape.needs === "wrapper" && unwrapped === text)) continue;
      const matches = [...line.slice(start ? start.index + start[0].length : 0).matchAll(shape.names)];
      if (matches.length) yield [shape, matches.slice(0, MOST_NAMES)];
    }
  }

  function votesOf(text, line, name, table) {
    const votes = new Map();
    const add = ([unit, count]) => votes.set(unit, (votes.get(unit) ?? 0) + count);
    for (const word of new Set(line.replace(name, " ").toLowerCase().match(rules.OPERAND))) {
      Object.entries(table.registers.get(word) ?? {}).forEach(add);
    }
    for (const [unit, pattern] of Object.entries(rules.DIALECTS)) if (text.match(pattern)) add([unit, rules.DIALECT_VOTES]);
    return votes;
  }

  function ofTheRightKind({ finds, needs }, name, table, spelled) {
    const lists = finds.filter((own) => rules.LISTS.includes(own)).flatMap((own) => [`${own}:${name}`, `${own}:${key(name)}`]);
    const listed = lists.map((own) => table.listed(own)).find((rows) => rows.length);
    if (listed) return listed;
    const rows = spelled(name).filter((row) => needs !== "case" || table.names[row] === name);
    const sets = finds.map((own) => (own[0] === "-" ? ~table.members(own.slice(1)) : table.members(own)));
    return finds.length ? sets.flatMap((set) => rows.filter((row) => has(set, row))) : rows;
  }

  function rowsOf(shape, name, table, spelled, votes) {
    const support = (row) => Math.max(...table.units(row).map((unit) => votes.get(unit) ?? 0));
    let found = [];
    for (const spelling of spellings(name, shape.rewrites)) {
      const rows = ofTheRightKind(shape, spelling, table, spelled).filter((row) => support(row) || shape.needs !== "register");
      if (!found.length || rows.some(support)) found = rows;
      if (found.length && (found.some(support) || !shape.finds.includes("kind:opcode"))) break;
    }
    found = sortedBy(found, (row) => [-support(row)]);
    return found.length ? [...found, ...table.owners(found[0])] : [];
  }

  // By the first shape that fits. `spelled` gives the rows of a name.
  function recognise(text, table, spelled) {
    const wanted = firstMatch(text, rules.WANTED_FEATURES)?.groups.names.match(rules.FEATURE) ?? [];
    const passes = [...text.matchAll(rules.RUNNING_PASS)].map(({ groups }) => groups.name);
    const ofKind = (kind, names) => names.slice(0, MOST_NAMES).flatMap(spelled).filter((row) => table.kind(row) === kind);
    const others = [...ofKind("feature", wanted), ...ofKind("pass", passes)];
    const unknown = (what, name = "") => ({ what, name, rows: others, isKnown: false, isSure: true, votes: new Map() });
    for (const [shape, matches] of fitting(text)) {
      const names = matches.map(({ groups }) => groups?.name).filter(Boolean);
      for (const name of names) {
        const votes = shape.finds.includes("node") ? new Map() : votesOf(text, matches[0].input, name, table);
        const rows = rowsOf(shape, name, table, spelled, votes);
        if (!rows.length) continue;
        const isSure = shape.trust !== "guess";
        const all = [...rows, ...others.filter((row) => !rows.includes(row))];
        return { what: shape.what, name: demangled(name), rows: all, isKnown: true, isSure, votes };
      }
      if (shape.trust === "final") return unknown(shape.what, names[0] && demangled(names[0]));
    }
    return text.match(rules.CHECK_PREFIX) ? unknown(rules.CHECK_LINE) : undefined;
  }

  return { recognise, spellings };
})();
