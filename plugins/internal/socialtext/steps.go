// Package socialtext cleans social media posts as Ramiandrisoa and Mothe (TRAC 2020) do.
//
// Cleaning throws information away, and whether that helps depends on the data, so it is off unless
// asked for and each step can be chosen alone. Steps always run in one order, whatever the order
// in which they are listed.
package socialtext

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Options are embedded in a plugin's own.
type Options struct {
	Preprocess Steps `json:"preprocess"`
}

// Steps is a set of steps. In a campaign it is true for all of them, false, or a list of names.
type Steps uint

// The steps, in the order that they run.
const (
	// Invalid removes bytes that are not UTF-8, replacement characters and control characters.
	Invalid Steps = 1 << iota
	// URLs turns web addresses into "http".
	URLs
	// Emails removes e-mail addresses.
	Emails
	// Emoji turns emoji into their English names.
	Emoji
	// Hashtags splits hashtags into words.
	Hashtags
	// Lower turns letters into lower case.
	Lower
	// Digits removes digits.
	Digits
	// Punctuation removes punctuation and ASCII symbols.
	Punctuation

	// All is the paper's preprocessing.
	All Steps = 1<<iota - 1
)

var names = []string{"invalid", "urls", "emails", "emoji", "hashtags", "lower", "digits", "punctuation"}

// MarshalJSON lists the steps by name, so that equal sets read the same however they were given.
func (s Steps) MarshalJSON() ([]byte, error) {
	list := []string{}
	for i, name := range names {
		if s&(1<<i) != 0 {
			list = append(list, name)
		}
	}
	return json.Marshal(list)
}

// UnmarshalJSON reads true, false or a list of names.
func (s *Steps) UnmarshalJSON(text []byte) error {
	*s = 0
	var all bool
	if json.Unmarshal(text, &all) == nil {
		if all {
			*s = All
		}
		return nil
	}
	var list []string
	if json.Unmarshal(text, &list) != nil {
		return fmt.Errorf(`option "preprocess" takes true, false or a list of steps (%s)`, strings.Join(names, ", "))
	}
	for _, name := range list {
		i := slices.Index(names, strings.ToLower(name))
		if i < 0 {
			return fmt.Errorf(`option "preprocess" has no step %q (the steps are: %s)`, name, strings.Join(names, ", "))
		}
		*s |= 1 << i
	}
	return nil
}
