// The definitions, bindings and families of what check.go has checked.
package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// A type appears once for each time that its package was checked.
var named = map[*types.Named]bool{types.Universe.Lookup("error").Type().(*types.Named): true}

func offsetOf(pos token.Pos) int {
	if !pos.IsValid() {
		return -1
	}
	return positions.PositionFor(pos, false).Offset
}

func placeOf(pos token.Pos) string {
	return fmt.Sprintf("%s:%d", positions.PositionFor(pos, false).Filename, offsetOf(pos))
}

func targetOf(object types.Object) string {
	if field, ok := object.(*types.Var); ok && field.Embedded() {
		return "embedded " + placeOf(object.Pos())
	}
	if parsed[positions.PositionFor(object.Pos(), false).Filename] == nil {
		return "outside " + placeOf(object.Pos()) + object.Name()
	}
	return placeOf(object.Pos())
}

func remember(object types.Object) {
	if _, ok := object.(*types.TypeName); ok {
		if one, ok := object.Type().(*types.Named); ok {
			named[one] = true
		}
	}
}

func list(files []*ast.File, info *types.Info) {
	for name, object := range info.Uses {
		fmt.Fprintf(out, "bind\t%s\t%s\n", placeOf(name.Pos()), targetOf(object))
		remember(object)
	}
	for name, object := range info.Defs {
		fmt.Fprintf(out, "bind\t%s\t%[1]s\n", placeOf(name.Pos()))
		remember(object)
		// An embedded field is named after its type.
		if embedded, ok := info.Uses[name].(*types.TypeName); ok && object != nil {
			fmt.Fprintf(out, "kin\t%s\t%s\n", targetOf(object), targetOf(embedded))
		}
	}
	for _, file := range files {
		fmt.Fprintf(out, "judged\t%s\n", positions.File(file.Pos()).Name())
		for _, declaration := range file.Decls {
			switch one := declaration.(type) {
			case *ast.FuncDecl:
				defineFunction(one)
			case *ast.GenDecl:
				defineGroup(one)
			}
		}
	}
}

func define(name *ast.Ident, kind, owner string, whole ast.Node, body, members token.Pos) {
	fmt.Fprintf(out, "define\t%s\t%s\t%s\t%s", positions.File(name.Pos()).Name(), kind, name.Name, owner)
	for _, pos := range []token.Pos{name.Pos(), whole.Pos(), whole.End(), body, members} {
		fmt.Fprintf(out, "\t%d", offsetOf(pos))
	}
	fmt.Fprintln(out)
}

func defineFunction(function *ast.FuncDecl) {
	kind, owner, body := "function", "", token.NoPos
	if function.Recv != nil {
		kind = "method"
		ast.Inspect(function.Recv.List[0].Type, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && owner == "" {
				owner = name.Name
			}
			return true
		})
	}
	if function.Body != nil {
		body = function.Body.Lbrace + 1
	}
	define(function.Name, kind, owner, function, body, token.NoPos)
}

func defineGroup(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		var whole ast.Node = group
		if group.Lparen.IsValid() {
			whole = spec
		}
		switch one := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range one.Names {
				define(name, "constant", "", whole, token.NoPos, token.NoPos)
			}
		case *ast.TypeSpec:
			members, kind, inside := &ast.FieldList{}, "field", token.NoPos
			switch value := one.Type.(type) {
			case *ast.StructType:
				members = value.Fields
			case *ast.InterfaceType:
				members, kind, inside = value.Methods, "method", value.Methods.Opening+1
			}
			define(one.Name, "type", "", whole, token.NoPos, inside)
			for _, member := range members.List {
				for _, name := range member.Names {
					define(name, kind, one.Name.Name, member, token.NoPos, token.NoPos)
				}
			}
		}
	}
}

// Joins the methods of each interface that the module names with those of its own types that satisfy it.
func listKin() {
	for wanted := range named {
		methods, ok := wanted.Underlying().(*types.Interface)
		if !ok || methods.NumMethods() == 0 {
			continue
		}
		for one := range named {
			var receiver types.Type = one
			if !types.IsInterface(one) {
				receiver = types.NewPointer(one)
			}
			if one.Obj().Pkg() == nil || !isOwn(one.Obj().Pkg().Path()) || !types.Implements(receiver, methods) {
				continue
			}
			for index := 0; index < methods.NumMethods(); index++ {
				method := methods.Method(index)
				own, _, _ := types.LookupFieldOrMethod(receiver, false, method.Pkg(), method.Name())
				fmt.Fprintf(out, "kin\t%s\t%s\n", targetOf(own), targetOf(method))
			}
		}
	}
}
