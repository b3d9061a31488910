package collection

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mholt/archives"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"earlymark/harness/textfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compress(format archives.Compressor, text string) string {
	var out bytes.Buffer
	w := must(format.OpenWriter(&out))
	must(io.WriteString(w, text))
	must(0, w.Close())
	return out.String()
}

func (f files) zip() string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, text := range f {
		must(io.WriteString(must(w.Create(name)), text))
	}
	must(0, w.Close())
	return out.String()
}

func (f files) tar() string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for name, text := range f {
		must(0, w.WriteHeader(&tar.Header{Name: "./" + name, Size: int64(len(text))}))
		must(io.WriteString(w, text))
	}
	must(0, w.Close())
	return out.String()
}

func workbook(sheets map[string][][]any) string {
	book := excelize.NewFile()
	for name, rows := range sheets {
		must(book.NewSheet(name))
		for i, row := range rows {
			must(0, book.SetSheetRow(name, must(excelize.CoordinatesToCellName(2, i+2)), &row))
		}
	}
	return must(book.WriteToBuffer()).String()
}

func TestPackedCollections(t *testing.T) {
	const truth = "s1 1\ns2 0\n"
	a, b := individualXML("s1", "|a"), individualXML("s2", "|b")
	gz := func(text string) string { return compress(archives.Gz{}, text) }
	mac := files{"d/pos/a.xml": a, "d/neg/b.xml": b, "d/pos/._a.xml": "\x00\x05", "__MACOSX/d/pos/._a.xml": "\x00\x05", "d/.DS_Store": "\x00", "d/README": "hi"}
	sheet := [][]any{{"Export"}, {}, {"subject", "text", "label"}, {"s1", "a", true}, {"s2", "b", 0}}
	for name, c := range map[string]struct {
		files       files
		source      Source
		want, paths string
	}{
		"gzip":                       {files{"p.jsonl.gz": gz(twoSubjects), "t.gz": gz(truth)}, source("p.jsonl.gz", "t.gz"), "", "p.jsonl.gz t.gz"},
		"two gzips, joined":          {files{"p.gz": gz(twoSubjects[:9]) + gz(twoSubjects[9:]), "t": truth}, source("p.gz", "t"), "", "p.gz t"},
		"zstd and bzip2":             {files{"p.zst": compress(archives.Zstd{}, twoSubjects), "t": compress(archives.Bz2{}, truth)}, source("p.zst", "t"), "", "p.zst t"},
		"xz under a wrong name":      {files{"p.csv": compress(archives.Xz{}, "subject,text,label\ns1,a,1\ns2,b,0")}, source("p.csv", ""), "", "p.csv"},
		"a Mac's zip":                {files{"d.zip": mac.zip()}, source("d.zip", ""), "", "d.zip"},
		"a Mac's tar":                {files{"d.tgz": gz(mac.tar())}, source("d.tgz", ""), "", "d.tgz"},
		"compressed files":           {files{"d/pos/a.xml.gz": gz(a), "d/neg/b.xml": b, "d/neg/b.xml.gz": gz(b), "d/all.zip": mac.zip()}, source("d", ""), "", "d"},
		"archives as folders":        {files{"d/pos.zip": files{"a.xml": a}.zip(), "d/neg.tar": files{"b.xml": b}.tar()}, source("d", ""), "", "d"},
		"a zip of zips":              {files{"d.zip": files{"pos.zip": files{"a.xml": a}.zip(), `neg\b.xml`: b}.zip()}, source("d.zip", ""), "", "d.zip"},
		"the truth inside":           {files{"d.zip": files{"p.csv": "subject,text\ns1,a\ns2,b", "t.csv": truth}.zip()}, source("d.zip", "d.zip/t.csv"), "", "d.zip d.zip"},
		"a folder inside":            {files{"d.tar": files{"test/p.jsonl": twoSubjects, "test2/p.jsonl": twoSubjects}.tar(), "t": truth}, source("d.tar/test", "t"), "", "d.tar t"},
		"a workbook in a zip":        {files{"d.zip": files{"p.xlsx": workbook(map[string][][]any{"posts": sheet, "notes": {{"made today"}}})}.zip()}, source("d.zip", ""), "", "d.zip"},
		"a truth in a sheet":         {files{"p.jsonl": twoSubjects, "t.xlsx": workbook(map[string][][]any{"t": {{"s1", 1}, {"s2", 0}}})}, source("p.jsonl", "t.xlsx"), "", "p.jsonl t.xlsx"},
		"an archive beside a table":  {files{"d/a.csv": "subject,text,label\ns1,a,1", "d/b.csv.zip": files{"b.csv": "subject,text,label\ns2,b,0"}.zip()}, source("d", ""), "", "d"},
		"an archive beside a folder": {files{"d/pos/a.xml": a, "d/pos.zip": files{"a.xml": a}.zip(), "d/neg.zip": files{"b.xml": b}.zip()}, source("d", ""), "", "d"},
		"copies and other tables":    {files{"d/p.jsonl": twoSubjects, "d/p.csv": "subject,text\ns1,a", "d/ages.csv": "subject,age\ns1,3", "t": truth}, source("d", "t"), "", "d t"},

		"posts of two kinds":       {files{"d/a.jsonl": twoSubjects, "d/b.csv": "subject,text\ns1,c"}, source("d", ""), "two kinds, d/a.jsonl and d/b.csv", ""},
		"a dump without a kind":    {files{"d/a.jsonl": twoSubjects, "d/RS.gz": gz(twoSubjects)}, source("d", ""), "two kinds, d/a.jsonl and d/RS.gz", ""},
		"a sheet without a header": {files{"p.xlsx": workbook(map[string][][]any{"a": sheet, "b": sheet[4:]})}, source("p.xlsx", ""), "the table could be on the sheets", ""},
		"two sheets":               {files{"p.xlsx": workbook(map[string][][]any{"a": sheet, "b": sheet})}, source("p.xlsx", ""), "p.xlsx: the table could be on the sheets", ""},
		"two truths":               {files{"p.jsonl": twoSubjects, "t.zip": files{"a.csv": truth, "b.csv": truth}.zip()}, source("p.jsonl", "t.zip"), `.csv"; name one, as in "t.zip/`, ""},
		"no such member":           {files{"d.zip": mac.zip()}, source("d.zip/e", ""), "d.zip/e: no such file", ""},
		"a fault inside":           {files{"d.zip": files{"x/a.xml": "<INDIVIDUAL>"}.zip()}, source("d.zip", ""), "d.zip/x/a.xml:1: broken XML", ""},
		"cut short":                {files{"p.gz": gz(twoSubjects)[:40]}, source("p.gz", ""), "p.gz: cannot be unpacked", ""},
		"Parquet cut short":        {files{"p.parquet": string(must(os.ReadFile("testdata/posts.parquet"))[:900])}, source("p.parquet", ""), "this Parquet file is damaged", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.write(t)
			switch got, err := Load(c.source); {
			case c.want != "":
				if err == nil || !strings.Contains(err.Error(), c.want) {
					t.Errorf("got %v, want %q", err, c.want)
				}
			case err != nil:
				t.Error(err)
			case outline(got) != "s1=1: a; s2=0: b" || !slices.Equal(got.Paths, strings.Fields(c.paths)):
				t.Errorf("got %q from %q", outline(got), got.Paths)
			}
		})
	}
}

func TestBombsAreRefused(t *testing.T) {
	type post struct {
		Subject string `parquet:"subject,dict"`
		Text    string `parquet:"text,dict"`
	}
	var repeated bytes.Buffer
	must(0, parquet.Write(&repeated, slices.Repeat([]post{{"s", strings.Repeat("a", 1<<15)}}, 9000)))
	megabyte := compress(archives.Gz{}, strings.Repeat("\n", 1<<20))
	files{"p.gz": strings.Repeat(megabyte, 10_000), "p.parquet": repeated.String()}.write(t)
	for _, name := range []string{"p.gz", "p.parquet"} {
		if _, err := Load(source(name, "")); !errors.Is(err, textfile.ErrUnpackLimit) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
