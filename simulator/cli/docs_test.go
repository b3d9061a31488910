package cli

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	codeBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	namedFile  = regexp.MustCompile(`^# (\S+\.toml)\n`)
	inlineCode = regexp.MustCompile("`[^`\n]+`")
	// A shown command ends at a comment, a pipe or a redirection.
	shownCommand = regexp.MustCompile(`(?m)^\s*(?:\w+=\S+ )*earlymark ([^|>\n]+?)(?: +[#|>].*)?$`)
	formatName   = regexp.MustCompile(`^\w+ \d$`)
	commandWord  = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	link         = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
)

// pages gives the text of the README, the changelog and the docs, by path.
func pages(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(top, docs...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// A guide is followed from the top in an empty folder: its named files are written and its commands run.
func TestGuidesWork(t *testing.T) {
	for guide, result := range map[string]string{"choosing": "model/earlymark.json", "regression": "guard.expected.json", "schedules": "grid.csv"} {
		t.Run(guide, func(t *testing.T) {
			dir := t.TempDir()
			for _, block := range codeBlock.FindAllStringSubmatch(pages(t)["../../docs/"+guide+".md"], -1) {
				if name := namedFile.FindStringSubmatch(block[2]); name != nil {
					if err := os.WriteFile(filepath.Join(dir, name[1]), []byte(block[2]), 0o666); err != nil {
						t.Fatal(err)
					}
				} else if block[1] == "sh" {
					shell := exec.Command("sh", "-exc", block[2])
					shell.Dir = dir
					if output, err := shell.CombinedOutput(); err != nil {
						t.Fatalf("%v:\n%s", err, output)
					}
				}
			}
			if _, err := os.Stat(filepath.Join(dir, result)); err != nil {
				t.Error(err)
			}
		})
	}
}

// Commands that need the reader's own data cannot be run, but their names and flags must exist.
func TestShownCommandsParse(t *testing.T) {
	newRoot := (&app{stdout: io.Discard, stderr: io.Discard}).root
	texts := map[string]string{}
	for page, text := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
			if block[1] == "sh" {
				texts[page] += block[2]
			}
		}
		for _, code := range inlineCode.FindAllString(codeBlock.ReplaceAllString(text, ""), -1) {
			texts[page] += strings.Trim(code, "`") + "\n"
		}
	}
	var addExamples func(*cobra.Command)
	addExamples = func(cmd *cobra.Command) {
		if texts["the help of "+cmd.CommandPath()] = cmd.Example; cmd.Example == "" && !cmd.Hidden {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, child := range cmd.Commands() {
			addExamples(child)
		}
	}
	addExamples(newRoot())

	shown := 0
	for place, text := range texts {
		for _, match := range shownCommand.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
			if formatName.MatchString(match[1]) {
				continue
			}
			words := commandWord.FindAllString(match[1], -1)
			for i := range words {
				words[i] = strings.Trim(words[i], `"'`)
			}
			root := newRoot()
			root.InitDefaultCompletionCmd()
			root.InitDefaultVersionFlag()
			cmd, args, err := root.Find(words)
			if err == nil {
				cmd.InitDefaultHelpFlag()
				err = cmd.ParseFlags(args)
			}
			if shown++; err != nil {
				t.Errorf("%s: earlymark %s: %v", place, match[1], err)
			}
		}
	}
	if shown < len(texts) {
		t.Errorf("only %d commands were found in %d texts", shown, len(texts))
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	texts := pages(t)
	anchors := func(path string) (found []string) {
		for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(texts[path], ""), -1) {
			found = append(found, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
		}
		return found
	}
	for page, text := range texts {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(text, ""), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if match[2] != "" && !slices.Contains(anchors(target), match[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, match[2])
			}
		}
	}
}
