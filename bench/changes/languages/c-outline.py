"""Prints what libclang knows of the files named on standard input, as listing.mjs reads it. Arguments are flags."""
import ctypes, os, sys
from clang.cindex import CursorKind, File, Index, SourceLocation, TranslationUnit, c_object_p, conf

KINDS = {
    CursorKind.FUNCTION_DECL: "function",
    CursorKind.FIELD_DECL: "field",
    CursorKind.VAR_DECL: "constant",
    CursorKind.MACRO_DEFINITION: "constant",
    CursorKind.ENUM_CONSTANT_DECL: "enumMember",
    CursorKind.TYPEDEF_DECL: "type",
    CursorKind.STRUCT_DECL: "type",
    CursorKind.UNION_DECL: "type",
    CursorKind.ENUM_DECL: "type",
}
REFERENCES = {
    CursorKind.DECL_REF_EXPR,
    CursorKind.MEMBER_REF_EXPR,
    CursorKind.MEMBER_REF,
    CursorKind.TYPE_REF,
    CursorKind.MACRO_INSTANTIATION,
}
# Unlike a cursor's own location, this one is where a macro's argument was written.
file_location = conf.lib.clang_getFileLocation
file_location.argtypes = [SourceLocation, *[ctypes.c_void_p] * 4]
paths, sources, places, defined, bindings = {}, {}, {}, {}, set()


def position_of(location):
    file, offset = c_object_p(), ctypes.c_uint()
    file_location(location, ctypes.byref(file), None, None, ctypes.byref(offset))
    address = ctypes.cast(file, ctypes.c_void_p).value
    if address not in paths:
        paths[address] = os.path.relpath(File(file).name) if address else ".."
    return paths[address], offset.value


def is_written(name, path, offset):
    """False of what a macro's body brings."""
    if path not in sources:
        sources[path] = b"" if path.startswith("..") else open(path, "rb").read()
    return name and sources[path].startswith(name.encode(), offset)


def symbol_of(cursor):
    """A member's place is the same in every file that includes it, which its USR need not be."""
    if cursor.kind in (CursorKind.FIELD_DECL, CursorKind.MACRO_DEFINITION, CursorKind.ENUM_CONSTANT_DECL):
        return "%s:%d" % position_of(cursor.location)
    return cursor.get_usr() or "local"


def declare(cursor, kind, path, at):
    symbol, place, parent = symbol_of(cursor), f"{path}:{at}", cursor.semantic_parent
    bindings.add((place, symbol))
    if parent is not None and parent.kind == CursorKind.FUNCTION_DECL:
        return
    places.setdefault(symbol, set()).add(place)
    start, end = (position_of(edge)[1] for edge in (cursor.extent.start, cursor.extent.end))
    is_variable = cursor.kind == CursorKind.VAR_DECL and not sources[path].startswith(b"extern", start)
    if cursor.kind == CursorKind.MACRO_DEFINITION:
        start = sources[path].rindex(b"#", 0, at)
        kind = "function" if sources[path].startswith(b"(", at + len(cursor.spelling)) else kind
    elif not (cursor.is_definition() or is_variable):
        return
    elif sources[path][end : end + 1] in b";,":
        end += 1
    owner = parent.spelling if kind in ("field", "enumMember") and parent.spelling.isidentifier() else ""
    blocks = [child for child in cursor.get_children() if child.kind == CursorKind.COMPOUND_STMT]
    body = blocks[0].extent.start.offset + 1 if blocks else -1
    defined.setdefault(symbol, {})[place] = (path, kind, cursor.spelling, owner, at, start, end, body, -1)


def visit(top):
    for cursor in top.walk_preorder():
        kind = cursor.kind
        if kind in REFERENCES or kind in KINDS or kind == CursorKind.PARM_DECL:
            target = cursor.referenced if kind in REFERENCES else cursor
            path, at = position_of(cursor.location)
            if target is None or not is_written(target.spelling, path, at):
                continue
            if kind in KINDS:
                declare(cursor, KINDS[kind], path, at)
            else:
                bindings.add((f"{path}:{at}", symbol_of(target)))


index, seen = Index.create(), set()
for name in sys.stdin.read().splitlines():
    unit = index.parse(name, sys.argv[1:], options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    for one in unit.diagnostics:
        if one.severity >= one.Error:
            sys.exit(str(one))
    paths.clear()
    met = set()
    for top in unit.cursor.get_children():
        path, at = position_of(top.location)
        if not path.startswith("..") and (path, at, top.kind) not in seen:
            met.add((path, at, top.kind))
            visit(top)
    seen |= met

for path in {path for path, _, _ in seen}:
    print("judged", path, sep="\t")
# What two programs of the project each define cannot be told apart.
only = {symbol: next(iter(found)) for symbol, found in defined.items() if len(found) == 1}
types = {}
for symbol, place in sorted(only.items()):
    definition = defined[symbol][place]
    print("define", *definition, sep="\t")
    tag = [types.setdefault(definition[2], place)] if definition[1] == "type" else []
    for other in {*places[symbol], *tag} - {place}:
        print("kin", place, other, sep="\t")
for place, symbol in bindings:
    print("bind", place, only.get(symbol, "elsewhere"), sep="\t")
