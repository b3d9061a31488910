package host

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"earlymark/harness/option"
	"earlymark/harness/sdk"
)

// Description is what a plugin says of itself.
type Description struct {
	sdk.Description
	// Options hides the field of that name, whose numbers would all be floats once stored. It is never nil.
	Options option.Values
	// Prepares says that the plugin wants a Preparing process before any other work.
	Prepares bool
}

// A ConfigError says that the plugin refuses the task or the options: the user's input is at fault.
type ConfigError struct{ Message string }

func (e *ConfigError) Error() string { return e.Message }

// Describe asks the plugin what it is, in a process of its own.
func (l Launch) Describe(ctx context.Context, config sdk.Config) (_ Description, err error) {
	if l.View == nil {
		if l, err = l.Scan(config, nil); err != nil {
			return Description{}, err
		}
	}
	l.Phase, l.ModelDir, l.Network = Describing, "", false
	p, err := Start(ctx, l)
	if err != nil {
		return Description{}, err
	}
	defer p.Close()
	return p.Describe(ctx, config)
}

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
	options := option.Values{}
	if reply.Options != "" && json.Unmarshal([]byte(reply.Options), &options) != nil {
		return Description{}, p.fail("the options in the plugin's description are not a JSON object")
	}
	if share := reply.ValidationShare; share < 0 || share >= 1 || math.IsNaN(share) {
		return Description{}, p.fail("the validation share in the plugin's description is %v; it must be below 1, such as 0.1", share)
	}
	d := Description{Prepares: reply.Prepares, Options: options, Description: sdk.Description{
		Name: printable(reply.Name), Version: printable(reply.Version), Options: map[string]any(options),
		Trains: reply.Trains, TrainingOptions: reply.TrainingOptions, Independent: reply.Independent, Files: reply.Files,
		ScoringOptions: reply.ScoringOptions, IgnoresSeed: reply.IgnoresSeed, ValidationShare: reply.ValidationShare,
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
