"""Writes the table of the arguments that each function and class of Python's standard library may take.

    python3 scripts/python-signatures.py TYPESHED/stdlib OLDEST_PYTHON NEWEST_PYTHON

A line has the name, the fewest arguments, the most that are positional (or *), and the keywords (or **). It allows
whatever any overload in typeshed does, in any version and on any system, and whatever either interpreter does.
"""

import ast
import json
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "crates/analysis/src/languages/python"
# A metaclass or the compiler decides what these take.
LEFT_OUT = "ast ctypes enum tkinter typing".split()
READ_SIGNATURES = """
import importlib, inspect, json, sys
found = {}
for name in json.load(sys.stdin):
    module, _, member = name.rpartition(".")
    try:
        signature = inspect.signature(getattr(importlib.import_module(module), member))
    except Exception:
        continue
    found[name] = [(it.name, it.kind.name, it.default is it.empty) for it in signature.parameters.values()]
print(json.dumps(found))
"""
# Each is a name, a kind as `inspect` calls it, and whether it has no default.
Parameters = list[tuple[str, str, bool]]
# The overloads of each name. None stands for one that cannot be read.
Overloads = dict[str, list[Parameters | None]]


def parameters_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> Parameters:
    it = function.args
    kinds = [(one.arg, "POSITIONAL_ONLY") for one in it.posonlyargs] + [(one.arg, "EITHER") for one in it.args]
    found = [(name, kind, at < len(kinds) - len(it.defaults)) for at, (name, kind) in enumerate(kinds)]
    found += [(one.arg, "KEYWORD_ONLY", default is None) for one, default in zip(it.kwonlyargs, it.kw_defaults)]
    return found + [("", kind, False) for kind, one in [("VAR_POSITIONAL", it.vararg), ("VAR_KEYWORD", it.kwarg)] if one]


def statements(body: list[ast.stmt]) -> list[ast.stmt]:
    return [it for node in body for it in (statements(node.body + node.orelse) if isinstance(node, ast.If) else [node])]


def stubbed(module: str, stubs: dict[str, Path], importers: tuple[str, ...] = ()) -> Overloads:
    found: Overloads = {}
    package = module if stubs[module].stem == "__init__" else module.rpartition(".")[0]
    for node in statements(ast.parse(stubs[module].read_text()).body):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            is_plain = all(ast.unparse(it).startswith(("overload", "deprecated")) for it in node.decorator_list)
            found.setdefault(node.name, []).append(parameters_of(node) if is_plain else None)
        elif isinstance(node, ast.ClassDef):
            own = [it for it in statements(node.body) if getattr(it, "name", "") in ("__init__", "__new__")]
            found.setdefault(node.name, []).extend([parameters_of(it)[1:] for it in own] or [None])
        elif isinstance(node, ast.ImportFrom):
            source = ".".join(filter(None, [package.rsplit(".", node.level - 1)[0] if node.level else "", node.module]))
            names = [it.name for it in node.names if it.name in ("*", it.asname)]
            if names and source in stubs and source not in importers:
                for name, overloads in stubbed(source, stubs, (*importers, module)).items():
                    if name in names or "*" in names:
                        found.setdefault(name, []).extend(overloads)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                found.setdefault(ast.unparse(target), []).append(None)
    return found


def line_of(name: str, overloads: list[Parameters]) -> str:
    has = lambda wanted: any(kind == wanted for one in overloads for _, kind, _ in one)
    fewest = min(sum(is_needed and "VAR" not in kind for _, kind, is_needed in one) for one in overloads)
    most = max(sum(kind not in ("KEYWORD_ONLY", "VAR_KEYWORD") for _, kind, _ in one) for one in overloads)
    keywords = {it for one in overloads for it, kind, _ in one if kind != "POSITIONAL_ONLY" and "VAR" not in kind}
    words = ["*" if has("VAR_POSITIONAL") else str(most), *(["**"] if has("VAR_KEYWORD") else sorted(keywords))]
    return "" if (fewest, words) == (0, ["*", "**"]) else f"{name.removeprefix('builtins.')}: {fewest} {' '.join(words)}\n"


def main(typeshed: str, *pythons: str) -> None:
    stubs = {
        ".".join(path.relative_to(typeshed).with_suffix("").parts).removesuffix(".__init__"): path
        for path in Path(typeshed).rglob("*.pyi")
    }
    modules = ["builtins"] + [line.split(":")[0] for line in (FOLDER / "standard.txt").read_text().splitlines()]
    table = {
        f"{module}.{name}": overloads
        for module in modules
        if module in stubs and module.split(".")[0] not in LEFT_OUT
        for name, overloads in sorted(stubbed(module, stubs).items())
        if not name.startswith("_") and not name.endswith(("Error", "Exception")) and None not in overloads
    }
    unconfirmed = set(table)
    for python in pythons:
        command = [python, "-I", "-W", "ignore", "-c", READ_SIGNATURES]
        for name, found in json.loads(subprocess.check_output(command, input=json.dumps(list(table)).encode())).items():
            table[name].append(found)
            unconfirmed.discard(name)
    # Compiled code may take keywords that its stub leaves out.
    for name in unconfirmed:
        table[name][0] = [*table[name][0], ("", "VAR_KEYWORD", False)]
    (FOLDER / "signatures.txt").write_text("".join(line_of(name, overloads) for name, overloads in table.items()))


main(*sys.argv[1:])
