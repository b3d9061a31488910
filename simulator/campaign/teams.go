package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"earlymark/harness/textfile"
)

// MaxTeamRuns is how many runs eRisk allows a team.
const MaxTeamRuns = 5

// Teams are those who may use a server. An empty token is for the server to generate.
type Teams struct {
	Path           string
	OrganiserToken string
	List           []Team
}

// A Team plays its runs against a server.
type Team struct {
	Name, Token string
	Runs        int
}

var (
	tokenShape = regexp.MustCompile(`^([\w~=+-][\w.~=+-]*)?$`)
	quotedText = regexp.MustCompile(`"[^"]+"|'[^'\s]{2,}'`)
)

// ReadTeams reads a teams file. No error shows a token.
func ReadTeams(path string) (*Teams, error) {
	text, err := textfile.Read(path, maxFile, nil)
	if err != nil {
		return nil, err
	}
	top, _, err := decode(path, string(text))
	if err != nil { // the parser quotes what it found
		cause := quotedText.ReplaceAllString(strings.TrimPrefix(err.Error(), path), "…")
		return nil, fmt.Errorf("%s%s (each team starts with [[team]], and names and tokens go in quotes)", path, cause)
	}
	teams := &Teams{Path: path}
	if err := teams.read(newSection(top)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return teams, nil
}

func (t *Teams) read(top *section) error {
	t.OrganiserToken = readToken(top, "organiser_token")
	tables := top.tables("team")
	if err := top.done(); err != nil {
		return err
	}
	if len(tables) == 0 {
		return errors.New("has no [[team]]")
	}
	holders := map[string]string{t.OrganiserToken: "the organiser"}
	for i, table := range tables {
		s := newSection(table)
		team := Team{Name: strings.TrimSpace(s.text("name", "")), Token: readToken(s, "token"), Runs: int(s.whole("runs", 0))}
		if team.Runs < 1 || team.Runs > MaxTeamRuns {
			s.failf("runs must be the number of its runs, from 1 to %d", MaxTeamRuns)
		}
		if holder, taken := holders[team.Token]; taken && team.Token != "" {
			s.failf("has the same token as %s; give each its own, or leave it out to have one generated", holder)
		}
		switch err := s.done(); {
		case team.Name == "":
			return fmt.Errorf("[[team]] number %d: %w", i+1, cmp.Or(err, errors.New("needs a name")))
		case err != nil:
			return fmt.Errorf("team %q: %w", team.Name, err)
		case slices.ContainsFunc(t.List, func(other Team) bool { return other.Name == team.Name }):
			return fmt.Errorf("two teams are named %q; give each a name of its own", team.Name)
		}
		t.List, holders[team.Token] = append(t.List, team), fmt.Sprintf("team %q", team.Name)
	}
	return nil
}

func readToken(s *section, key string) string {
	token := strings.TrimSpace(expand(s, s.text(key, "")))
	if !tokenShape.MatchString(token) {
		s.failf("%s goes into URLs, so it may hold only letters, digits and - _ . ~ = +; a variable is written ${NAME}", key)
	}
	return token
}
