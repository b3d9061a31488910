package host

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"earlymark/harness/sdk"
)

// Description is what a plugin says of itself. Its Options are a map[string]any, never nil, and its
// Files are absolute and sorted.
type Description struct {
	sdk.Description
	// Prepares says that the plugin wants a Preparing process before any other work.
	Prepares bool
}

// A ConfigError says that the plugin refuses the task or the options: the user's input is at fault.
type ConfigError struct{ Message string }

func (e *ConfigError) Error() string { return e.Message }

// Describe asks the plugin what it is, and refuses options that it does not list.
func (p *Process) Describe(ctx context.Context, config sdk.Config) (Description, error) {
	defer p.limit(ctx, p.launch.startLimit(), "describe itself")()
	request, err := encodeConfig(config)
	if err != nil {
		return Description{}, err
	}
	reply, err := p.service.Describe(p.life, request)
	if status.Code(err) == codes.InvalidArgument {
		return Description{}, &ConfigError{printable(status.Convert(err).Message())}
	}
	if err != nil {
		return Description{}, p.explain(err)
	}
	options := map[string]any{}
	if reply.Options != "" && reply.Options != "null" && json.Unmarshal([]byte(reply.Options), &options) != nil {
		return Description{}, p.fail("the options in the plugin's description are not a JSON object")
	}
	d := Description{Prepares: reply.Prepares, Description: sdk.Description{
		Name: printable(reply.Name), Version: printable(reply.Version), Options: options,
		Trains: reply.Trains, TrainingOptions: reply.TrainingOptions, Independent: reply.Independent, Files: p.resolve(reply.Files),
		Schedule: sdk.Schedule{Kind: reply.ScheduleKind, Values: reply.ScheduleValues},
	}}
	for name, values := range reply.Grid {
		if d.Grid == nil {
			d.Grid = map[string][]float64{}
		}
		d.Grid[name] = values.GetValues()
	}
	return d, refuseUnknown(config.Options, options, d.Name)
}

func refuseUnknown(given, known map[string]any, plugin string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := known[name]; ok {
			continue
		}
		if len(known) == 0 {
			return &ConfigError{fmt.Sprintf("unknown option %q (%s takes none)", name, plugin)}
		}
		takes := printable(strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		return &ConfigError{fmt.Sprintf("unknown option %q (%s takes: %s)", name, plugin, takes)}
	}
	return nil
}

// resolve makes a plugin's files absolute. It drops devices and pipes, which have no end to hash.
func (p *Process) resolve(files []string) []string {
	var resolved []string
	for _, file := range files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(p.launch.Dir, file)
		}
		if info, err := os.Stat(file); err != nil || info.Mode().IsRegular() || info.IsDir() {
			resolved = append(resolved, file)
		}
	}
	slices.Sort(resolved)
	return slices.Compact(resolved)
}
