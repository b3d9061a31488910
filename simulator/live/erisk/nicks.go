package erisk

import (
	"bytes"
	"strings"
)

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
