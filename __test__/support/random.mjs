// Numbers that the seed alone decides.
import { createHash } from "node:crypto";

/** Gives a function for the next number from 0 up to 1. */
export function seeded(seed) {
  let index = 0;
  return () => createHash("sha256").update(`${seed}:${index++}`).digest().readUInt32BE() / 2 ** 32;
}
