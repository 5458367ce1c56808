// The entries as search sees them: rows, numbered from the most prominent. It follows search/words.py and
// search/name_table.py. A set of rows is an ascending array.
"use strict";
offline.words = (() => {
  const { ENDING, FILLERS, WORD } = offline.rules;
  const typed = (text) => text.toLowerCase().match(WORD) ?? [];
  const key = (name) => typed(name).join("");
  const stems = (text) => typed(text).filter((word) => !FILLERS.includes(word)).map((word) => word.replace(ENDING, ""));

  // The slips between two words, of which swapping neighbours is one; more than `most` counts as `most` + 1.
  function slips(one, other, most) {
    if (Math.abs(one.length - other.length) > most) return most + 1;
    let [before, last] = [[], Array.from({ length: other.length + 1 }, (_, at) => at)];
    for (let i = 1; i <= one.length; i++) {
      const row = [i];
      for (let j = 1; j <= other.length; j++) {
        row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (one[i - 1] !== other[j - 1]));
        const isSwap = i > 1 && j > 1 && one[i - 1] === other[j - 2] && one[i - 2] === other[j - 1];
        if (isSwap) row[j] = Math.min(row[j], before[j - 2] + 1);
      }
      if (Math.min(...row) > most) return most + 1;
      [before, last] = [last, row];
    }
    return Math.min(last.at(-1), most + 1);
  }

  // Stable, by the arrays of numbers that `rank` gives.
  function sortedBy(items, rank) {
    const compare = ([one], [other]) => one.map((value, at) => value - other[at]).find(Boolean) ?? 0;
    return items.map((item) => [rank(item), item]).sort(compare).map(([, item]) => item);
  }

  return { key, slips, sortedBy, stems, typed };
})();

offline.NameTable = class {
  static async load() {
    const [site, table, details] = await Promise.all([
      offline.json("site"), offline.json("names", (data) => new this(data)), offline.json("details"),
    ]);
    return Object.assign(table, details, { kindsByNumber: site.kinds });
  }

  constructor({ aliases, parts, prose, sets, ...rest }) {
    Object.assign(this, rest);
    this.terms = { part: new Map(parts), prose: new Map(prose), set: new Map(sets) };
    this.parts = parts.map(([part]) => part);
    this.aliases = aliases;
    this.keys = [];
    this.keyRows = [];
    this.names.forEach((name, row) => {
      for (const key of new Set(this.spellings(row).map(offline.words.key))) {
        this.keys.push(key);
        this.keyRows.push(row);
      }
    });
  }

  kind = (row) => this.kindsByNumber[this.kinds[row]].name;
  isReference = (row) => this.kindsByNumber[this.kinds[row]].is_reference;
  isVariant = (row) => row >= this.document_count;
  units = (row) => this.unit_lists[this.homes[row]];
  description = (row) => this.descriptions[row] ?? "";

  spellings(row) {
    return [this.names[row], ...(this.aliases[row] ?? [])];
  }

  // Stored as the gaps between rows.
  withTerm(field, term) {
    let row = 0;
    return (this.terms[field].get(term) ?? []).map((gap) => (row += gap));
  }

  withKey(accepts) {
    const rows = [];
    for (let at = 0; at < this.keys.length; at++) {
      if (accepts(this.keys[at], this.keyRows[at]) && rows.at(-1) !== this.keyRows[at]) rows.push(this.keyRows[at]);
    }
    return rows;
  }

  withKeyContaining(text) {
    const found = this.keys.filter((key, at) => !this.isVariant(this.keyRows[at]) && key.includes(text));
    const keys = new Set(found.slice(0, offline.rules.MAX_CONTAINING));
    return this.withKey((key) => keys.has(key));
  }

  withKeyNear(wanted) {
    const keys = new Set(this.#near(wanted, this.keys.filter((key) => key[0] === wanted[0])));
    return this.withKey((key) => keys.has(key));
  }

  partsThat(accepts) {
    return this.parts.filter(accepts).slice(0, offline.rules.MAX_EXPANSION);
  }

  partsNear(word) {
    return this.#near(word, this.parts);
  }

  #near(word, words) {
    const { slips, sortedBy } = offline.words;
    const most = offline.rules.SLIP_LENGTHS.filter((length) => word.length >= length).length;
    const found = words.filter((other) => slips(word, other, most) <= most);
    return sortedBy(found, (other) => [slips(word, other, most)]).slice(0, offline.rules.MAX_EXPANSION);
  }
};
