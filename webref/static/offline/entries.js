// The entries that a whole query finds, best first. It follows search/entries/matching.py.
"use strict";
offline.findEntries = (table, query, filters, units) => {
  const { Ranker, rules, filters: { inUse, rowsPassing, withImplied }, rules: { NOTHING }, rowSets: { intersection, rowSet, rowsIn, rowsOf, union } } = offline;
  const unfiltered = new Ranker(table, table.all);
  const matched = new Map();
  const passing = (own, orUnknown) => table.select(rowsPassing(own, orUnknown));

  function match(term) {
    if (term.field) return term.field === "defs" ? rowSet(unfiltered.spelled(term.text)) : 0n;
    if (term.form === "plain") {
      const parts = offline.words.typed(term.text).map((word) => table.withTerm("part", word));
      return rowSet(unfiltered.called(term.text)) | (parts.length ? intersection(parts) : 0n);
    }
    const { regex } = offline.query.patternOf(term);
    const rows = [...table.names.keys()].filter((row) => table.names[row].search(regex) >= 0).slice(0, rules.MAX_PATTERN_ROWS + 1);
    return rowSet(term.form === "quoted" ? [...rows, ...unfiltered.spelled(term.text), ...unfiltered.describedAs(term.text)] : rows);
  }

  function having(term) {
    if (!matched.has(term)) matched.set(term, match(term));
    return matched.get(term);
  }

  function rankTerms(terms, kept, isAlone) {
    const required = terms.filter((term) => term.form !== "plain" || term.field);
    const words = terms.filter((term) => term.form === "plain" || term.form === "quoted").map((term) => term.text);
    const [allowed, text] = [intersection([kept, ...required.map(having)]), words.join(" ")];
    if (!words.length || !allowed) return { tiers: [allowed], grade: allowed ? rules.EXACT : NOTHING };
    const ranker = new Ranker(table, allowed, filters.cpu.wanted);
    return isAlone && !required.length && !ranker.isPasted(text) ? offline.rankWords(table, text, filters, allowed, units) : ranker.anyWay(text);
  }

  function asPasted(allowed) {
    const distinct = new Map(query.terms.map((term) => [`${term.field} ${term.form} ${term.text}`, term]));
    const [terms, text] = [[...distinct.values(), ...query.excluded], offline.query.without(query.text, ...rules.FILTERS)];
    const hasSyntax = query.excluded.length || query.groups.length < query.terms.length || terms.some((term) => term.form !== "plain");
    if (terms.length < 2 || !hasSyntax || terms.some((term) => term.field) || !text.match(rules.CODE)) return undefined;
    const ranking = new Ranker(table, allowed, filters.cpu.wanted).strict(text);
    return ranking.subject && (ranking.subject.isSure || terms.length > 2) ? ranking : undefined;
  }

  function rank(allowed) {
    const kept = allowed & ~union(query.excluded.map(having));
    const choices = query.groups.reduce(
      (earlier, group) => earlier.flatMap((terms) => group.map((term) => [...terms, term])).slice(0, rules.MAX_ALTERNATIVES),
      [[]],
    );
    const rankings = choices.map((terms) => rankTerms(terms, kept, choices.length === 1));
    if (rankings.length === 1) return rankings[0];
    const depth = Math.max(...rankings.map(({ tiers }) => tiers.length));
    return {
      tiers: Array.from({ length: depth }, (_, at) => rankings.map(({ tiers }) => tiers[at] ?? 0n)).flat(),
      corrected: offline.words.distinct(rankings.map(({ corrected }) => corrected).filter(Boolean)).join(" OR "),
    };
  }

  const allowed = passing(filters, true);
  const ranking = { scopes: [], setAside: [], unknownCount: 0, ...(asPasted(allowed) ?? rank(allowed)) };
  const [ranked, all] = [rowsIn(ranking.tiers), withImplied(filters, ranking.scopes)];
  const doubted = table.select(["any", ...inUse(all).map((filter) => filter.doubted)]);
  const [leftOut, kept] = [allowed & ~passing(filters), doubted].map((rows) => new Set(rowsOf(rows)));
  const rows = ranked.filter((row) => !leftOut.has(row));
  const unknownCount = ranking.unknownCount + ranked.length - rows.length;
  return { ...ranking, rows, filters: all, unknownCount, doubtedCount: rows.filter((row) => kept.has(row)).length };
};
