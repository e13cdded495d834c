// Checks every package of a module with its tests. `go build` would stop at the first package that has an error.
// Usage: check errors|listing MODULE FILE, where FILE holds what `go list -json -export` says of it and its imports.
// It runs in the module's folder. listing.mjs describes the listing.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"strings"
)

type listed struct {
	ImportPath, Export                 string
	GoFiles, TestGoFiles, XTestGoFiles []string
}

var (
	isListing = os.Args[1] == "listing"
	module    = os.Args[2]
	out       = bufio.NewWriter(os.Stdout)
	positions = token.NewFileSet()
	packages  = map[string]listed{}
	parsed    = map[string]*ast.File{}
	imported  = map[string]*types.Package{}
	compiled  = importer.ForCompiler(positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(packages[path].Export)
	})
)

func isOwn(path string) bool {
	return strings.HasPrefix(path+"/", module+"/") && !strings.Contains(path, " ") && !strings.HasSuffix(path, ".test")
}

// An external test sees its package together with that package's internal tests.
type importing struct{ tested *types.Package }

func (from importing) Import(path string) (*types.Package, error) {
	if from.tested != nil && from.tested.Path() == path {
		return from.tested, nil
	}
	if !isOwn(path) {
		return compiled.Import(path)
	}
	if imported[path] == nil {
		config := types.Config{Importer: importing{}, IgnoreFuncBodies: true, Error: func(error) {}}
		imported[path], _ = config.Check(path, positions, filesOf(path, packages[path].GoFiles), nil)
	}
	return imported[path], nil
}

func filesOf(path string, names []string) (files []*ast.File) {
	for _, name := range names {
		name = strings.TrimPrefix(path+"/"+name, module+"/")
		if parsed[name] == nil {
			file, err := parser.ParseFile(positions, name, nil, 0)
			report(err)
			parsed[name] = file
		}
		files = append(files, parsed[name])
	}
	return files
}

func report(err error) {
	if err != nil && !isListing {
		fmt.Fprintln(out, err)
	}
}

func check(path string, files []*ast.File, from importing) *types.Package {
	var info *types.Info
	if isListing {
		info = &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	}
	config := types.Config{Importer: from, Error: report}
	checked, _ := config.Check(path, positions, files, info)
	if isListing {
		list(files, info)
	}
	return checked
}

func main() {
	defer out.Flush()
	input, _ := os.Open(os.Args[3])
	for decoder := json.NewDecoder(input); decoder.More(); {
		var next listed
		if err := decoder.Decode(&next); err != nil {
			panic(err)
		}
		packages[next.ImportPath] = next
	}
	for path, own := range packages {
		if !isOwn(path) {
			continue
		}
		from := importing{check(path, filesOf(path, append(own.GoFiles, own.TestGoFiles...)), importing{})}
		if len(own.TestGoFiles) == 0 {
			from = importing{}
		}
		check(path+"_test", filesOf(path, own.XTestGoFiles), from)
	}
	listKin()
}
