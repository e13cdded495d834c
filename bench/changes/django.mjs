// Django as a project of the stage, and its functions.
import { seeded } from "../../__test__/support/random.mjs";
import { PROJECTS } from "../projects.mjs";
import { python } from "./languages/python.mjs";
import { django } from "./projects/python.mjs";

PROJECTS.django = { source: django.source, sampleFile: "django/shortcuts.py", questions: ["get_object_or_404"] };

/** In a seeded order: the functions and methods that another file calls, and that no namesake or base stands in for. */
export function functionsOfDjango() {
  const [definitions, callers] = [new Map(), new Map()];
  const add = (map, name, value) => map.set(name, [...(map.get(name) ?? []), value]);
  for (const [path, text] of django.source().filter(([path]) => path.endsWith(".py"))) {
    const code = python.codeOf(text);
    for (const { 0: head, 1: indentation, 2: name, index } of code.matchAll(/^( *)(?:def|class) (\w+)(\(.*:\n)?/gm)) {
      const isWhole = head.includes("def ") && head.endsWith(":\n");
      const body = isWhole && { at: index + head.length, indentation: `${indentation}    ` };
      add(definitions, name, { path, name, body, order: seeded(name)() });
    }
    for (const [, overridden, attribute] of code.matchAll(/super\(\)\.(\w+)|^ {4}(\w+) = (?!classmethod)/gm)) {
      add(definitions, overridden ?? attribute, {});
    }
    for (const name of new Set(code.match(/\w+(?=\()/g))) add(callers, name, path);
  }
  const isCalled = ({ path, name }) => callers.get(name).some((caller) => caller !== path);
  return [...definitions.values()]
    .flatMap((found) => (found.length === 1 ? found : []))
    .filter((one) => one.body && one.path.startsWith("django/") && !one.name.startsWith("__") && isCalled(one))
    .sort((a, b) => a.order - b.order);
}
