import { join } from "node:path";
import { npmPackage } from "../../projects.mjs";
import { javascript, traceWithMocha, traceWithVitest, tsconfig, typescript } from "../languages/scripts.mjs";
import { debianSource, npmInstalled } from "../registries.mjs";
import { filesIn } from "../tools.mjs";

const NODE_TYPES = "@types/node@20.19.43";
const isOwnTypeScript = (path) => !/\.(test|d)\.tsx?$|\/(__)?tests?(__)?\//.test(path);

const TLDRAW = [
  "tldraw",
  ...["driver", "editor", "state", "state-react", "store", "sync", "sync-core", "tlschema", "utils", "validate"].map(
    (name) => `@tldraw/${name}`,
  ),
];
const folderOf = (name) => `packages/${name.replace("@tldraw/", "")}`;

/** The packages ship their source and tests. The root's two files, with the aliases, are not published. */
function tldrawSource() {
  const paths = Object.fromEntries(TLDRAW.map((name) => [name, [`./${folderOf(name)}/src/index.ts`]]));
  const options = { strict: true, jsx: "react-jsx", types: ["node", "vitest/globals"], paths };
  const manifest = { private: true, workspaces: ["packages/*"], scripts: { test: "vitest" } };
  return [
    ["package.json", JSON.stringify(manifest, null, 2)],
    ["tsconfig.json", tsconfig(["packages/*/src"], options)],
    ...TLDRAW.flatMap((name) =>
      filesIn(npmPackage(`${name}@5.4.2`), /^(package\.json|src\/.*\.tsx?)$/).map(([path, text]) => [
        join(folderOf(name), path),
        text,
      ]),
    ),
  ];
}

export const tldraw = {
  spec: "tldraw 5.4.2",
  language: "TypeScript",
  isLarge: true,
  source: tldrawSource,
  dialect: typescript,
  isOwn: isOwnTypeScript,
  libraries: () =>
    npmInstalled("tldraw-libraries", [
      NODE_TYPES,
      "@types/react@19.2.7",
      "@types/react-dom@19.2.3",
      "@testing-library/react@16.0.0",
      "@testing-library/dom@10.0.0",
      "@tiptap/core@3.12.1",
      "@tiptap/pm@3.12.1",
      "classnames@2.5.1",
      "eventemitter3@4.0.7",
      "idb@7.1.1",
      "radix-ui@1.4.2",
      "vitest@3.0.1",
    ]),
};

export const zod = {
  spec: "zod 3.25.76",
  language: "TypeScript",
  isLarge: false,
  source: () => [
    ...filesIn(npmPackage("zod@3.25.76"), /^(package\.json|src\/(?!.*benchmarks).*\.ts)$/),
    [
      "tsconfig.json",
      tsconfig(["src"], {
        strict: true,
        paths: { zod: ["./src/index.ts"], "zod/*": ["./src/*/index.ts", "./src/*.ts"] },
      }),
    ],
  ],
  dialect: typescript,
  isOwn: isOwnTypeScript,
  libraries: () => npmInstalled("zod-libraries", [NODE_TYPES, "vitest@3.0.1"]),
  trace: traceWithVitest,
};

const MOCHA = "mocha@10.8.2";

export const express = {
  spec: "express 4.18.2",
  language: "JavaScript",
  isLarge: false,
  source: () =>
    filesIn(
      debianSource("node-express", "node-express_4.18.2+~4.17.14.orig.tar.gz"),
      /^(package\.json|index\.js|(lib|test|examples)\/.*\.(js|tmpl|html|txt))$/,
    ),
  dialect: javascript,
  isOwn: (path) => path.startsWith("lib/"),
  checked: ["index.js", "lib", "test", "examples"],
  libraries: () => npmInstalled("express-libraries", [NODE_TYPES, "express@4.18.2"]),
};

export const eslint = {
  spec: "ESLint 6.4.0",
  language: "JavaScript",
  isLarge: true,
  // Debian's archive has the tests, but lacks generated source.
  source: () => [
    ...filesIn(npmPackage("eslint@6.4.0"), /^lib\//),
    ...filesIn(
      debianSource("eslint", "eslint_6.4.0~dfsg+~6.1.9.orig.tar.xz"),
      /^(package\.json|Makefile\.js|(bin|conf|messages|tools|tests\/(bin|lib|tools|fixtures))\/.*)$/,
    ),
  ],
  dialect: javascript,
  isOwn: (path) => path.startsWith("lib/"),
  checked: ["Makefile.js", "bin", "conf", "lib", "tools", "tests/bin", "tests/lib", "tests/tools"],
  // The published package brings the dependencies.
  libraries: () =>
    npmInstalled("eslint-libraries", [
      NODE_TYPES,
      MOCHA,
      "eslint@6.4.0",
      "chai@4.2.0",
      "cheerio@0.22.0",
      "common-tags@1.8.0",
      "esprima@4.0.1",
      "leche@2.3.0",
      "metro-memory-fs@0.54.1",
      "proxyquire@2.1.3",
      "shelljs@0.8.3",
      "sinon@7.4.2",
    ]),
  // The tests of `init` are left out, since they ask the npm registry.
  trace: traceWithMocha(["--timeout=20000", "--ignore=tests/lib/init/**", "tests/lib/**/*.js"]),
};
