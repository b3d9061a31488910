package host

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"earlymark/harness/host/internal/sandbox"
	"earlymark/harness/sdk"
	"earlymark/harness/view"
)

// thisCommand is in the view of a plugin whose results no other command may reuse.
var thisCommand = rand.Text()

// Scan returns the launch with the view that the plugin has under a config. Its description, which
// may be nil, adds to that.
func (l Launch) Scan(config sdk.Config, d *Description) (_ Launch, err error) {
	r := view.Request{
		Command: l.Args, Dir: l.Dir, OwnDir: l.OwnDir, Bundled: l.Bundled, Unconfined: l.Unconfined,
		Files: l.Files, Options: config.Options, Env: variables(l.Env), Secrets: variables(l.Secrets),
	}
	if l.OwnDir { // a stranger may have written the folder too
		r.Options = maps.Clone(r.Options)
		maps.DeleteFunc(r.Options, func(name string, _ any) bool { return slices.Contains(l.Inherited, name) })
	}
	if d != nil {
		r.Described = &view.Described{Files: d.Files, Options: d.Options, Prepares: d.Prepares}
	}
	if l.isObject() {
		l.Unconfined, l.View = true, &view.View{Dir: view.Real(l.Dir), Parts: map[string]string{"the object": l.Args[0] + thisCommand}}
	} else if l.View, err = l.Site.Scan(r); err != nil {
		return l, err
	}
	if l.debugged() {
		l.View.Parts["the debugger"] = thisCommand
	}
	if l.Cache { // so that a run without it is made anew, free of the mark
		l.View.Parts["the cache"] = "granted"
	}
	return l, nil
}

// ownCache makes the folder that is the plugin's alone, as its folder and its command tell it apart.
func (l Launch) ownCache() (string, error) {
	if view.Cache() == "" {
		return "", errors.New("cache = true needs a cache folder; set XDG_CACHE_HOME")
	}
	name := l.Args
	if l.isObject() {
		name = name[1:] // its socket differs from one call to the next
	}
	identity := sha256.Sum256(fmt.Appendf(nil, "%q %q", l.View.Dir, name))
	dir := filepath.Join(view.Cache(), "kept", fmt.Sprintf("%x", identity[:8]))
	return view.Real(dir), os.MkdirAll(dir, 0o700) // it may come to hold posts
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
	if l.Cache && (l.Phase == Training || l.Phase == Replaying) { // it may hold posts, and preparing has the network
		if p.cache, err = l.ownCache(); err != nil {
			return spec, err
		}
		rules.Writable = append(rules.Writable, p.cache)
		p.cached.Store(true)
	}
	if l.debugged() {
		spec.PrivateVariables = []string{debugVariable}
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
