export const naga = {},
  regexSyntax = {};
