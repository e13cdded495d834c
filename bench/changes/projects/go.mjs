export const gin = {},
  tools = {};
