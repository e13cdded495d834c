export const commonsMath = {},
  jsoup = {};
