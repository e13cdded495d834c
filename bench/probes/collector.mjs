// A pi extension whose `/collect` frees all that V8 can, so that what remains is memory in use.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export default function (pi) {
  pi.registerCommand("collect", {
    handler() {
      setFlagsFromString("--expose-gc");
      runInNewContext("gc")({ type: "major", execution: "sync", flavor: "last-resort" });
    },
  });
}
