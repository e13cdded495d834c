import { java } from "../languages/java.mjs";
import { debianSource } from "../registries.mjs";
import { filesIn } from "../tools.mjs";

const maven = (builtPackage, archive) => ({
  language: "Java",
  source: () => filesIn(debianSource(builtPackage, archive), /^(pom\.xml|src\/(main|test)\/java\/.*\.java)$/),
  dialect: java,
  isOwn: (path) => path.startsWith("src/main/"),
});

export const jsoup = { ...maven("libjsoup-java", "jsoup_1.15.3.orig.tar.xz"), spec: "jsoup 1.15.3", isLarge: false };

export const commonsMath = {
  ...maven("libcommons-math3-java", "commons-math3_3.6.1.orig.tar.xz"),
  spec: "Commons Math 3.6.1",
  isLarge: true,
};

export const commonsCollections = {
  ...maven("libcommons-collections4-java", "libcommons-collections4-java_4.2.orig.tar.xz"),
  spec: "Commons Collections 4.2",
  isLarge: true,
};
