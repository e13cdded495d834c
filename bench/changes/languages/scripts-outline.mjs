// The definitions of a TypeScript or JavaScript file: what is at its top, and the members of that.

export function definitionsIn(ts, source, path) {
  const definitions = [];

  function define(whole, declaration, name, kind, owner, value = declaration) {
    if (!name || !ts.isIdentifier(name)) return;
    const isCalled = ts.isFunctionLike(value) && !ts.isAccessor(value);
    definitions.push({
      path,
      name: name.text,
      owner,
      kind: kind ?? (isCalled ? (owner ? "method" : "function") : owner ? "field" : "constant"),
      at: name.getStart(),
      start: whole.getStart(),
      end: whole.end + (source.text[whole.end] === "," ? 1 : 0),
      body: value.body && ts.isBlock(value.body) ? value.body.getStart() + 1 : undefined,
      members: ts.isInterfaceDeclaration(value) ? value.members.pos : undefined,
      declaration,
    });
  }

  function defineMembers(value, owner) {
    if (ts.isClassLike(value) || ts.isInterfaceDeclaration(value) || ts.isTypeLiteralNode(value)) {
      for (const member of value.members) {
        define(member, member, member.name, undefined, owner, member.initializer);
        if (ts.isConstructorDeclaration(member)) defineConstructed(member, owner);
      }
    } else if (ts.isEnumDeclaration(value)) {
      for (const member of value.members) define(member, member, member.name, "enumMember", owner);
    } else if (ts.isObjectLiteralExpression(value)) {
      const methods = value.properties.filter((member) => ts.isFunctionLike(member.initializer ?? member));
      for (const member of methods) define(member, member, member.name, undefined, owner, member.initializer);
    }
  }

  function defineConstructed({ parameters, body, parent }, owner) {
    for (const one of parameters) {
      if (ts.isParameterPropertyDeclaration(one, one.parent)) define(one, one, one.name, "field", owner);
    }
    if (!path.endsWith(".js")) return;
    for (const statement of body.statements.filter(isAssignment)) {
      const { left } = statement.expression;
      const isDeclared = parent.members.some(({ name }) => name?.text === left.name.text);
      if (left.expression.getText() === "this" && !isDeclared) {
        define(statement, statement.expression, left.name, "field", owner);
      }
    }
  }

  const isAssignment = ({ expression }) =>
    expression?.operatorToken?.kind === ts.SyntaxKind.EqualsToken && ts.isPropertyAccessExpression(expression.left);
  const isImport = (value) => /^require\(/.test(value.getText());

  for (const statement of source.statements) {
    if (ts.isFunctionDeclaration(statement)) {
      define(statement, statement, statement.name, "function", null);
    } else if (ts.isVariableStatement(statement)) {
      const { declarations } = statement.declarationList;
      for (const one of declarations.filter(({ initializer }) => initializer && !isImport(initializer))) {
        define(declarations.length > 1 ? one : statement, one, one.name, undefined, null, one.initializer);
        defineMembers(one.initializer, one.name.text);
      }
    } else if (isAssignment(statement)) {
      const { left, right } = statement.expression;
      const object = left.expression.getText().replace(/\.prototype$/, "");
      const owner = /^(module|exports|module\.exports)$/.test(object) ? null : object;
      if (left.getText() === "module.exports") defineMembers(right, right.name?.text ?? null);
      else if (!isImport(right)) define(statement, statement.expression, left.name, undefined, owner, right);
    } else if (statement.name && !ts.isModuleDeclaration(statement)) {
      define(statement, statement, statement.name, "type", null);
      defineMembers(statement.type ?? statement, statement.name.text);
    }
  }
  // Overloads, or a getter and its setter, are one thing to their callers.
  const twinsOf = ({ name, owner }) => definitions.filter((other) => other.name === name && other.owner === owner);
  return definitions
    .filter((one) => twinsOf(one)[0] === one)
    .map((one) => ({ ...one, isRepeated: twinsOf(one).length > 1 }));
}
