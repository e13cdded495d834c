"""Prints the definitions and classes of the files named on standard input, as JSON, with offsets in bytes."""
import ast, itertools, json, re, sys

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def outline(path):
    source = open(path, "rb").read()
    tree = ast.parse(source)
    starts = [0, *itertools.accumulate(map(len, source.splitlines(keepends=True)))]
    start_of = lambda node: starts[node.lineno - 1] + node.col_offset
    end_of = lambda node: starts[node.end_lineno - 1] + node.end_col_offset
    definitions, classes = [], []

    def define(scope, name, kind, at, node, **more):
        decorators = getattr(node, "decorator_list", [])
        start = source.rindex(b"@", 0, start_of(decorators[0])) if decorators else start_of(node)
        definitions.append(dict(name=name, kind=kind, at=at, start=start, end=end_of(node), **scope, **more))

    def name_at(node):
        return re.compile(rb"(def|class)\s+").search(source, start_of(node)).end()

    def body_of(function):
        statements = function.body[ast.get_docstring(function) is not None :]
        first = statements[0] if statements else None
        if first and not getattr(first, "decorator_list", None):
            if not source[starts[first.lineno - 1] : start_of(first)].strip():
                return start_of(first)

    def targets_of(node):
        if isinstance(node, (ast.Assign, ast.AnnAssign)):
            for target in getattr(node, "targets", None) or [node.target]:
                yield from getattr(target, "elts", [target])

    def visit(node, scope, is_local, is_enum=False):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.ClassDef):
                at = name_at(child)
                bases = [base.value if isinstance(base, ast.Subscript) else base for base in child.bases]
                names = [ast.unparse(base).split(".")[-1] for base in bases]
                classes.append(dict(at=at, bases=[end_of(base) - 1 for base in bases]))
                define(scope, child.name, "type", at, child, isLocal=is_local)
                visit(child, dict(owner=child.name, scope=at), is_local, any(name.endswith("Enum") for name in names))
            elif isinstance(child, FUNCTIONS):
                kind = "method" if scope["owner"] else "function"
                define(scope, child.name, kind, name_at(child), child, isLocal=is_local, body=body_of(child))
                for inner in ast.walk(child) if scope["owner"] else []:
                    for target in targets_of(inner):
                        if isinstance(target, ast.Attribute) and getattr(target.value, "id", "") in ("self", "cls"):
                            at = end_of(target) - len(target.attr.encode())
                            define(scope, target.attr, "field", at, inner, isLocal=is_local)
                visit(child, dict(owner=None, scope=start_of(child)), True)
            elif not isinstance(child, ast.expr):
                for target in targets_of(child):
                    if isinstance(target, ast.Name):
                        kind = "enumMember" if is_enum else "field" if scope["owner"] else "constant"
                        define(scope, target.id, kind, start_of(target), child, isLocal=is_local)
                visit(child, scope, is_local, is_enum)

    visit(tree, dict(owner=None, scope=-1), False)
    return dict(path=path, definitions=definitions, classes=classes)


outlines = []
for path in sys.stdin.read().splitlines():
    try:
        outlines.append(outline(path))
    except (SyntaxError, ValueError):
        pass  # A test of how broken files are reported.
json.dump(outlines, sys.stdout)
