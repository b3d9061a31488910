package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mayImport lists what of ours each part may import. The first entry that holds a file applies.
var mayImport = []struct {
	part    string
	imports []string
}{
	{"harness/internal/wire", nil},
	{"harness/logreg", nil},
	{"harness/sdk/sdktest", []string{"harness/sdk", "harness/schedule"}},
	{"harness/sdk", []string{"harness/sdk", "harness/internal/wire"}},
	{"harness", []string{"harness"}},
	{"plugins", []string{"harness/sdk", "harness/logreg", "plugins/internal"}},
	{"runs", nil},
	{"simulator/plugins.go", []string{"harness", "simulator", "plugins"}},
	{"simulator", []string{"harness", "simulator", "runs"}},
	{"bench", []string{"bench", "harness", "simulator"}},
	{".", []string{"simulator"}},
}

func within(path, part string) bool { return part == "." || strings.HasPrefix(path+"/", part+"/") }

func TestImportsPointOneWay(t *testing.T) {
	files := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		path = filepath.ToSlash(path)
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(path, ".") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		for _, rule := range mayImport {
			if !within(path, rule.part) {
				continue
			}
			for _, spec := range file.Imports {
				target, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "earlymark/")
				allowed := slices.ContainsFunc(rule.imports, func(part string) bool { return within(target, part) })
				if ours && !allowed {
					t.Errorf("%s imports %s; %s may import only %v", path, target, rule.part, rule.imports)
				}
				if ours && within(target, "harness/internal/wire") && !within(path, "harness/host") && !within(path, "harness/sdk") {
					t.Errorf("%s imports the wire protocol, which only the host and the SDK may see", path)
				}
			}
			break
		}
		return nil
	})
	if err != nil || files < 100 {
		t.Fatalf("read %d files: %v", files, err)
	}
}
