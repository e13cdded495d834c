import { python, traceWithPytest } from "../languages/python.mjs";
import { sdist } from "../registries.mjs";
import { filesIn } from "../tools.mjs";

export const django = {
  spec: "Django 5.1.4",
  language: "Python",
  isLarge: true,
  source: () => filesIn(sdist("django", "5.1.4"), /^(pyproject\.toml|setup\.cfg|tox\.ini|(django|tests)\/.*\.py)$/),
  dialect: python,
  isOwn: (path) => path.startsWith("django/"),
  importRoots: ["tests"],
};

const pallets = (name, version) => ({
  spec: `${name} ${version}`,
  language: "Python",
  isLarge: false,
  source: () => filesIn(sdist(name, version), /^(pyproject\.toml|(src|tests)\/.*\.(py|html|txt|toml|json))$/),
  dialect: python,
  isOwn: (path) => path.startsWith("src/"),
  importRoots: ["src"],
  trace: traceWithPytest,
});

export const flask = pallets("flask", "3.1.0");
export const click = pallets("click", "8.1.8");
