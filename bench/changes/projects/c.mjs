import { c } from "../languages/c.mjs";
import { debianSource } from "../registries.mjs";
import { filesIn } from "../tools.mjs";

/** `release.h` is made by the build, and the others are included by `ae.c`. */
const NOT_ALONE = /\/(release|ae_\w+)\.c$/;

export const redis = {
  spec: "Redis 7.0.15",
  language: "C",
  isLarge: true,
  source: () =>
    filesIn(
      debianSource("redis-tools", "redis_7.0.15.orig.tar.gz"),
      /^(Makefile|src\/(Makefile|[^/]*\.[ch])|deps\/(hiredis|linenoise|lua\/src|hdr_histogram)\/[^/]*\.[ch])$/,
    ),
  dialect: c,
  isOwn: (path) => path.startsWith("src/"),
  isCompiled: (path) => /^src\/.*\.c$/.test(path) && !NOT_ALONE.test(path),
  flags: [
    "-std=gnu11",
    "-DREDIS_STATIC=",
    // libclang cannot read gcc's `stdatomic.h`.
    "-D__STDC_NO_ATOMICS__",
    ...["hiredis", "linenoise", "lua/src", "hdr_histogram"].map((folder) => `-Ideps/${folder}`),
  ],
};
