package socialtext

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"github.com/forPelevin/gomoji"

	"earlymark/harness/sdk"
)

var vocabulary = strings.Fields("[CLS] s the we it back down give wont shut now ##s her here")

func TestClean(t *testing.T) {
	for _, c := range []struct {
		steps      Steps
		text, want string
	}{
		{0, " As  it is 😂\xff", " As  it is 😂\xff"},
		{Invalid, "a\xffb\x00c\ufffd\nd", "abc d"},
		{URLs, "see HTTPS://a.example/x#y or WWW.example.org.", "see http or http"},
		{Emails, "ask a.b+c@mail.example.org, or @handle", "ask , or @handle"},
		{Emoji, "ha😂😂 ❤️ 👍🏽 ☥", "ha face with tears of joy face with tears of joy red heart thumbs up medium skin tone ankh"},
		{Hashtags, "#wewontgiveitback #ShutDownXYZ #XYZNow #shutzqxv #top10_here #नमस्ते", "we wont give it back Shut Down XYZ XYZ Now shut zqxv top 10 here नमस्ते"},
		{Lower | Digits, "B2B in 2020!", "b b in !"},
		{Punctuation, "yes,no… don’t +1", "yes no dont 1"},
		{All, "#ShutDown NOW!!! 😡 100% www.example.org/1 me@example.org", "shut down now enraged face http"},
	} {
		if got := c.steps.Cleaner(vocabulary).Clean(c.text); got != c.want {
			t.Errorf("%q gives %q, want %q", c.text, got, c.want)
		}
	}
}

func TestEveryEmojiHasAnEnglishName(t *testing.T) {
	for _, emoji := range gomoji.AllEmojis() {
		name := emojiName(emoji)
		if strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) }) {
			t.Errorf("%s is named %q", emoji.CodePoint, name)
		}
	}
}

func TestOption(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{false, `[]`},
		{true, `["invalid","urls","emails","emoji","hashtags","lower","digits","punctuation"]`},
		{[]string{"Lower", "urls", "urls"}, `["urls","lower"]`},
		{[]string{"stem"}, `has no step "stem"`},
		{"yes", "takes true, false or a list"},
	} {
		var o Options
		err := sdk.Options{"preprocess": c.value}.Decode(&o)
		got, _ := json.Marshal(o.Preprocess)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), c.want) {
			t.Errorf("%v gives %s, want %s", c.value, got, c.want)
		}
	}
}
