// TypeScript and JavaScript. TypeScript 5 has the API for references; TypeScript 7 checks a whole project in seconds.
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { ROOT } from "../../../__test__/support/programs.mjs";
import { messageOf } from "../errors.mjs";
import { npmInstalled } from "../registries.mjs";
import { codeOfBraces } from "../text.mjs";
import { outputOf, whileChanged, writeFiles } from "../tools.mjs";
import { definitionsIn } from "./scripts-outline.mjs";
import { hitsBy } from "./scripts-references.mjs";

const TSC = [process.execPath, join(ROOT, "node_modules/typescript/bin/tsc"), "--pretty", "false", "--singleThreaded"];

export const tsconfig = (include, options) => {
  const common = { noEmit: true, skipLibCheck: true, module: "preserve", target: "esnext", types: ["node"] };
  return JSON.stringify({ compilerOptions: { ...common, ...options }, include }, null, 2);
};

function judge(root, files, { libraries, checked }) {
  const ts = createRequire(import.meta.url)(join(npmInstalled("typescript-5.9.3", ["typescript@5.9.3"]), "typescript"));
  if (checked) {
    const options = { allowJs: true, checkJs: true, strict: false, noImplicitThis: true, module: "node16" };
    writeFiles(root, { "tsconfig.json": tsconfig(checked, options) });
  }
  fs.symlinkSync(libraries(), join(root, "node_modules"));
  const config = JSON.parse(fs.readFileSync(join(root, "tsconfig.json"), "utf8"));
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getCurrentDirectory: () => root,
    getCompilationSettings: () => options,
    getScriptFileNames: () => fileNames,
    getProjectVersion: () => "1",
    getScriptVersion: () => "1",
    getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(fs.readFileSync(name, "utf8")),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
  const judged = fileNames.map((name) => relative(root, name));
  const hitsOf = hitsBy(ts, service, root, judged);
  return {
    judged,
    definitions: judged.flatMap((path) =>
      definitionsIn(ts, service.getProgram().getSourceFile(join(root, path)), path),
    ),
    hitsOf,
    errors: (changes) => whileChanged(root, files, changes, () => errorsOf(root, { ...files, ...changes })),
  };
}

const errorsOf = (root, texts) =>
  [...outputOf(root, TSC).matchAll(/^(\S+)\((\d+),(\d+)\): error (TS\d+)/gm)]
    .filter(([, file]) => file in texts)
    .map(([, file, line, column, rule]) => ({
      file,
      message: messageOf(rule, texts[file], { line: line - 1, character: column - 1 }),
    }));

const scripts = {
  codeOf: codeOfBraces,
  comment: "// Checked again.",
  statement: "void 0;",
  optionalParameter: "added = 0",
  renamesParameters: true,
  local: /\b(?:const|let|var) (\w+) = /g,
  marker: (id) => `globalThis.reached?.add(${id});`,
  judge,
};

/** It has no `parameter`, since the compiler lets a call leave out any argument. */
export const javascript = { ...scripts, missesNames: true };

export const typescript = { ...scripts, parameter: "added: symbol", member: () => "added: symbol;" };

export function traceWithVitest(root) {
  const setup = `import { appendFileSync } from "node:fs"; import { afterAll, expect } from "vitest";
    globalThis.reached = new Set();
    const test = () => expect.getState().testPath.slice(process.cwd().length + 1);
    afterAll(() => appendFileSync("reached.txt", [...reached].map((id) => id + " " + test() + "\\n").join("")));`;
  const config = `export default { test: { setupFiles: ["./setup.mjs"], pool: "threads" },
    resolve: { alias: [{ find: /^zod($|\\/)/, replacement: process.cwd() + "/src/" }] } };`;
  writeFiles(root, { "setup.mjs": setup, "vitest.config.mjs": config });
  outputOf(root, [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--silent"]);
  return fs.readFileSync(join(root, "reached.txt"), "utf8");
}

/** All files share a process, so what runs while they load is put down to none. */
export const traceWithMocha = (words) => (root) => {
  const hooks = `const { appendFileSync } = require("node:fs"), root = process.cwd() + "/";
    exports.mochaHooks = {
      beforeEach() { globalThis.reached = new Set(); },
      afterEach() {
        const test = this.currentTest.file.slice(root.length);
        appendFileSync(root + "reached.txt", [...reached].map((id) => id + " " + test + "\\n").join(""));
      },
    };`;
  writeFiles(root, { "reached.cjs": hooks });
  const mocha = [process.execPath, "node_modules/mocha/bin/mocha.js", "--no-config", "--exit", "--reporter=dot"];
  const output = outputOf(root, [...mocha, "--require=./reached.cjs", ...words]);
  if (!fs.existsSync(join(root, "reached.txt"))) throw new Error(`mocha ran no test: ${output}`);
  return fs.readFileSync(join(root, "reached.txt"), "utf8");
};
