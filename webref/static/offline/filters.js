// path:, kind:, target: and cpu:, checked against what this copy holds. It follows search/filters.py.
"use strict";
offline.Filters = class {
  // Each of the four is a pair: the wanted values, of which one must hold, and the unwanted.
  constructor(query, site) {
    const terms = (field) => [false, true].map((isNegated) =>
      query.filters.filter((term) => term.field === field && term.isNegated === isNegated));
    const resolved = (field, resolve) => terms(field).map((own) =>
      own.flatMap(({ text }) => text.split(",").filter(Boolean).map((value) => resolve(value.toLowerCase()))));
    const refuse = (message) => { throw new offline.query.Refusal(message); };
    const kinds = site.kinds.map(({ name }) => name);
    this.paths = terms("path");
    this.kinds = resolved("kind", (name) =>
      [name, name.replace(/s$/, ""), name.replace(/es$/, "")]
        .map((spelling) => offline.rules.KIND_SYNONYMS[spelling] ?? spelling)
        .find((kind) => kinds.includes(kind)) ?? refuse(`there is no kind '${name}'; use one of ${kinds.join(", ")}`));
    this.targets = resolved("target", (name) =>
      site.units.find((unit) => unit.name.toLowerCase() === name)?.name ??
      site.units.find((unit) => unit.target?.toLowerCase() === name)?.name ??
      refuse(`this copy has no target '${name}'; it has ${site.units.map((unit) => unit.name).join(", ")}`));
    this.cpus = resolved("cpu", (name) =>
      site.processors.find((known) => known.toLowerCase() === name) ?? new Map(site.products).get(offline.words.key(name)) ??
      refuse(`this copy has no processor '${name}'; search for kind:processor`)).map((lists) => lists.flat());
    this.files = site.files.filter((file) =>
      offline.Filters.passes(this.paths, (term) => offline.Filters.fits(term, file.path)) &&
      offline.Filters.passes(this.targets, (unit) => file.units.includes(unit)));
  }

  static passes([wanted, unwanted], holds) {
    return (!wanted.length || wanted.some(holds)) && !unwanted.some(holds);
  }

  // Any part of the path, in any case. With a star, the path's end must fit too.
  static fits({ text, form }, path) {
    const wanted = text.toLowerCase().replaceAll("\\", "/").replace(/^\.\//, "/");
    const whole = `/${path.toLowerCase()}`;
    if (form !== "wildcard") return whole.includes(wanted);
    return new RegExp(`${wanted.split(/\*+/).map(offline.query.escaped).join(".*")}$`).test(whole);
  }
};
