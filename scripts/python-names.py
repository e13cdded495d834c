"""Writes the table of what each module of Python's standard library may hold, in any version and on any system.

    python3 scripts/python-names.py TYPESHED/stdlib OLDEST_PYTHON NEWEST_PYTHON

typeshed's stubs have the documented names of every system, and the interpreters have the others.
"""

import ast
import json
import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).parent.parent / "crates/analysis/src/languages/python/standard.txt"
# Other code adds names to these or takes their place, or loading them does something.
LEFT_OUT = "antigravity builtins distutils encodings ensurepip lib2to3 site sys this turtle typing_extensions".split()
LIST_NAMES = """
import importlib, json, pkgutil, sys
found = {}
for name in json.load(sys.stdin):
    try:
        module = importlib.import_module(name)
    except Exception:
        continue
    found[name] = dir(module) + [it.name for it in pkgutil.iter_modules(getattr(module, "__path__", []))]
print(json.dumps(found))
"""


def names_in(body: list[ast.stmt], module: str, stubs: dict[str, Path]) -> set[str]:
    names: set[str] = set()
    for node in body:
        if isinstance(node, ast.If):
            names |= names_in(node.body + node.orelse, module, stubs)
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            names.add(node.name)
        elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            package = module if stubs[module].stem == "__init__" else module.rpartition(".")[0]
            names |= stubbed(f"{package}.{node.module}" if node.level else node.module, stubs)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            names |= {alias.asname for alias in node.names if alias.asname}
        else:
            names |= {it.id for it in ast.walk(node) if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
            if "__all__" in ast.unparse(node):
                names |= {it.value for it in ast.walk(node) if isinstance(it, ast.Constant)}
    return names


def stubbed(module: str, stubs: dict[str, Path]) -> set[str]:
    return names_in(ast.parse(stubs[module].read_text()).body, module, stubs)


def main(typeshed: str, *pythons: str) -> None:
    stubs = {
        ".".join(path.relative_to(typeshed).with_suffix("").parts).removesuffix(".__init__"): path
        for path in Path(typeshed).rglob("*.pyi")
    }
    is_wanted = lambda module: module.split(".")[0] not in LEFT_OUT and "._" not in f".{module}"
    table = {module: stubbed(module, stubs) for module in sorted(filter(is_wanted, stubs))}
    open_ones = {module for module, names in table.items() if "__getattr__" in names}
    for module in table:
        package, _, name = module.rpartition(".")
        table.get(package, set()).add(name)
    for python in pythons:
        command = [python, "-I", "-W", "ignore", "-c", LIST_NAMES]
        for module, names in json.loads(subprocess.check_output(command, input=json.dumps(list(table)).encode())).items():
            table[module].update(names)
    public = lambda names: sorted(name for name in names if not name.startswith("_"))
    TABLE.write_text("".join(f"{it}: {' '.join(public(table[it]))}\n" for it in table if it not in open_ones))


main(*sys.argv[1:])
