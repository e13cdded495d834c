// Mistakes that can be put into the lines that a commit wrote. All is told from the text, by nothing of the product's.
import { dirname } from "node:path";

const INVENTED = "inventedName";
const misspelled = (word) => `${word}${word.at(-1)}`;
const NOT_A_NAME =
  "(?:self|this|super|while|catch|switch|return|import|async|await|typeof|function|func|constructor)\\b";
const CALLEE = "(?<!(?:def|function|func|fn|class) )\\b\\w{3,}\\(";

/**
 * Each pattern finds what may go wrong, and its function gives the wrong text. A pattern reads the code without its
 * strings and comments, unless it is for imports.
 */
const SHARED = {
  name: [
    new RegExp(
      `(?<![\\w.$#]|(?:def|function|func|fn|class|import|from) )(?!${NOT_A_NAME})[A-Za-z_]\\w{3,}(?=[(.])`,
      "g",
    ),
    misspelled,
  ],
  member: [/(?<=[\w)]\.)(?<!^(?:import|from|package) .*)[A-Za-z_]\w{2,}/gm, misspelled],
  tooMany: [new RegExp(`(?<=${CALLEE})(?=[\\w.]+[,)])`, "g"), () => "0, 0, 0, "],
  tooFew: [new RegExp(`(?<=${CALLEE})[\\w.]+(?:, [\\w.]+)*(?=\\))`, "g"), () => ""],
};
const swapped = (lines) => lines.split("\n").reverse().join("\n");
const twice = (text) => `${text}\n${text}`;
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const ofModules = (pattern) => ({ module: [pattern, misspelled], letterCase: [pattern, capitalised] });

const SCRIPTS = {
  ...SHARED,
  ...ofModules(/(?<=from ["']\.[\w./-]*\/)[a-z][\w-]*(?=[\w.]*["'])/g),
  lostImport: [/^import .* from .*\n/gm, () => ""],
  package: [/^(?=import )/gm, () => `import "invented-package";\n`],
  export: [/(?<=^import (?:type )?\{)/gm, () => ` ${INVENTED},`],
  unbound: [/^( +)(?:const|let) (\w+) = .*[^{([,>\n]\n\1\S.*\b\2\b.*[^{([,>\n]$/gm, swapped],
  field: [/^[ \t]+\w+(?:: .*)?,\n/gm, () => ""],
  duplicate: [/^(?:export )?(?:async )?(?:function|class|const) .*\{\n(?:(?:[ \t].*)?\n)*\}.*\n/gm, twice],
};

export const SLIPS = {
  py: {
    ...SHARED,
    ...ofModules(/(?<=^ *from [\w.]*\.)[a-z]\w*(?= import)/gm),
    lostImport: [/^(?:from \S+ )?import [^(\n]*\n/gm, () => ""],
    package: [/^(?=import |from [^_])/gm, () => "import invented_package\n"],
    export: [/(?<=^ *from [^_]\S* import )(?=\w)/gm, () => `${INVENTED}, `],
    unbound: [/^( +)(\w+) = .*[^([{,\n]\n\1\S.*\b\2\b.*[^([{,:\n]$/gm, swapped],
    keyword: [/(?<=^(?! *def ).*\w\((?:.*, )?)\w+(?==[^=])/gm, misspelled],
    duplicate: [/^( *)def .*:\n(?:(?:\1 .*)?\n)+/gm, twice],
  },
  ts: SCRIPTS,
  js: SCRIPTS,
  go: {
    ...SHARED,
    ...ofModules(/(?<=^\t"\w+\.[\w./]*\/)[a-z]\w*(?="$)/gm),
    lostImport: [/^\t"[\w./]+"\n/gm, () => ""],
    package: [/^(?=\t"[\w./]+"$)/gm, () => `\t_ "example.org/invented"\n`],
    unbound: [/^(\t+)(\w+) := .*[^{(,\n]\n\1\S.*\b\2\b.*[^{(,\n]$/gm, swapped],
    duplicate: [/^func .*\{\n(?:(?:\t.*)?\n)*\}\n/gm, twice],
  },
  java: {
    ...SHARED,
    lostImport: [/^import .*\n/gm, () => ""],
    export: [/(?<=^import [\w.]*\.)\w+(?=;)/gm, misspelled],
    duplicate: [/^( +)(?:public|private|protected) .*\) \{\n(?:(?:\1 .*)?\n)*\1\}\n/gm, twice],
  },
  rs: {
    ...SHARED,
    lostImport: [/^ *use .*;\n/gm, () => ""],
    export: [/(?<=^ *use .*::)\w+(?=;)/gm, misspelled],
    duplicate: [/^( *)(?:pub )?fn .*\{\n(?:(?:\1 .*)?\n)*\1\}\n/gm, twice],
  },
};

export const readsStrings = (kind) => ["module", "letterCase", "lostImport", "package", "duplicate"].includes(kind);

/** Each gives the file's text with an import of something that imports the file. `grep` gives the files with a pattern. */
export const CYCLES = {
  py(path, text, grep, read) {
    const moduleOf = (file) => file.replace(/^src\/|\.py$/g, "").replaceAll("/", ".");
    const own = moduleOf(path);
    const importer = grep(`^from (${own}|\\.${own.split(".").at(-1)}) import`, `${dirname(path)}/*.py`).find(
      (file) => file !== path && /^(?:def|class) /m.test(read(file)),
    );
    const name = importer && read(importer).match(/(?<=^(?:def|class) )\w+/m)[0];
    return name && text.replace(/^(?=import |from [^_])/m, `from ${moduleOf(importer)} import ${name}\n`);
  },
  go(path, text, grep, read) {
    const module = read("go.mod").match(/(?<=^module )\S+/m)[0];
    const importer = grep(`^\\s"${module}/${dirname(path)}"$`, "*.go").find(
      (file) => !file.endsWith("_test.go") && !/^package main/m.test(read(file)),
    );
    return importer && text.replace(/^import \(\n/m, `$&\t_ "${module}/${dirname(importer)}"\n`);
  },
};
