// Package erisk is the JSON of the eRisk REST protocol, for both its ends.
//
// It writes just what the official server and its clients do, and reads whatever they are known to
// send. A post that makes the trip arrives as it left, so a plugin cannot tell a server from a local
// replay. No error quotes a post.
package erisk

import "strconv"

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

const nickPrefix = "subject"

// Nick is what a client calls the subject with a number.
func Nick(number int) string { return nickPrefix + strconv.Itoa(number) }

// Number undoes [Nick].
func Number[Text string | []byte](nick Text) (number int, ok bool) {
	const mostDigits = 9
	digits := len(nick) - len(nickPrefix)
	if digits < 1 || digits > mostDigits || string(nick[:len(nickPrefix)]) != nickPrefix || digits > 1 && nick[len(nickPrefix)] == '0' {
		return 0, false
	}
	for i := len(nickPrefix); i < len(nick); i++ {
		if nick[i] < '0' || nick[i] > '9' {
			return 0, false
		}
		number = 10*number + int(nick[i]-'0')
	}
	return number, true
}

// A Result is a run's standing decision on a subject. Sequence is the round of the alert or else of
// the subject's latest answered post, from 0.
type Result struct {
	Nick     string `json:"nick"`
	Decision int    `json:"decision"`
	Sequence int    `json:"sequence"`
}

// A Refusal is the body of our server's answer to a request that it does not carry out.
type Refusal struct {
	Error string `json:"error"`
}
