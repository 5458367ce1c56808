// Checks the scripts' types with TypeScript's compiler, and finds code that nothing uses. Nothing is built: a
// browser runs the scripts as they are. `make lint` runs this from the project's root.
"use strict";
const { readFileSync } = require("node:fs");
const ts = require("typescript");

const OPTIONS = {
  allowJs: true,
  checkJs: true,
  noEmit: true,
  target: ts.ScriptTarget.ES2023,
  lib: ["lib.es2023.d.ts", "lib.dom.d.ts", "lib.dom.iterable.d.ts"],
  types: [],
  skipLibCheck: true,
  allowUnreachableCode: false,
  noUnusedLocals: true,
  noUnusedParameters: true,
  noImplicitAny: true, // without it, an object may be asked for any member
};
// The scripts have no annotations, so the complaints that ask for one do not count.
const asksForAnnotation = ({ code }) => code >= 7005 && code <= 7057 && code !== 7027;
// The compiler takes `&` or `~` of untyped values for a number, where the sets of rows are BigInts.
const isWrongGuess = ({ code, messageText }) => code === 2365 && /^Operator '[&|]'.*bigint/.test(messageText);

const root = "webref";
const scripts = ts.sys.readDirectory(`${root}/static`, [".js"], ["vendor"]);
// What the templates and the packs name counts as used.
const outside = [...ts.sys.readDirectory(`${root}/templates`), `${root}/export/packs.py`].map((path) => readFileSync(path, "utf8")).join("");
const program = ts.createProgram([...scripts, `${__dirname}/dom.d.ts`], OPTIONS);
program.getTypeChecker(); // which gives each node its parent
const sources = scripts.map((path) => program.getSourceFile(path));

const below = (node) => [node, ...node.getChildren().flatMap(below)];
const nodes = sources.flatMap(below);
const placeOf = (file, at) => `${file.fileName}:${file.getLineAndCharacterOfPosition(at).line + 1}`;

function typeErrors() {
  return sources
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .filter((found) => !asksForAnnotation(found) && !isWrongGuess(found))
    .map(({ file, start, messageText }) => `${placeOf(file, start)}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
}

// A script is loaded by a template, or by name through `offline.use`.
function unloadedScripts() {
  const uses = nodes.filter((node) => ts.isCallExpression(node) && node.expression.getText() === "offline.use");
  const loaded = uses.flatMap((call) => call.arguments.map(({ text }) => `offline/${text}.js`));
  const names = scripts.map((path) => path.split("/").slice(-2).join("/"));
  return names.filter((name) => !outside.includes(name) && !loaded.includes(name)).map((name) => `${name}: nothing loads it`);
}

// The compiler sees unused locals, but not what one script offers to the others: globals, members and methods.
function unusedOffers() {
  const isReturnedByModule = ({ parent: { parent } }) => ts.isReturnStatement(parent) && ts.isParenthesizedExpression(parent.parent.parent.parent);
  const isGlobal = (node) => ts.isSourceFile(ts.isVariableDeclaration(node) ? node.parent.parent.parent : node.parent);
  const isAssigned = (node) => ts.isBinaryExpression(node.parent) && node.parent.left === node && isGlobal(node.parent.parent);
  const isOffer = (node) => ts.isMethodDeclaration(node) || ts.isPropertyDeclaration(node) ||
    (ts.isShorthandPropertyAssignment(node) && isReturnedByModule(node)) ||
    (ts.isPropertyAccessExpression(node) && isAssigned(node)) ||
    ((ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node)) && isGlobal(node));
  const offers = nodes.filter(isOffer).map(({ name }) => name).filter(ts.isIdentifier);
  const mentions = nodes.filter((node) => ts.isIdentifier(node) && !offers.includes(node));
  const asMember = ({ parent }) => ts.isPropertyAccessExpression(parent) || ts.isBindingElement(parent);
  const isUsed = (offer) => outside.includes(`offline.${offer.text}(`) ||
    mentions.some((node) => node.text === offer.text && (asMember(node) || isGlobal(offer.parent)));
  return offers.filter((offer) => !isUsed(offer)).map((name) => `${placeOf(name.getSourceFile(), name.getStart())}: nothing uses ${name.text}`);
}

const problems = [...typeErrors(), ...unloadedScripts(), ...unusedOffers()];
console.log([...problems, `Checked ${scripts.length} scripts; problems: ${problems.length}`].join("\n"));
process.exitCode = problems.length ? 1 : 0;
