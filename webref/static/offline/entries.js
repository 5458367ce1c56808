// The entries that a whole query finds, best first. It follows search/entries.py.
"use strict";
offline.findEntries = (table, query, filters) => {
  const { Filters, Ranker, rules: { MAX_ALTERNATIVES, MAX_PATTERN_ROWS } } = offline;
  const everything = [...table.names.keys()];
  const unfiltered = new Ranker(table);
  const matched = new Map();

  function match(term) {
    if (term.field) return term.field === "defs" ? unfiltered.spelled(term.text) : [];
    if (term.form === "plain") {
      return [...unfiltered.called(term.text), ...unfiltered.withAllParts(offline.words.typed(term.text))];
    }
    const { regex } = offline.query.patternOf(term);
    const rows = everything.filter((row) => table.names[row].search(regex) >= 0).slice(0, MAX_PATTERN_ROWS + 1);
    return term.form === "quoted" ? [...rows, ...unfiltered.spelled(term.text), ...unfiltered.describedAs(term.text)] : rows;
  }

  function having(term) {
    if (!matched.has(term)) matched.set(term, new Set(match(term)));
    return matched.get(term);
  }

  function passing(field, values) {
    const sets = values.map((own) => own.map((value) => new Set(table.withTerm("set", `${field}:${value}`))));
    return (row) => Filters.passes(sets, (rows) => rows.has(row));
  }

  function filtered() {
    if (!query.filters.length) return () => true;
    const [hasCpu, hasTarget] = [passing("cpu", filters.cpus), passing("target", filters.targets)];
    const paths = new Set(filters.files.map((file) => file.path));
    return (row) => Filters.passes(filters.kinds, (kind) => kind === table.kind(row)) && hasCpu(row) &&
      (table.kind(row) === "file" ? paths.has(table.names[row]) : !filters.paths[0].length && hasTarget(row));
  }

  function rank(terms, isKept) {
    const required = terms.filter((term) => term.form !== "plain" || term.field).map(having);
    const words = terms.filter((term) => term.form === "plain" || term.form === "quoted").map((term) => term.text);
    const isAllowed = (row) => required.every((rows) => rows.has(row)) && isKept(row);
    return words.length ? new Ranker(table, isAllowed).tiers(words.join(" ")) : [everything.filter(isAllowed)];
  }

  const [isAllowed, excluded] = [filtered(), query.excluded.map(having)];
  const isKept = (row) => isAllowed(row) && !excluded.some((rows) => rows.has(row));
  const choices = query.groups.reduce(
    (earlier, group) => earlier.flatMap((terms) => group.map((term) => [...terms, term])).slice(0, MAX_ALTERNATIVES),
    [[]],
  );
  const rankings = choices.map((terms) => rank(terms, isKept));
  const depth = Math.max(...rankings.map((tiers) => tiers.length));
  const found = new Set(Array.from({ length: depth }, (_, at) => rankings.map((tiers) => tiers[at] ?? [])).flat(2));
  // A pasted line can hold what reads as syntax, such as `float*` or `defs: $scc`.
  const isPasted = query.groups.length > 2 && !query.terms.some((term) => term.field) && offline.pasted.looksLikeCode(query.text);
  return !found.size && isPasted ? new Ranker(table, isAllowed).subject(query.text) : [...found];
};
