// Package erisk is the JSON of the eRisk REST protocol, for both its ends.
//
// It writes just what the official server and its clients do, and reads whatever they are known to
// send. A post that makes the trip arrives as it left, so a plugin cannot tell a server from a local
// replay. No error quotes a post.
package erisk

import (
	"bytes"
	"strings"
)

// A Feed is the endpoint that hands out rounds.
type Feed string

// Single posts are the format until 2024, and threads the one since.
const (
	Writings    Feed = "getwritings"
	Discussions Feed = "getdiscussions"
)

// RoundHeader is our one addition, which other servers ignore: a POST may say in it which round it
// answers, so that a copy held up on the way is never taken for the next round's.
const RoundHeader = "Earlymark-Round"

// A Result is a run's standing decision on a subject. Sequence is the round of the alert or else of
// the subject's latest answered post, from 0.
type Result struct {
	Nick     string `json:"nick"`
	Decision int    `json:"decision"`
	Sequence int    `json:"sequence"`
}

// A Refusal is the body of an answer to a request that is not carried out. Our server fills in
// Error, and those built on FastAPI fill in Detail, with text or with a list of faults.
type Refusal struct {
	Error  string `json:"error"`
	Detail any    `json:"detail,omitzero"`
}

// UsualPrefix and a subject's number make its nick, unless [FreePrefix] says otherwise.
const UsualPrefix, otherPrefix = "subject", "nick"

// FreePrefix is the first of "subject", "nick", "nick_", "nick__" and so on with which no nick can
// be taken for one of these ids.
func FreePrefix(ids []string) string {
	taken := map[string]bool{}
	for _, id := range ids {
		taken[strings.ToLower(strings.TrimRight(id, "0123456789"))] = true
	}
	prefix := UsualPrefix
	for next := otherPrefix; taken[prefix]; next += "_" {
		prefix = next
	}
	return prefix
}

// Number is the number in a nick of ours.
func Number[Text string | []byte](nick Text) (number int, ok bool) {
	const mostDigits = 9
	digits, ok := bytes.CutPrefix([]byte(nick), []byte(UsualPrefix))
	if !ok {
		digits, ok = bytes.CutPrefix(digits, []byte(otherPrefix))
		digits = bytes.TrimLeft(digits, "_")
	}
	for _, digit := range digits {
		number, ok = 10*number+int(digit-'0'), ok && '0' <= digit && digit <= '9'
	}
	return number, ok && len(digits) > 0 && len(digits) <= mostDigits && (digits[0] != '0' || len(digits) == 1)
}
