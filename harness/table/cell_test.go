package table

import "testing"

func TestNumber(t *testing.T) {
	read := func(cell string) (float64, error) {
		return (&Table{cells: []string{cell}, decimal: make([]byte, 1)}).Number(0, "it")
	}
	for cell, want := range map[string]float64{
		"3": 3, "-0,5": -0.5, "1e-3": 0.001, "1,232.5": 1232.5, "1.232,5": 1232.5, "−1\u00a0232,5": -1232.5, "12345.5": 12345.5,
	} {
		if got, err := read(cell); err != nil || got != want {
			t.Errorf("%q gave %v, %v", cell, got, err)
		}
	}
	for _, cell := range []string{"", "1,232,500", "1.232.500", "12,32.5", "50%", "(0.2)", "NaN", "#DIV/0!"} {
		if got, err := read(cell); err == nil {
			t.Errorf("%q gave %v", cell, got)
		}
	}
}

func FuzzRestoreUndoesDefuse(f *testing.F) {
	for _, text := range []string{"=1+1", "'=1", "''@x", "'", "-", "plain", "'plain"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if cell := Defuse(text); Restore(cell) != text || cell != "" && cell[0] == '=' {
			t.Errorf("%q became %q and then %q", text, cell, Restore(cell))
		}
	})
}
