// Edits of a definition that is in use, and the files where the compiler then finds new errors.
import assert from "node:assert/strict";
import { BREAKING, casesOf } from "./mutations.mjs";
import { changesOf, offsetsOf } from "./text.mjs";

const COUNT = 40;
/** Most definitions are used in their own file alone, and their edits tell least. */
const LOCAL_SHARE = 1 / 4;

/** Each is a kind of edit, and the name that is changed throughout the project along with it, as `sed` would. */
const TWO_AT_ONCE = {
  renameWithParameter: { kind: "addedParameter", renamed: ({ name }) => name },
  renameWithOwner: { kind: "rename", renamed: ({ owner }) => owner },
};

/** None for a name that several things have, or that a file is named after. */
function renamesOf(name, files, { judged, definitions }) {
  const isPlain = definitions.filter((one) => one.name === name).length === 1;
  if (!isPlain || judged.some((path) => offsetsOf(path, name).length > 0)) return [];
  return judged.flatMap((path) =>
    offsetsOf(files[path] ?? "", name).map((from) => ({
      path,
      edit: { from, to: from + name.length, text: `${name}Anew` },
    })),
  );
}

export async function breaksIn({ subject, files, language, judge, definitions, referencesTo, brokenAfter }) {
  let local = 0;
  const breaks = await casesOf(
    Object.keys({ ...BREAKING, ...TWO_AT_ONCE }),
    definitions,
    subject.breaks ?? COUNT,
    async (label, definition, made) => {
      const { kind, renamed } = TWO_AT_ONCE[label] ?? { kind: label };
      const edited = (kind.endsWith("Parameter") && judge.signatureOf?.(definition)) || definition;
      const { path, name, owner } = edited;
      const edit = BREAKING[kind](edited, files[path], language);
      const others = edit && renamed?.(edited) ? renamesOf(renamed(edited), files, judge) : [];
      if (!edit || (renamed && others.length === 0)) return undefined;
      const references = await referencesTo(definition);
      const isLocal = references.uses.every((use) => use.path === definition.path);
      if (references.uses.length === 0 || (isLocal && local > made.length * LOCAL_SHARE)) return undefined;
      local += Number(isLocal);
      const changes = changesOf(files, [{ path, edit }, ...others]);
      const broken = await brokenAfter(changes, judge.suspectsOf?.(definition, references));
      // Where the compiler does not mind every name that is missing, a use without an error may be broken all the same.
      const isDoubted = language.missesNames && !kind.endsWith("Parameter");
      const doubts = [...references.undecided, ...(isDoubted ? references.uses : [])];
      const undecided = [...new Set(doubts.map((hit) => hit.path))].filter((one) => !broken.includes(one));
      return { kind: label, path, name, owner, edit, others, broken, undecided };
    },
  );
  assert.ok(
    breaks.some(({ broken }) => broken.length > 0),
    `no edit of ${subject.spec} gave an error`,
  );
  return breaks;
}
