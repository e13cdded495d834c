// The projects that the analysis is scored on. Nobody reads the cases of those kept out while changing it.
// Beside its source a subject has the `dialect` that judges it, `isOwn` for the files whose definitions are asked
// about, and `trace` if its tests are quick.
import { redis } from "./projects/c.mjs";
import { gin, net, tools } from "./projects/go.mjs";
import { commonsCollections, commonsMath, jsoup } from "./projects/java.mjs";
import { click, django, flask } from "./projects/python.mjs";
import { naga, regexSyntax } from "./projects/rust.mjs";
import { eslint, express, tldraw, zod } from "./projects/scripts.mjs";

export const TUNED_ON = {
  django,
  tldraw,
  redis,
  "x-net": net,
  "commons-collections": commonsCollections,
  flask,
  zod,
  express,
  gin,
  jsoup,
  "regex-syntax": regexSyntax,
};
export const KEPT_OUT = { eslint, "x-tools": tools, naga, "commons-math": commonsMath, click };
