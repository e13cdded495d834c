const [major, minor] = process.versions.node.split(".").map(Number);

/** An older Node gets an older pi. */
export const RUNS_CURRENT_PI = major > 22 || (major === 22 && minor >= 19);
