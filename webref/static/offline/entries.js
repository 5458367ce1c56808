// The entries that a whole query finds, best first. It follows search/entries/matching.py.
"use strict";
offline.findEntries = (table, query, filters, units) => {
  const { Filters, Ranker, rules, scopes, rules: { NOTHING }, rowSets: { intersection, rowSet, rowsOf, union } } = offline;
  const unfiltered = new Ranker(table, table.all);
  const matched = new Map();
  const passing = (field, wanted, unwanted = []) =>
    (wanted.length ? table.membersOf(field, wanted) : table.all) & ~table.membersOf(field, unwanted);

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

  function filtered() {
    const [wanted, unwanted] = filters.paths.map((terms) =>
      rowSet(table.paths.filter((path) => terms.some((term) => Filters.fits(term, path))).flatMap((path) => table.listed(`path:${path}`))));
    return passing("kind", ...filters.kinds) & passing("target", ...filters.targets) & (filters.paths[0].length ? wanted : table.all) & ~unwanted;
  }

  function onProcessor(cpu) {
    const own = table.membersOf("target", unfiltered.spelled(cpu).filter((row) => table.kind(row) === "processor").flatMap(table.units));
    const foreign = (table.membersOf("target", units.filter(({ target }) => target).map(({ name }) => name)) & ~own) | table.members("foreign");
    const [has, compiled] = [table.withTerm("cpu", cpu), table.membersOf("kind", rules.COMPILED_KINDS) | table.members("unassembled")];
    return { has, unknown: compiled & ~(has | foreign | table.withTerm("lacks", cpu)) };
  }

  function byProcessor([wanted, unwanted]) {
    const each = wanted.map(onProcessor);
    let known = each.length ? union(each.map(({ has }) => has)) : table.all;
    let possible = known | union(each.map(({ unknown }) => unknown));
    for (const { has, unknown } of unwanted.map(onProcessor)) {
      const lacking = table.membersOf("kind", [...rules.DECIDED_KINDS, ...rules.COMPILED_KINDS]) & ~has;
      [known, possible] = [known & lacking & ~unknown, possible & lacking];
    }
    return [known, possible & ~known];
  }

  const valuesOf = (own, wanted) => own.filter(({ field }) => field === wanted).flatMap(({ values }) => values);
  const rowsIn = (tiers) => offline.words.distinct(tiers.flatMap((tier) => (Array.isArray(tier) ? tier : rowsOf(tier))));

  function rankerFor(own, allowed) {
    const kept = intersection([allowed, ...["kind", "target", "cpu"].map((field) => passing(field, valuesOf(own, field)))]);
    return new Ranker(table, kept, [...filters.cpus[0], ...valuesOf(own, "cpu")]);
  }

  function bestReading(text, allowed) {
    const pieces = scopes.piecesOf(text, table, units);
    let best = { ...Ranker.nothing, scopes: [] };
    const attempt = (method) => (reading) => {
      const ranking = best.grade > reading.enough ? rankerFor(reading.scopes, allowed)[method](reading.text) : Ranker.nothing;
      if (ranking.grade < best.grade) best = { ...ranking, ...reading, setAside: [...reading.setAside, ...ranking.setAside ?? []] };
    };
    scopes.readings(pieces).forEach(attempt("strict"));
    scopes.lastResorts(pieces).forEach(attempt("forgiving"));
    const [cpus, others] = [valuesOf(best.scopes, "cpu"), best.scopes.filter(({ field }) => field !== "cpu")];
    if (!cpus.length) return best;
    return { ...best, unknownCount: rowsIn(rankerFor(others, allowed & byProcessor([cpus, []])[1]).strict(best.text).tiers).length };
  }

  function rankTerms(terms, kept, isAlone) {
    const required = terms.filter((term) => term.form !== "plain" || term.field);
    const words = terms.filter((term) => term.form === "plain" || term.form === "quoted").map((term) => term.text);
    const [allowed, text] = [intersection([kept, ...required.map(having)]), words.join(" ")];
    if (!words.length || !allowed) return { tiers: [allowed], grade: allowed ? rules.EXACT : NOTHING };
    const ranker = new Ranker(table, allowed, filters.cpus[0]);
    const mayHaveScopes = isAlone && !required.length && words.length > 1 && words.length <= rules.MAX_WORDS;
    if (mayHaveScopes && !ranker.isPasted(text)) return bestReading(text, allowed);
    const ranking = ranker.strict(text);
    return ranking.grade === NOTHING ? ranker.forgiving(text) : ranking;
  }

  function asPasted(allowed) {
    const distinct = new Map(query.terms.map((term) => [`${term.field} ${term.form} ${term.text}`, term]));
    const [terms, text] = [[...distinct.values(), ...query.excluded], offline.query.without(query.text, ...rules.FILTER_FIELDS)];
    const hasSyntax = query.groups.length < terms.length || terms.some((term) => term.form !== "plain");
    if (terms.length < 2 || !hasSyntax || terms.some((term) => term.field) || !text.match(rules.CODE)) return undefined;
    const ranking = new Ranker(table, allowed, filters.cpus[0]).strict(text);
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

  const [known, unknown] = byProcessor(filters.cpus);
  const allowed = filtered() & (known | unknown);
  const ranking = { scopes: [], setAside: [], unknownCount: 0, ...(asPasted(allowed) ?? rank(allowed)) };
  const ranked = rowsIn(ranking.tiers);
  const [leftOut, undecided] = [unknown, table.members("undecided")].map((rows) => new Set(rowsOf(rows)));
  const rows = ranked.filter((row) => !leftOut.has(row));
  const cpus = [...filters.cpus.flat(), ...valuesOf(ranking.scopes, "cpu")];
  const undecidedCount = cpus.length ? rows.filter((row) => undecided.has(row)).length : 0;
  return { ...ranking, rows, cpus, unknownCount: ranking.unknownCount + ranked.length - rows.length, undecidedCount };
};
