// Prints every type error of a module. `go build` would stop at the first package that has one.
// Usage: check MODULE FILE, where FILE holds the output of `go list -json -export -deps -test`.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"strings"
)

type listing struct {
	ImportPath, Dir, Export            string
	GoFiles, TestGoFiles, XTestGoFiles []string
}

type checker struct {
	positions *token.FileSet
	listed    map[string]listing
	checked   map[string]*types.Package
	compiled  types.Importer
}

func isOwn(path string) bool {
	return strings.HasPrefix(path, os.Args[1]) && !strings.Contains(path, " ") && !strings.HasSuffix(path, ".test")
}

func (c *checker) Import(path string) (*types.Package, error) {
	if !isOwn(path) {
		return c.compiled.Import(path)
	}
	if c.checked[path] == nil {
		own := c.listed[path]
		c.checked[path] = c.check(path, own.Dir, append(own.GoFiles, own.TestGoFiles...))
	}
	return c.checked[path], nil
}

func (c *checker) check(path, folder string, names []string) *types.Package {
	var files []*ast.File
	for _, name := range names {
		file, _ := parser.ParseFile(c.positions, filepath.Join(folder, name), nil, 0)
		files = append(files, file)
	}
	config := types.Config{Importer: c, Error: func(err error) { fmt.Println(err) }}
	checked, _ := config.Check(path, c.positions, files, nil)
	return checked
}

func main() {
	c := checker{token.NewFileSet(), map[string]listing{}, map[string]*types.Package{}, nil}
	c.compiled = importer.ForCompiler(c.positions, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(c.listed[path].Export)
	})
	input, _ := os.Open(os.Args[2])
	for decoder := json.NewDecoder(input); decoder.More(); {
		var next listing
		if err := decoder.Decode(&next); err != nil {
			panic(err)
		}
		c.listed[next.ImportPath] = next
	}
	for path, own := range c.listed {
		if isOwn(path) {
			c.Import(path)
			c.check(path+"_test", own.Dir, own.XTestGoFiles)
		}
	}
}
