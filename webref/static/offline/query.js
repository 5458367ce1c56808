// The query language, and what a term matches in a text. It follows search/syntax.py and search/patterns.py.
"use strict";
offline.query = (() => {
  const { rules, rules: { FIELDS, FILTERS, TERM } } = offline;
  const WORD = String.raw`[\p{L}\p{N}_]`;

  // A query that cannot be answered. Its message names the cause and the cure.
  class Refusal extends Error {}

  function* scan(text) {
    for (const { groups: { minus, field: typed = "", quoted, regex, plain }, index } of text.matchAll(TERM)) {
      const field = typed.toLowerCase();
      const term = (own, form) => ({ text: own, form, field, isNegated: Boolean(minus) });
      if (quoted) yield term(quoted.replaceAll('\\"', '"'), "quoted");
      else if (regex) yield FILTERS.includes(field) ? term(`/${regex}/`, "plain") : term(regex, "regex");
      else if (index && plain.match(rules.BARE_FIELD)) continue;
      else {
        const isWildcard = FILTERS.includes(field) ? plain.includes("*") : plain.match(rules.WILDCARD);
        yield term(plain, isWildcard ? "wildcard" : "plain");
      }
    }
  }

  function checkLimit(count, limit, what) {
    if (count > limit) throw new Refusal(`a query can have ${offline.number(limit)} ${what}; search for less`);
  }

  // The part that matters, if the text is all that a tool printed as it failed.
  function diagnosis(text) {
    const [dump, start, most] = [text.search(rules.STACK_DUMP), text.search(rules.DIAGNOSIS), rules.DIAGNOSIS_CHARACTERS];
    if (dump < 0 && text.length <= most) return "";
    if (start >= 0) {
      const [kept] = text.slice(start, start + most + 1).split(rules.STACK_DUMP);
      return kept.length <= most ? kept : kept.slice(0, Math.max(kept.lastIndexOf(" "), 0));
    }
    const before = text.slice(0, dump).slice(-most);
    return dump < 0 ? "" : before.includes("UNREACHABLE") ? before : text.match(rules.TELLING_FRAME)?.[0] ?? "";
  }

  function essence(text) {
    const [kept, pass] = [diagnosis(text).trim(), text.match(rules.RUNNING_PASS)?.at(-1)];
    const isLost = pass && !kept.includes(pass) && (kept || text.search(rules.STACK_DUMP) >= 0);
    return isLost ? `${kept} ${pass}`.trim() : kept;
  }

  function parse(typed) {
    const tidied = typed.replace(rules.COLOUR_CODE, "").replace(rules.ODD_SPACE, " ")
      .replace(/(?!\t)[\p{Cc}\p{Cf}\p{Cs}]/gu, "").trim();
    const text = (typed.length <= rules.MAX_PASTED && essence(tidied)) || tidied;
    checkLimit([...text].length, rules.MAX_LENGTH, "characters");
    const terms = [...scan(text)];
    checkLimit(terms.filter((term) => term.isNegated).length, rules.MAX_EXCLUDED, "excluded terms");
    checkLimit(terms.length, rules.MAX_TERMS, "terms");
    const patterns = terms.filter(({ form }) => form === "regex" || form === "wildcard");
    checkLimit(patterns.length, rules.MAX_PATTERNS, "regexes and wildcards");
    const query = { text, groups: [], excluded: [], filters: [] };
    const isWanted = (term) => term && !term.isNegated;
    let isJoined = false;
    terms.forEach((term, at) => {
      const isOr = term.text === "OR" && term.form === "plain" && !term.field;
      if (isOr && !isJoined && [-1, 0, 1].every((step) => isWanted(terms[at + step]))) return (isJoined = true);
      if (FILTERS.includes(term.field)) query.filters.push(term);
      else if (term.isNegated) query.excluded.push(term);
      else if (isJoined && query.groups.length && !FILTERS.includes(terms[at - 2].field)) query.groups.at(-1).push(term);
      else query.groups.push([term]);
      return (isJoined = false);
    });
    if (query.excluded.length && !query.groups.length && !query.filters.some(isWanted)) {
      query.groups = text.split(/\s+/).map((word) => [{ text: word, form: "plain", field: "" }]);
      query.excluded = [];
    }
    return { ...query, terms: query.groups.flat() };
  }

  // A parameter such as `refs=a b` as query text.
  function withField(name, value) {
    const [whole] = value.matchAll(TERM);
    if (whole?.[0] === value && !whole.groups.plain) return `${name}:${value}`;
    const prefixed = (word) => (/^-\w/.test(word) ? `-${name}:${word.slice(1)}` : `${name}:${word}`);
    return (value.match(/\S+/g) ?? []).map((word) => (word === "OR" ? word : prefixed(word))).join(" ");
  }

  // `q`, and the fields that are given as parameters of their own.
  const textOf = (parameters) => [
    ...parameters.getAll("q"),
    ...FIELDS.flatMap((field) => parameters.getAll(field).filter(Boolean).map((value) => withField(field, value))),
  ].join(" ");

  const without = (text, ...names) =>
    text.replace(TERM, (whole, _minus, field) => (names.includes(field?.toLowerCase()) ? "" : whole)).trim();

  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

  // The identifiers, or parts of them, that a line with this text must have.
  function fragments(text, starts, ends) {
    return [...text.matchAll(new RegExp(`${WORD}+`, "gu"))].map(({ 0: word, index }) => ({
      word: word.toLowerCase(), starts: starts || index > 0, ends: ends || index + word.length < text.length,
    }));
  }

  // With `starts` or `ends`, no word character may touch that side. `star` stands between the pieces.
  function pattern(pieces, { anyCase, starts, ends, star = "" }) {
    const source = (starts ? `(?<!${WORD})` : "") + pieces.map(escaped).join(star) + (ends ? `(?!${WORD})` : "");
    return {
      regex: new RegExp(source, anyCase ? "giu" : "gu"),
      fragments: pieces.flatMap((piece, at) => fragments(piece, starts && !at, ends && at === pieces.length - 1)),
    };
  }

  function patternOf({ text, form, field }) {
    if (form === "regex") throw new Refusal("regular expressions need the server; here, use * for any part of a name");
    const anyCase = field === "full" || (!field && form !== "quoted");
    if (form !== "wildcard") return pattern([text], { anyCase, starts: Boolean(field), ends: Boolean(field) });
    const star = text.includes(".") ? "[\\w.]*" : "\\w*";
    return pattern(text.split(/\*+/), { anyCase, starts: /^\w/.test(text), ends: /\w$/.test(text), star });
  }

  return { Refusal, escaped, parse, pattern, patternOf, textOf, without };
})();
