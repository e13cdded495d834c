// Edits of a definition that is in use, and the files where the compiler then finds new errors.
import assert from "node:assert/strict";
import { BREAKING, casesOf } from "./mutations.mjs";
import { changesOf } from "./text.mjs";

const COUNT = 40;
/** Most definitions are used in their own file alone, and their edits tell least. */
const LOCAL_SHARE = 1 / 4;

export async function breaksIn({ subject, files, language, judge, definitions, referencesTo, brokenAfter }) {
  let local = 0;
  const breaks = await casesOf(
    Object.keys(BREAKING),
    definitions,
    subject.breaks ?? COUNT,
    async (kind, definition, made) => {
      const edited = (kind.endsWith("Parameter") && judge.signatureOf?.(definition)) || definition;
      const { path, name, owner } = edited;
      const edit = BREAKING[kind](edited, files[path], language);
      if (!edit) return undefined;
      const references = await referencesTo(definition);
      const isLocal = references.uses.every((use) => use.path === definition.path);
      if (references.uses.length === 0 || (isLocal && local > made.length * LOCAL_SHARE)) return undefined;
      local += Number(isLocal);
      const broken = await brokenAfter(changesOf(files, [{ path, edit }]), judge.suspectsOf?.(definition, references));
      // Where the compiler does not mind every name that is missing, a use without an error may be broken all the same.
      const isDoubted = language.missesNames && !kind.endsWith("Parameter");
      const doubts = [...references.undecided, ...(isDoubted ? references.uses : [])];
      const undecided = [...new Set(doubts.map((hit) => hit.path))].filter((one) => !broken.includes(one));
      return { kind, path, name, owner, edit, broken, undecided };
    },
  );
  assert.ok(
    breaks.some(({ broken }) => broken.length > 0),
    `no edit of ${subject.spec} gave an error`,
  );
  return breaks;
}
