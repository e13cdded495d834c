// C. libclang binds the names; gcc and the symbols of its object files say what an edit breaks.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { readListing } from "../listing.mjs";
import { pipInstalled } from "../registries.mjs";
import { codeOfBraces, memoized, offsetsOf } from "../text.mjs";
import { errorsIn, outputOf, run, whileChanged } from "../tools.mjs";

/** Errors since C99, of which gcc 12 only warns. */
const STRICT = ["implicit-function-declaration", "implicit-int", "int-conversion", "incompatible-pointer-types"].map(
  (name) => `-Werror=${name}`,
);

export const c = {
  codeOf: codeOfBraces,
  comment: "/* Checked again. */",
  statement: "(void)0;",
  parameter: "double **added",
  noParameters: "void",
  renamesParameters: true,
  parameterName: /[ *](\w+)$/,
  local: /^ +(?:int|long|size_t|char|double) \*?(\w+) = /gm,

  judge(root, files, { flags, isCompiled }) {
    const listing = listingOf(root, files, flags, Object.keys(files).filter(isCompiled));
    const errorsOf = compilerOf(root, flags);
    const macros = listing.definitions.filter(({ path, start }) => files[path][start] === "#");
    const mentions = (text, words) => [...words].some((word) => offsetsOf(text, word).length > 0);
    return {
      ...listing,
      suspectsOf({ name }) {
        const words = new Set([name]);
        for (const word of words) {
          for (const one of macros) if (mentions(files[one.path].slice(one.at, one.end), [word])) words.add(one.name);
        }
        return listing.judged.filter((path) => mentions(files[path], words));
      },
      /** Callers in other files are checked against the prototype, so that is where parameters change. */
      signatureOf(definition) {
        const [path, at] = [...listing.kinOf(definition).family][0]?.split(":") ?? [];
        return path ? { ...definition, path, at: Number(at) } : definition;
      },
      errors(changes, paths) {
        const units = paths.filter(isCompiled);
        return errorsOf(units, Object.keys(changes).filter(isCompiled), (check) =>
          whileChanged(root, files, changes, check),
        );
      },
    };
  },
};

function listingOf(cwd, files, flags, units) {
  const builtIn = run(cwd, ["gcc", "-print-file-name=include"]).trim();
  const words = [join(import.meta.dirname, "c-outline.py"), ...flags, "-isystem", builtIn];
  const env = { ...process.env, PYTHONPATH: pipInstalled("libclang-18.1.1", ["libclang==18.1.1"]) };
  const options = { cwd, env, input: units.join("\n"), encoding: "utf8", maxBuffer: 1 << 30 };
  return readListing(execFileSync("python3", words, options), files, { countsBytes: true });
}

function compilerOf(root, flags) {
  function symbolsOf(unit) {
    if (outputOf(root, ["gcc", "-c", "-w", "-o", "unit.o", ...flags, unit])) return undefined;
    const listed = (option) => run(root, ["nm", "--just-symbols", "--extern-only", option, "unit.o"]).split("\n");
    return { given: listed("--defined-only"), needed: listed("--undefined-only") };
  }
  const pristine = memoized(symbolsOf);

  return async (units, edited, whileEdited) => {
    const before = new Map(edited.map((unit) => [unit, pristine(unit)?.given ?? []]));
    const { output, lost } = await whileEdited(() => ({
      output: outputOf(root, ["gcc", "-fsyntax-only", "-ftrack-macro-expansion=0", ...STRICT, ...flags, ...units]),
      lost: [...before].flatMap(([unit, given]) => {
        const left = symbolsOf(unit)?.given ?? given;
        return given.filter((symbol) => !left.includes(symbol));
      }),
    }));
    const unlinked = units.filter((unit) => lost.some((symbol) => pristine(unit)?.needed.includes(symbol)));
    return [
      ...errorsIn(output, /^(\S+?):\d+:\d+: (error)/gm),
      ...unlinked.map((file) => ({ file, message: "undefined reference" })),
    ];
  };
}
