// Reads what a program built on a compiler's library prints, one fact a line, with tabs between the fields:
//   judged  PATH
//   define  PATH KIND NAME OWNER AT START END BODY MEMBERS   (an absent offset is -1)
//   bind    PLACE TARGET
//   kin     TARGET TARGET
// A place is PATH:OFFSET. A target is the place of a declaration's name, or any other text if it has none here.
import { relativesBy } from "./references.mjs";
import { offsetOfByte, placeOf } from "./text.mjs";

export function readListing(listing, files, { countsBytes }) {
  const offsetOf = (path, number) => (countsBytes ? offsetOfByte(files[path], Number(number)) : Number(number));
  function keyOf(target) {
    const [path, number] = target.split(":");
    return path in files ? placeOf(path, offsetOf(path, number)) : target;
  }
  const [judged, definitions, pairs, bound] = [new Set(), [], [], new Map()];
  const readers = {
    judged: (path) => path in files && judged.add(path),
    define(path, kind, name, owner, ...numbers) {
      if (!(path in files)) return;
      const [at, start, end, body, members] = numbers.map((one) => (one < 0 ? undefined : offsetOf(path, one)));
      definitions.push({ path, kind, name, owner: owner || null, at, start, end, body, members });
    },
    bind(place, target) {
      const key = keyOf(place);
      bound.set(key, [...(bound.get(key) ?? []), keyOf(target)]);
    },
    kin: (...targets) => pairs.push(targets.map(keyOf)),
  };
  for (const line of listing.split("\n").filter(Boolean)) {
    const [fact, ...fields] = line.split("\t");
    readers[fact](...fields);
  }
  const relativesOf = relativesBy(pairs);
  return {
    judged: [...judged].sort(),
    definitions,
    targetsAt: (path, offset) => bound.get(placeOf(path, offset)) ?? [],
    kinOf({ path, at, name, owner, kind }) {
      const place = placeOf(path, at);
      const overloads = definitions
        .filter((one) => kind === "method" && one.path === path && one.name === name && one.owner === owner)
        .map((one) => placeOf(path, one.at))
        .flatMap((other) => [other, ...relativesOf(other)]);
      return { own: new Set([place]), family: new Set(relativesOf(place)), overloads: new Set(overloads) };
    },
  };
}
