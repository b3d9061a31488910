package campaign

import (
	"strings"
	"testing"
)

func TestCommentsAndStringsAreNoNesting(t *testing.T) {
	many := strings.Repeat("[{.", 60)
	for _, text := range []string{
		strings.Repeat("# [0, 1)\n", 60), `a = "\"` + many + `"`, "a = '" + many + "'", `a = """` + "\n" + many + `"""`, "a = '''\n" + many + "'''",
		"a = [" + strings.Repeat("0.5, ", 60) + "]",
	} {
		if _, _, err := decode("c.toml", text); err != nil {
			t.Errorf("%.30q gave %v", text, err)
		}
	}
	if _, _, err := decode("c.toml", `a = ["#", `+strings.Repeat("[", 60)); err == nil || !strings.Contains(err.Error(), "nested deeper") {
		t.Error(err)
	}
}
