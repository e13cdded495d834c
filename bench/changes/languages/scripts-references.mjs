// Sorts what TypeScript's "find references" gives, which mixes a member's uses with those of its whole family.
import { join, relative } from "node:path";
import { offsetsOf, placeOf } from "../text.mjs";

export function hitsBy(ts, service, root, judged) {
  const program = service.getProgram();
  const checker = program.getTypeChecker();
  const sources = new Map(judged.map((path) => [path, program.getSourceFile(join(root, path))]));

  /** A key in a literal, a pattern or a tag stands for the property of the type that is expected there. */
  function propertyFor({ parent, text }) {
    const holder = parent.parent;
    const isPattern = ts.isObjectBindingPattern(holder);
    const type = isPattern ? checker.getTypeAtLocation(holder) : checker.getContextualType(holder);
    const types = type?.isUnion() ? type.types : type ? [type] : [];
    return types.flatMap((one) => checker.getPropertyOfType(checker.getApparentType(one), text) ?? []);
  }

  const isKey = (node) =>
    ts.isBindingElement(node.parent)
      ? ts.isObjectBindingPattern(node.parent.parent) && (node.parent.propertyName ?? node.parent.name) === node
      : node.parent.name === node &&
        (ts.isJsxAttribute(node.parent) || ts.isObjectLiteralExpression(node.parent.parent));

  function declarationsAt(node) {
    const symbols = isKey(node) ? propertyFor(node) : [checker.getSymbolAtLocation(node)];
    if (ts.isShorthandPropertyAssignment(node.parent)) {
      symbols.push(checker.getShorthandAssignmentValueSymbol(node.parent));
    }
    const withAliased = (one) => (one.flags & ts.SymbolFlags.Alias ? [checker.getAliasedSymbol(one)] : [one]);
    return symbols
      .filter(Boolean)
      .flatMap(withAliased)
      .flatMap((one) => checker.getRootSymbols(one))
      .flatMap(({ declarations }) => declarations ?? [])
      .filter((one) => !ts.isIndexSignatureDeclaration(one));
  }

  /** As in `{ name }` and `exports.name = name`, which make a property of what is declared elsewhere. */
  function passesOn(declaration, isOwn) {
    const value = ts.isShorthandPropertyAssignment(declaration)
      ? declaration.name
      : (declaration.initializer ?? declaration.right ?? declaration.parent?.right);
    return value !== undefined && ts.isIdentifier(value) && declarationsAt(value).some(isOwn);
  }

  function verdictOn(node, definition, isFound) {
    const isOwn = (one) => ts.getNameOfDeclaration(one) === ts.getNameOfDeclaration(definition.declaration);
    if (ts.findAncestor(node, ts.isJSDoc)) return isFound ? "undecided" : undefined;
    const declarations = declarationsAt(node);
    const { parent } = node;
    const isDeclared = ts.isFunctionLike(parent) || ts.isInterfaceDeclaration(parent) || ts.isClassElement(parent);
    const isImplemented = definition.kind === "method" && isKey(node) && !ts.isBindingElement(parent);
    if (declarations.some(isOwn)) return (isDeclared && parent.name === node) || isImplemented ? "family" : "use";
    // The search takes `module.exports = make()` for an alias of `make`, so another name needs the checker's word.
    if (isFound) return definition.owner ? "family" : node.text === definition.name ? "use" : "undecided";
    const passing = declarations.filter((one) => !ts.isVariableDeclaration(one) && passesOn(one, isOwn));
    if (passing.length > 0) return passing.some(isExported) ? "use" : "family";
    return declarations.length === 0 ? "undecided" : undefined;
  }

  const isExported = (one) => /^(module\.)?exports\b/.test(ts.findAncestor(one, ts.isStatement).getText());

  /** "Find references" stops at a `require` that gives a module's one function another name. */
  function requiredAs(source, definition) {
    const isOwn = ({ declaration }) => declaration === definition.declaration;
    return [...source.text.matchAll(/([\w$]+)\s*=\s*require\([^)]*\)(?![.(])/g)]
      .filter(({ 1: name }) => name !== definition.name)
      .map(({ index }) => ts.getTouchingPropertyName(source, index))
      .filter((node) => ts.isIdentifier(node) && checker.getTypeAtLocation(node).getCallSignatures().some(isOwn));
  }

  function usesAsRequired(path, source, definition) {
    const symbolAt = (offset) => checker.getSymbolAtLocation(ts.getTouchingPropertyName(source, offset));
    return requiredAs(source, definition).flatMap((variable) =>
      offsetsOf(source.text, variable.text)
        .filter((offset) => symbolAt(offset) === checker.getSymbolAtLocation(variable))
        .map((offset) => ({ path, offset, verdict: "use" })),
    );
  }

  return (definition) => {
    const found = new Map();
    for (const { references } of service.findReferences(join(root, definition.path), definition.at) ?? []) {
      for (const { fileName, textSpan } of references) {
        const path = relative(root, fileName);
        found.set(placeOf(path, textSpan.start), { path, offset: textSpan.start });
      }
    }
    const words = [...sources].flatMap(([path, { text }]) =>
      offsetsOf(text, definition.name).map((offset) => [placeOf(path, offset), { path, offset }]),
    );
    const renamed = [...sources].flatMap(([path, source]) => usesAsRequired(path, source, definition));
    const named = [...new Map([...words, ...found])].flatMap(([place, { path, offset }]) => {
      if (!sources.has(path) || place === placeOf(definition.path, definition.at)) return [];
      const node = ts.getTouchingPropertyName(sources.get(path), offset);
      const isName = ts.isIdentifier(node) && node.getStart() === offset;
      const isQuotedName = found.has(place) && ts.isStringLiteralLike(node) && node.text === definition.name;
      return isName || isQuotedName ? [{ path, offset, verdict: verdictOn(node, definition, found.has(place)) }] : [];
    });
    return [...named, ...renamed];
  };
}
