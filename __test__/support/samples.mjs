// Small projects with the kinds of use that real ones have. `lines` joins its arguments into a file.
export const lines = (...each) => `${each.join("\n")}\n`;

export const ROUTER = {
  "tsconfig.json": '{ "compilerOptions": { "paths": { "@app/*": ["./src/*"] } } } // as people save it',
  "src/compose.ts": lines(
    "export const compose = (steps: Function[], onError?: Function) => {",
    "  return (context: object) => steps.map((step) => step(context));",
    "};",
  ),
  "src/base.ts": lines(
    'import { compose } from "./compose";',
    "export class Base {",
    "  route(steps: Function[]) {",
    "    return compose(steps, console.error);",
    "  }",
    "  dispatch() {",
    "    // compose(nothing) is only a comment",
    '    return compose([])("compose()");',
    "  }",
    "}",
  ),
  "src/index.ts": lines('export { compose as chain } from "./compose.js";'),
  "src/combine.ts": lines('import { chain } from "@app/index";', "export const every = () => chain([]);"),
  "src/lazy.ts": lines(
    "export async function later() {",
    '  const { compose } = await import("./compose");',
    "  return compose([]);",
    "}",
  ),
  "src/mail.ts": lines(
    "export function compose(subject: string) {",
    "  return subject;",
    "}",
    'export const draft = () => compose("Hello");',
  ),
  "src/compose.test.ts": lines(
    'import { compose } from "./compose";',
    ...Array(6).fill('it("runs", () => compose([]));'),
  ),
  "src/mail.test.ts": lines('import { compose } from "./mail";', 'it("writes", () => compose("a"));'),
};

export const WEB_APP = {
  "src/web/__init__.py": lines("from .app import App as App"),
  "src/web/scaffold.py": lines(
    "class Scaffold:",
    "    def add_rule(self, rule, endpoint=None):",
    "        raise NotImplementedError",
    "",
    "    def route(self, rule):",
    "        return self.add_rule(rule, endpoint=rule)",
  ),
  "src/web/app.py": lines(
    "from .scaffold import Scaffold",
    "",
    "class App(Scaffold):",
    "    def __init__(self, name):",
    "        self.name = name",
    "",
    "    def add_rule(self, rule, endpoint=None):",
    "        return rule",
  ),
  "src/web/firewall.py": lines(
    "class Firewall:",
    "    def add_rule(self, rule):",
    "        return rule",
    "",
    "def close(wall: Firewall, anything):",
    '    wall.add_rule("deny")',
    '    anything.add_rule("deny")',
  ),
  "tests/conftest.py": lines("import pytest, web", "", "@pytest.fixture", "def app():", '    return web.App("test")'),
  "tests/test_basic.py": lines("def test_rule(app):", '    assert app.add_rule("/")'),
};

/** In each, `total` has one use in another file, beside a namesake's. */
export const CARTS = {
  Go: {
    files: {
      "go.mod": lines("module example.test/shop"),
      "cart/cart.go": lines(
        "package cart",
        "type Cart struct{}",
        "func (c *Cart) Total(tax int) int {",
        "\treturn tax",
        "}",
      ),
      "cart/cart_test.go": lines("package cart", "func TestNothing() {}"),
      "main.go": lines(
        "package main",
        'import "example.test/shop/cart"',
        "type Bill struct{}",
        "func (b Bill) Total(tax int) int { return tax }",
        "func pay(c *cart.Cart, b Bill) {",
        "\tb.Total(1)",
        "\tc.Total(1)",
        "}",
      ),
    },
    edit: ["cart/cart.go", "tax int)", "tax, tip int)"],
    note: "Cart.Total now takes other parameters. Not yet edited: main.go:7.",
  },
  Rust: {
    files: {
      "Cargo.toml": lines("[package]", 'name = "my-shop"'),
      "src/lib.rs": lines("mod cart;", "pub use cart::Cart;"),
      "src/cart.rs": lines("pub struct Cart;", "impl Cart {", "    pub fn total(&self, tax: u32) -> u32 { tax }", "}"),
      "tests/pay.rs": lines(
        "use my_shop::Cart;",
        "struct Bill;",
        "impl Bill { fn total(&self, tax: u32) {} }",
        "#[test] fn pay(cart: &Cart, bill: Bill) {",
        "    bill.total(1);",
        "    cart.total(1);",
        "    Cart::total(cart, 1, 2);",
        "}",
      ),
    },
    edit: ["src/cart.rs", "tax: u32)", "tax: u32, tip: u32)"],
    note: "Cart.total now takes other parameters. Not yet edited: tests/pay.rs:6.",
  },
  Java: {
    files: {
      "main/shop/Cart.java": lines(
        "package shop;",
        "public class Cart {",
        "  public int total() { return 0; }",
        "  public int total(int tax) { return tax; }",
        "}",
      ),
      "test/pay/PayTest.java": lines(
        "package pay;",
        "import shop.Cart;",
        "class PayTest {",
        "  int total(int tax) { return tax; }",
        "  void pay(Cart cart) {",
        "    total(cart.total());",
        "    cart.total(1);",
        "  }",
        "}",
      ),
    },
    edit: ["main/shop/Cart.java", "int tax)", "int tax, int tip)"],
    note: "Cart.total now takes other parameters. Not yet edited: test/pay/PayTest.java:7.",
  },
  JavaScript: {
    files: {
      "cart.js": lines("function total(tax) {", "  return tax;", "}", "module.exports = { total };"),
      "test/pay.js": lines(
        'const cart = require("../cart");',
        "const bill = { total(tax) {} };",
        "bill.total(1);",
        "cart.total(1);",
      ),
    },
    edit: ["cart.js", "(tax)", "(tip, tax)"],
    note: "total now takes other parameters. Not yet edited: test/pay.js:4.",
  },
};
