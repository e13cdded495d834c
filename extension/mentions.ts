import type { AutocompleteProvider } from "@earendil-works/pi-tui";
import type { Session } from "../index.js";

/** Our symbols, after whatever pi and other extensions offer. pi inserts them as it does a file. */
export async function withSymbols(
  current: AutocompleteProvider,
  core: Session,
  ...asked: Parameters<AutocompleteProvider["getSuggestions"]>
): ReturnType<AutocompleteProvider["getSuggestions"]> {
  const [lines, row, column] = asked;
  const symbols = core.suggestMentions((lines[row] ?? "").slice(0, column)).catch(() => undefined);
  const [theirs, ours] = await Promise.all([current.getSuggestions(...asked), symbols]);
  if (!ours?.items.length || (theirs && theirs.prefix !== ours.prefix)) return theirs;
  return { prefix: ours.prefix, items: [...(theirs?.items ?? []), ...ours.items] };
}
