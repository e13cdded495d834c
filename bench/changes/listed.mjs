// Reads the places in an answer of `uses`. Those that it calls unlikely are not listed for the model, so do not count.

export const lineOf = ({ path, line }) => `${path}:${line}`;

/** The places of an answer, under the definition that they surely use, or else under "possible" or "unlikely". */
function read(answer) {
  const groups = new Map();
  for (const part of answer.split("\n\n")) {
    const [heading, ...lines] = part.split("\n");
    const key =
      heading.match(/^(Possible|Unlikely)[,:]/)?.[1].toLowerCase() ?? heading.match(/ is defined at (.*?:\d+)/)?.[1];
    if (!key) continue;
    const places = groups.get(key) ?? groups.set(key, []).get(key);
    places.push(...lines.flatMap((line) => line.match(/^\S.*?:\d+(?=[: ])/) ?? []));
  }
  return groups;
}

export async function placesOf(session, definition) {
  const { path, owner, name } = definition;
  const { text } = await session.command(`uses ${path}#${owner ? `${owner}.` : ""}${name}`, [], async () => false);
  const groups = read(text);
  const [possible, unlikely] = ["possible", "unlikely"].map((key) => {
    const places = new Set(groups.get(key));
    groups.delete(key);
    return places;
  });
  // An overload or an assignment is listed under the first definition of its name.
  const sure = new Set(groups.get(lineOf(definition)) ?? [...groups.values()].flat());
  return { sure, possible, unlikely, listed: new Set([...groups.keys(), ...[...groups.values()].flat(), ...possible]) };
}
