package store

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// keyVersion changes when keys are made in another way. A test pins it.
const keyVersion = "earlymark key 1"

// Key hashes values that marshal to JSON.
func Key(parts ...any) string {
	h := sha256.New()
	if err := json.NewEncoder(h).Encode([]any{keyVersion, parts}); err != nil {
		panic(fmt.Sprint("a key's parts must marshal: ", err))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}
