// Which entries a text finds, in tiers. It follows search/ranking.py, whose docstring lists the tiers.
"use strict";
offline.Ranker = (() => {
  const { HEX_BYTES, MAX_WORDS, MOST_COMPARED, NO_NAME, SHORTEST_PIECE, WRAPPING } = offline.rules;
  const WRAPPED = new RegExp(`^[${WRAPPING}]+|[${WRAPPING}]+$`, "g");
  const { words: { key: keyOf, slips, sortedBy, stems: stemsOf, typed }, pasted } = offline;

  const union = (sets) => Array.from(Int32Array.from(new Set(sets.flat())).sort());
  const orElse = (rows, others) => (rows.length ? rows : others());

  function intersection(rows, others) {
    const held = new Set(others);
    return rows.filter((row) => held.has(row));
  }

  // `isAllowed` tells the rows that pass the query's filters.
  return class {
    constructor(table, isAllowed = () => true) {
      this.table = table;
      this.isAllowed = isAllowed;
    }

    // A row can be in several; the first counts.
    tiers(text) {
      const words = typed(text);
      if (!words.length || words.length > MAX_WORDS || text.match(NO_NAME)) return [this.spelled(text), this.subject(text)];
      const tiers = this.#strictTiers(text, words);
      if (tiers.some((tier) => tier.length) || text.match(HEX_BYTES)) return tiers;
      if (text.includes("::")) return this.tiers(text.split("::").pop());
      const named = this.subject(text.split(" ").filter((word) => word.includes("_")).join(" "));
      return [...tiers, ...this.#mistyped(words), named];
    }

    // The rows that have this name or alias, in any case and with any separators.
    called(name) {
      const wanted = keyOf(name);
      const rows = this.table.withKey((key, row) => key === wanted && (key || this.table.names[row] === name));
      return sortedBy(rows.filter(this.isAllowed), (row) => this.#likeness(row, name));
    }

    spelled(name) {
      return this.called(name).filter((row) => this.#likeness(row, name)[0] < 2);
    }

    subject(line) {
      let symbols = [];
      for (const name of new Set(pasted.subjects(line))) {
        const rows = this.spelled(name);
        if (rows.length && (this.table.kind(rows[0]) !== "symbol" || name.includes("::"))) return rows;
        if (!symbols.length) symbols = rows;
      }
      return symbols;
    }

    describedAs(phrase) {
      return phrase.includes(" ") ? this.#described(phrase).filter((row) => this.table.description(row).includes(phrase)) : [];
    }

    withAllParts(words) {
      return this.#all(words.map((word) => this.#withParts([word])));
    }

    #strictTiers(text, words) {
      const { table } = this;
      const [isPhrase, isCode] = [text.includes(" "), pasted.looksLikeCode(text)];
      const exact = this.called(text.replace(WRAPPED, ""));
      const subject = isCode || (isPhrase && text.split(" ")[0].includes("_")) ? this.subject(text) : [];
      const byName = this.#byName(words);
      const reference = byName.map((rows) => rows.filter(table.isReference));
      const containing = isPhrase || words.length === 1 ? this.#containing(words) : [];
      const described = this.#described(text);
      const isMeant = (row) =>
        table.isReference(row) || !(isPhrase || (table.kind(row) === "symbol" && pasted.isLowerCase(text)));
      return [
        exact.filter(isMeant),
        reference[0],
        isCode ? subject : [],
        ...reference.slice(1),
        exact,
        subject,
        containing.filter(table.isReference),
        ...this.#byDescription(text, isPhrase ? described.filter(table.isReference) : []),
        ...byName,
        containing,
        ...this.#byDescription(text, isPhrase ? [] : described),
        described,
      ];
    }

    #likeness(row, name) {
      const [spellings, lower] = [this.table.spellings(row), name.toLowerCase()];
      const likenesses = [String, (text) => text.toLowerCase(), (text) => typed(text).join(" "), () => ""];
      const distance = likenesses.findIndex((like) => spellings.map(like).includes(like(name)));
      return [distance, !this.table.isReference(row), spellings[0].toLowerCase() !== lower, row];
    }

    #byName(words) {
      const { table } = this;
      const [wanted, last] = [words.join(""), words.at(-1)];
      const starting = table.withKey((key, row) =>
        key.startsWith(wanted) && (wanted.length >= SHORTEST_PIECE || !table.isVariant(row))).filter(this.isAllowed);
      const earlier = words.slice(0, -1).map((word) => this.#withParts([word]));
      const whole = this.#all([...earlier, this.#withParts([last])]);
      const endings = wanted.length > 1 ? table.partsThat((part) => part.startsWith(last)) : [];
      const unfinished = this.#all([...earlier, this.#withParts(endings)]);
      return [words.length > 1 ? intersection(starting, whole) : [], whole, starting, unfinished];
    }

    #containing(words) {
      const key = words.join("");
      return key.length >= SHORTEST_PIECE ? this.table.withKeyContaining(key).filter(this.isAllowed) : [];
    }

    #described(text) {
      return this.#all(typed(text).flatMap((word) =>
        stemsOf(word).map((stem) => union([this.table.withTerm("prose", stem), this.#withParts([stem, word])]))));
    }

    #byDescription(text, rows) {
      const stems = stemsOf(text);
      const lateness = (row) => {
        const prose = stemsOf(this.table.description(row));
        const at = ` ${prose.join(" ")} `.indexOf(` ${stems.join(" ")} `);
        if (at >= 0) return [0, Math.floor(at / 120)];
        return [1, Math.floor(Math.max(0, ...stems.map((stem) => prose.indexOf(stem))) / 20)];
      };
      return [sortedBy(stems.length > 1 ? rows.slice(0, MOST_COMPARED) : [], lateness), rows];
    }

    #mistyped(words) {
      const { table } = this;
      const key = words.join("");
      const near = table.withKeyNear(key).filter(this.isAllowed);
      let rows = this.#all(words.map((word) => orElse(this.#withParts([word]), () => this.#resembling(word))));
      rows = orElse(rows, () => this.#containing(words));
      rows = orElse(rows, () => (near.length ? [] : this.#all(words.map((word) => this.#resembling(word)))));
      const distance = (row) => {
        const name = table.names[row];
        const strays = [...keyOf(name)].reduce((left, letter) => left.replace(letter, ""), key).length;
        const count = Math.min(...[name, name.replace(/^llvm\./, "")].map((own) => slips(key, keyOf(own), 2)));
        const [isFar, isCutOtherwise] = [count > 1, typed(name).length !== words.length];
        return [isFar && !rows.includes(row), isFar && !table.isReference(row), count, strays, !isFar && isCutOtherwise];
      };
      return [sortedBy(union([near, rows.slice(0, MOST_COMPARED)]), distance), rows];
    }

    #resembling(word) {
      const { table } = this;
      const inside = word.length > 2 ? table.partsThat((part) => part.includes(word)) : [];
      return this.#withParts([...table.partsThat((part) => part.startsWith(word)), ...inside, ...table.partsNear(word)]);
    }

    #withParts(parts) {
      return union(parts.map((part) => this.table.withTerm("part", part)));
    }

    #all(sets) {
      return sets.length ? sets.reduce(intersection).filter(this.isAllowed) : [];
    }
  };
})();
