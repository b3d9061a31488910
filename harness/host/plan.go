package host

import (
	"os"
	"path/filepath"
	"slices"

	"earlymark/harness/host/internal/sandbox"
	"earlymark/harness/sdk"
	"earlymark/harness/view"
)

// Scan returns the launch with the view that the plugin has under a config. Its description, which
// may be nil, adds to that.
func (l Launch) Scan(config sdk.Config, d *Description) (_ Launch, err error) {
	r := view.Request{
		Command: l.Args, Dir: l.Dir, OwnDir: l.OwnDir, Bundled: l.Bundled, Unconfined: l.Unconfined,
		Files: l.Files, Options: config.Options, Env: variables(l.Env), Secrets: variables(l.Secrets),
	}
	if d != nil {
		options, _ := d.Options.(map[string]any)
		r.Described = &view.Described{Files: d.Files, Options: options, Prepares: d.Prepares}
	}
	l.View, err = l.Site.Scan(r)
	return l, err
}

// modelPlace is where a confined plugin finds its model: the same in every step, and apart from the results.
const modelPlace = "/run/model"

// plan turns the launch into a sandbox's specification, and makes the folders that it names.
func (p *Process) plan() (spec sandbox.Spec, err error) {
	l := &p.launch
	if l.View == nil {
		if *l, err = l.Scan(sdk.Config{}, nil); err != nil {
			return spec, err
		}
	}
	v := l.View
	spec = sandbox.Spec{
		Args: append([]string{v.Program}, l.Args[1:]...), Dir: v.Dir, Env: append(l.environment(), v.Env...),
		ScratchVariables: toScratch, Memory: l.Memory,
	}
	rules := sandbox.Rules{ReadOnly: slices.Clone(v.Paths), Links: v.Links, Network: l.online()}
	// grant gives the plugin a folder to write.
	grant := func(dir string) (string, error) {
		err := os.MkdirAll(dir, 0o777)
		if err == nil {
			rules.Writable = append(rules.Writable, view.Real(dir))
		}
		return view.Real(dir), err
	}
	switch {
	case l.ModelDir == "":
	case l.Phase == Training:
		if l.ModelDir, err = grant(l.ModelDir); err != nil {
			return spec, err
		}
	default:
		l.ModelDir = view.Real(l.ModelDir)
		rules.ReadOnly = append(rules.ReadOnly, l.ModelDir)
	}
	if !l.Bundled && !l.Unconfined && l.ModelDir != "" && !slices.Contains(v.Paths, l.ModelDir) {
		rules.Elsewhere, l.ModelDir = map[string]string{l.ModelDir: modelPlace}, modelPlace
	}
	if l.Bundled && view.Cache() != "" {
		if cache, err := grant(filepath.Join(view.Cache(), "plugins")); err == nil {
			// The driver compiles kernels for a GPU newer than the runtime, which takes minutes.
			p.cache, spec.Env = cache, append(spec.Env, "CUDA_CACHE_PATH="+filepath.Join(cache, "cuda"))
			spec.ScratchVariables = slices.DeleteFunc(slices.Clone(toScratch), func(name string) bool { return name == "CUDA_CACHE_PATH" })
		}
	}
	if l.Phase == Preparing && v.Downloads != "" {
		if err := v.MakeDownloads(); err != nil {
			return spec, err
		}
		rules.ReadOnly = slices.DeleteFunc(rules.ReadOnly, func(path string) bool { return sandbox.Within(path, v.Downloads) })
		rules.Writable = append(rules.Writable, v.Downloads)
	}
	if !l.Unconfined && !l.ownDownload() {
		spec.Confine = &rules
	}
	return spec, nil
}
