package safetensors

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Shards returns the paths of the files that a model.safetensors.index.json lists, in order.
func Shards(index string) ([]string, error) {
	text, err := os.ReadFile(index)
	if err != nil {
		return nil, err
	}
	var content struct {
		Files map[string]string `json:"weight_map"`
	}
	if json.Unmarshal(text, &content) != nil || len(content.Files) == 0 {
		return nil, fmt.Errorf("%s: no weight_map from tensors to files; download or save the model again", index)
	}
	var paths []string
	for _, name := range slices.Compact(slices.Sorted(maps.Values(content.Files))) {
		if !filepath.IsLocal(name) || name != filepath.Base(name) {
			return nil, fmt.Errorf("%s: %q is not a file beside it; save the model again", index, name)
		}
		paths = append(paths, filepath.Join(filepath.Dir(index), name))
	}
	return paths, nil
}

// OpenIndex reads the headers of all the shards of a model, as if they were one file.
func OpenIndex(index string) (*File, error) {
	paths, err := Shards(index)
	if err != nil {
		return nil, err
	}
	all := &File{Path: index, Entries: map[string]Entry{}}
	for _, path := range paths {
		shard, err := Open(path)
		if err != nil {
			return nil, err
		}
		maps.Copy(all.Entries, shard.Entries)
	}
	return all, nil
}
