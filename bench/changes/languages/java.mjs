// Java, judged by javac, which stays running so that a whole check takes seconds.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { readListing } from "../listing.mjs";
import { debianPackages } from "../registries.mjs";
import { codeOfBraces } from "../text.mjs";
import { errorsIn, whileChanged } from "../tools.mjs";

/** Without them, javac would not look inside a test's assertions. */
const LIBRARIES = [
  "junit4",
  "junit5",
  "libhamcrest-java",
  "libopentest4j-java",
  "libapiguardian-java",
  "libjsr305-java",
  "libgoogle-gson-java",
  "libjetty9-java",
  "libservlet-api-java",
];

function classPath() {
  const folder = join(
    debianPackages("java-libraries", () => LIBRARIES),
    "usr/share/java",
  );
  const jars = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  return jars.map(({ name }) => join(folder, name)).join(":");
}

export const java = {
  codeOf: codeOfBraces,
  comment: "// Checked again.",
  statement: "assert true;",
  parameter: "Void[][] added",
  member: () => "void added(Void[][] added);",
  renamesParameters: true,
  parameterName: / (\w+)$/,
  local: /^ +(?:final )?[\w<>[\]]+ (\w+) = /gm,

  async judge(root, files) {
    const flags = ["-XX:+UseSerialGC", "-Xms1g", "--add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED"];
    const sources = Object.keys(files).filter((path) => path.endsWith(".java"));
    const words = [...flags, join(import.meta.dirname, "Check.java"), classPath(), ...sources];
    const child = spawn("java", words, { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
    const exited = once(child, "exit");
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    async function ask(question) {
      child.stdin.write(`${question}\n`);
      for (const answer = []; ; ) {
        const { value, done } = await lines.next();
        if (done) throw new Error("javac has ended");
        if (value === "done") return answer.join("\n");
        answer.push(value);
      }
    }
    return {
      ...readListing(await ask("listing"), files, { countsBytes: false }),
      errors: (changes) =>
        whileChanged(root, files, changes, async () => errorsIn(await ask("errors"), /^error\t(.*)\t(.*)/gm)),
      close: () => child.stdin.end() && exited,
    };
  },
};
