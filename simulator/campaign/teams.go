package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"earlymark/harness/textfile"
)

// MaxTeamRuns is how many runs eRisk allows a team.
const MaxTeamRuns = 5

// Teams are those who may use a server. An empty token is for the server to generate.
type Teams struct {
	Path           string
	OrganiserToken string
	// Opens and Closes are zero where the campaign has no such limit.
	Opens, Closes time.Time
	List          []Team
}

// A Team plays its runs against a server.
type Team struct {
	Name, Token string
	Runs        int
	// Resets is how often the organiser has sent the team back to the first round.
	Resets    int
	Withdrawn bool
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
	t.Opens, t.Closes = readTime(top, "opens"), readTime(top, "closes")
	if !t.Closes.IsZero() && !t.Closes.After(t.Opens) {
		top.failf("closes must be later than opens")
	}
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
		if team.Resets, team.Withdrawn = int(s.whole("resets", 0)), s.flag("withdrawn"); team.Resets < 0 {
			s.failf("resets must be the number of times that the team has been reset, from 0")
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

// readTime wants a zone, since teams and the server's machine each have their own.
func readTime(s *section, key string) time.Time {
	return one(s, key, time.Time{}, func(value any) (time.Time, bool) {
		if text, quoted := value.(string); quoted {
			at, err := time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1))
			return at, err == nil
		}
		at, ok := value.(time.Time)
		return at, ok && !strings.HasSuffix(at.Location().String(), "-local") // the parser's name for no zone
	}, "a date and time with its zone, such as 2027-04-12T23:59:59Z or 2027-04-12T23:59:59-12:00")
}

func readToken(s *section, key string) string {
	token := strings.TrimSpace(expand(s, s.text(key, "")))
	if !tokenShape.MatchString(token) {
		s.failf("%s goes into URLs, so it may hold only letters, digits and - _ . ~ = +; a variable is written ${NAME}", key)
	}
	return token
}
