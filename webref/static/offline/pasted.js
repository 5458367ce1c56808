// Which names a pasted line is about. It follows search/pasted.py.
"use strict";
offline.pasted = (() => {
  const MOST_NAMES = 12;
  const INTRINSIC = /\bllvm(?:\.\w+)+|(?<=\bIntrinsic::)\w+/g;
  const NAME = /(?<![\w%$.])[A-Za-z_][\w.]*(?:::\w+)*(?![\w.]*:(?!:))/g;
  const LISTING_BYTES = /^[0-9a-f]+:(?:\s+(?:[0-9a-f]{2}(?!\S)(?=.*\s\S)|(?=[a-f]*\d)[0-9a-f]{4,16}(?!\S)))*/;
  const MNEMONIC_SUFFIX = /\..*|_(?:e32|e64|dpp|sdwa)\w*$/;
  const COMPLAINT = /^.*(?:cannot select|unable to \w+ instruction|error):/i;
  const CODE = /[,=()[\]<>%$@#;:'`‘’]|\bllvm\.|^\S+\s+-?(?:\d+|0x[0-9a-f]+)$/;
  const TYPE_SUFFIX = /\.(?:(?:(?:nx)?v\d+|a\d+|p\d+)\w*|(?:i|f|bf|ppcf)\d+|(?:sl?|f)_\w+|t\w+_\w+t|x86(?:mmx|amx))$/;

  const isLowerCase = (text) => text === text.toLowerCase() && text !== text.toUpperCase();
  const looksLikeCode = (text) => CODE.test(text);

  // The likeliest first.
  function* subjects(text) {
    for (let called of (text.match(INTRINSIC) ?? []).slice(0, MOST_NAMES)) {
      yield called.includes(".") ? called : `int_${called}`;
      while (TYPE_SUFFIX.test(called)) yield (called = called.replace(TYPE_SUFFIX, ""));
    }
    const [results, ...operation] = text.replace(LISTING_BYTES, "").replace(COMPLAINT, "").split(" = ");
    for (const found of (`${operation.join(" = ")} ${results}`.match(NAME) ?? []).slice(0, MOST_NAMES)) {
      const name = found.replace(/\.+$/, "");
      yield* [name, name.split("::").pop()];
      if (isLowerCase(name) && !name.startsWith("llvm.")) yield name.replace(MNEMONIC_SUFFIX, "");
    }
  }

  return { isLowerCase, looksLikeCode, subjects };
})();
