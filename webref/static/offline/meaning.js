// Which reference entries some words describe, and how closely. It follows search/entries/meaning.py.
// Costs are pairs of a cost and the rows that can be had at it.
"use strict";
offline.meaning = (() => {
  const { rules, rules: { COSTS }, rowSets: { intersection, union }, words: { isFiller, stem, typed } } = offline;
  const SYNONYMS = new Map(Object.entries(rules.SYNONYMS));
  const synonymsOf = (phrase) => SYNONYMS.get(phrase.map(stem).join(" "));

  // Each row only at its lowest cost.
  function both(first, second) {
    const merged = [];
    for (const [a, rows] of first) for (const [b, others] of second) merged[a + b] = (merged[a + b] ?? 0n) | (rows & others);
    let seen = 0n;
    return merged.flatMap((all, cost) => {
      const rows = all & ~seen;
      seen |= rows;
      return rows ? [[cost, rows]] : [];
    });
  }

  const formsOf = (word) => [stem(word), ...rules.FORMS.map(([pattern, ending]) => stem(word).replace(new RegExp(pattern, "u"), ending))];

  // The longest runs whose stems are known, and single words.
  function* phrases(words, isKnown) {
    for (let start = 0, end; start < words.length; start = end) {
      end = Math.min(words.length, start + rules.LONGEST_PHRASE);
      while (end > start + 1 && !isKnown(words.slice(start, end).map(stem).join(" "))) end--;
      yield words.slice(start, end);
    }
  }

  function ofWord(table, word, mayStart, mayBeInside) {
    const having = (field, terms) => table.membersOf(field, terms);
    if (isFiller(word)) return [[0, having("part", [word])], [COSTS.filler, table.all]];
    const forms = formsOf(word);
    const [started, completed] = mayStart ? [table.partsStarting(word), table.wordsStarting(word).map(stem)] : [[], []];
    return [
      [0, having("part", [word])],
      [COSTS.reading, having("part", forms) | having("reading", forms)],
      [COSTS.unfinished, having("part", started) | having("reading", completed)],
      [COSTS.lead, having("lead", forms)],
      [COSTS.prose, having("prose", forms) | having("lead", completed)],
      [COSTS.inside, having("part", mayBeInside && word.length > 2 ? table.partsContaining(word) : [])],
    ];
  }

  function ofSynonym(table, phrase) {
    const words = typed(phrase).filter((word) => !isFiller(word));
    const parts = words.map((word) => table.withTerm("part", word));
    const read = words.map((word, at) => parts[at] | table.withTerm("reading", stem(word)));
    return [[COSTS.synonym, intersection(parts)], [COSTS.read_synonym, intersection(read)]];
  }

  function unsaid(table, wordCount) {
    const sizes = Array.from({ length: rules.LARGEST_SIZE + 1 }, (_, size) => table.members(`size:${size}`));
    const costs = sizes.map((rows, size) => [Math.min(Math.max(size - wordCount, 0), rules.MOST_UNSAID), rows]);
    return [...costs, [rules.MOST_UNSAID, ~union(sizes)]];
  }

  function costs(table, words, among, isLoose) {
    let found = [[0, among & table.reference]];
    let end = 0;
    for (const phrase of phrases(words, (key) => SYNONYMS.has(key))) {
      if (!found.length) break;
      const start = end;
      end += phrase.length;
      const unfinished = end === words.length && phrase.at(-1).length > 1 && phrase.at(-1);
      const literal = phrase.map((word) => ofWord(table, word, isLoose || word === unfinished, isLoose)).reduce(both);
      const synonyms = synonymsOf(phrase) ?? [];
      found = both(found, [...literal, ...synonyms.flatMap((synonym) => ofSynonym(table, synonym))]);
      if (!["to", "into"].includes(words[start - 1])) continue;
      const terms = [...phrase, ...synonyms].flatMap((name) => [`>${name}`, `>${stem(name)}`]);
      found = both(found, [[0, table.membersOf("reading", terms)], [COSTS.direction, table.all]]);
    }
    for (const [name, cost] of Object.entries(rules.SET_COSTS)) found = both(found, [[0, ~table.members(name)], [cost, table.members(name)]]);
    return both(found, unsaid(table, words.length));
  }

  // Where any entry has the whole word; Infinity if none has.
  const leastCost = (table, word) => (isFiller(word) || SYNONYMS.has(stem(word))
    ? 0 : Math.min(...ofWord(table, word).filter(([, rows]) => rows).map(([cost]) => cost)));
  const knows = (table, word) => leastCost(table, word) < Infinity;
  return { both, costs, formsOf, knows, leastCost, phrases };
})();
