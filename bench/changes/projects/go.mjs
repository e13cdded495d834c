import { go, moduleFolder, traceWithGo } from "../languages/go.mjs";
import { filesIn } from "../tools.mjs";

const goModule = (module, pattern) => ({
  language: "Go",
  source: () => filesIn(moduleFolder(module), pattern),
  dialect: go,
  module,
  isOwn: (path) => !/_test\.go$|(^|\/)testdata\//.test(path),
});

export const gin = {
  ...goModule("github.com/gin-gonic/gin", /\.(go|mod|tmpl|pem)$/),
  spec: "gin 1.8.1",
  isLarge: false,
  trace: traceWithGo,
};

/** Without gopls, which is a module of its own, and the programs that its tests take as data. */
export const tools = {
  ...goModule("golang.org/x/tools", /^(?!gopls\/|(.*\/)?testdata\/).*\.(go|mod)$/),
  spec: "golang.org/x/tools 0.5.0",
  isLarge: true,
};

export const net = { ...goModule("golang.org/x/net", /\.(go|mod)$/), spec: "golang.org/x/net 0.7.0", isLarge: true };
