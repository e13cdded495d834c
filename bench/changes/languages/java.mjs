import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cached, errorsIn, filesIn, outputOf, run } from "../tools.mjs";

const ARCHIVE = "jsoup_1.15.3.orig.tar.xz";

/** Debian keeps a package's source beside the package. */
const unpacked = () =>
  cached("jsoup-1.15.3", (folder) => {
    const [address] = run(folder, ["apt-get", "download", "--print-uris", "libjsoup-java"]).match(/(?<=')[^']+/);
    run(folder, ["curl", "--fail", "--location", "--remote-name", new URL(ARCHIVE, address).href]);
    run(folder, ["tar", "xf", ARCHIVE, "--strip-components=1"]);
  });

/** Without them, javac would not look inside a test's assertions. */
const libraries = () =>
  cached("jsoup-libraries", (folder) => {
    const names = [
      "junit5",
      "libopentest4j-java",
      "libapiguardian-java",
      "libjsr305-java",
      "libgoogle-gson-java",
      "libjetty9-java",
      "libservlet-api-java",
    ];
    run(folder, ["apt-get", "download", ...names]);
    for (const name of readdirSync(folder)) run(folder, ["dpkg-deb", "--extract", name, "."]);
  });

export const jsoup = {
  language: "Java",
  spec: "jsoup 1.15.3",
  source: () => filesIn(unpacked(), /^src\/(main|test)\/java\/.*\.java$/),
  isTest: (path) => path.startsWith("src/test/"),
  parameter: "Void[][] added",

  errors(root) {
    const files = filesIn(root, /\.java$/).map(([path]) => path);
    const toTheEnd = ["-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW"];
    const quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none"];
    const output = outputOf(root, [
      "javac",
      "-encoding",
      "UTF-8",
      "-d",
      "built",
      "-cp",
      join(libraries(), "usr/share/java/*"),
      ...toTheEnd,
      ...quick,
      ...files,
    ]);
    return errorsIn(output, /^(\S+?):\d+: error: (.*)/gm);
  },
};
