// A query's filters, checked against what this copy holds. It follows the class Filter of search/filters.py, and
// knows each filter only as the data that export/text_data.py writes.
"use strict";
offline.filters = (() => {
  const MOST_LISTED = 30;
  const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);

  // Any part of the path, in any case. With a star, the path's end must fit too.
  function fitting(text) {
    const wanted = text.toLowerCase().replaceAll("\\", "/").replace(/^\.\//, "/");
    const pattern = new RegExp(wanted.split(/\*+/).map(offline.query.escaped).join(".*") + (wanted.includes("*") ? "$" : ""));
    return (path) => pattern.test(`/${path.toLowerCase()}`);
  }

  function valuesOf(filter, typed) {
    if (filter.name === "path") return [typed];
    const known = Object.keys(filter.values);
    return typed.split(",").filter(Boolean).flatMap((text) => {
      const values = own(filter.spellings, text.toLowerCase()) ?? own(filter.spellings, offline.words.key(text));
      if (values) return values;
      const cure = known.length && known.length <= MOST_LISTED ? `use one of ${known.join(", ")}` : `see the list of ${filter.noun}s`;
      throw new offline.query.Refusal(`this copy has no ${filter.noun} '${text.slice(0, 80)}'; ${cure}`);
    });
  }

  // By name: each filter's data, with its wanted and its unwanted values.
  const of = (query, site) => Object.fromEntries(site.filters.map((filter) => {
    const [wanted, unwanted] = [false, true].map((isNegated) => query.filters
      .filter((term) => term.field === filter.name && term.isNegated === isNegated).flatMap(({ text }) => valuesOf(filter, text)));
    return [filter.name, { ...filter, wanted, unwanted }];
  }));

  const inUse = (filters) => Object.values(filters).filter(({ wanted, unwanted }) => wanted.length + unwanted.length);

  // `pieces` are the words that were taken for filters. With `isAlone`, the typed values are dropped.
  const withImplied = (filters, pieces, isAlone = false) => Object.fromEntries(Object.entries(filters).map(([name, filter]) => {
    const implied = pieces.filter(({ field }) => field === name).flatMap(({ values }) => values);
    return [name, { ...filter, ...(isAlone ? { wanted: implied, unwanted: [] } : { wanted: [...filter.wanted, ...implied] }) }];
  }));

  // A selection, as search/rowsets.py describes it.
  const rowsPassing = (filters, orUnknown = false) => ["all", ...inUse(filters).map((filter) => {
    const [wanted, failing] = [[filter.wanted, orUnknown], [filter.unwanted, !orUnknown]].map(([values, takesUnknown]) => values.flatMap((value) => {
      const { having, unknown } = own(filter.values, value) ?? { having: ["path", value], unknown: ["any"] };
      return takesUnknown ? [having, unknown] : [having];
    }));
    const judged = ["any", ...filter.kinds.map((kind) => `kind:${kind}`)];
    return ["all", ...(wanted.length ? [["any", ...wanted]] : []), ...(failing.length ? [judged, ["none", ...failing]] : [])];
  })];

  function fileTest(filter, value) {
    const [ids, fits] = [new Set(own(filter.values, value)?.files), fitting(value)];
    return filter.name === "path" ? (file) => fits(file.path) : (file) => ids.has(file.id);
  }

  const filesPassing = (filters, files) => inUse(filters).filter((filter) => filter.judges_files).reduce((kept, filter) => {
    const [wanted, unwanted] = [filter.wanted, filter.unwanted].map((values) => values.map((value) => fileTest(filter, value)));
    return kept.filter((file) => (!wanted.length || wanted.some((test) => test(file))) && !unwanted.some((test) => test(file)));
  }, files);

  return { filesPassing, fitting, inUse, of, rowsPassing, withImplied };
})();
