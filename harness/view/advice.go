package view

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// pathLike matches what may be a path in a program's complaint.
	pathLike = regexp.MustCompile(`'([^'\n]+)'|"([^"\n]+)"|([^\s'"():,]*[./][^\s'"():,]*\w)|([^\s'"():,]+): `)
	// refusal matches what the system tells a plugin that meets its confinement.
	refusal = regexp.MustCompile(`(?i)permission denied|read-only file system|no such file|no module named|not found|does not exist|` +
		`network is unreachable|name resolution|no such host|(unable to|cannot|can't) open`)
	hubRefusal = regexp.MustCompile(`LocalEntryNotFound|OfflineModeIsEnabled|find (them|it) in the cached files`)
)

// Advice tells the user what to do about a confined plugin's complaint, or is empty if confinement
// seems not to be the cause.
func (v *View) Advice(complaint string) string {
	matches := pathLike.FindAllStringSubmatch(complaint, -1)
	for _, match := range slices.Backward(matches) {
		name := strings.Join(match[1:], "")
		path := name
		if !filepath.IsAbs(name) {
			path = v.Dir + "/" + name
		}
		if strings.Contains(complaint, name+": not found") || strings.Contains(complaint, name+": command not found") {
			program, _ := exec.LookPath(name) // a shell did not find it
			path = cmp.Or(program, path)
		}
		for folder := Real(filepath.Dir(path)); folder != "/" && exists(path); folder = filepath.Dir(folder) {
			if isInstallation(folder) && !v.shows(folder) { // no part of an environment works alone
				path = folder
			}
		}
		switch real := Real(path); {
		case v.shows(real) || within(real, "/dev", "/proc", "/sys") && !within(real, "/dev/shm"):
		case exists(real) && v.site.isPrivate(real):
			return fmt.Sprintf("%s belongs to the campaign's data or results, which no plugin can read", v.site.typed(real))
		case exists(real):
			return fmt.Sprintf("the plugin cannot see %s; if it may read that, %s", v.site.typed(path), v.site.remedy(path))
		default:
			for _, own := range v.own {
				if own != v.Dir && !filepath.IsAbs(name) && exists(filepath.Join(own, name)) {
					return fmt.Sprintf("the plugin starts in %s, but %s lies in %s; %s, and write the command as from there", v.Dir, name,
						v.site.typed(own), v.site.setting("dir = %q", "--dir %q", own))
				}
			}
		}
	}
	switch {
	case hubRefusal.MatchString(complaint):
		return "the plugin is offline, so it must download a model in Prepare, or you with `hf download OWNER/MODEL`; " +
			"if the model is in your cache and the plugin names another, " + v.site.remedy("OWNER/MODEL")
	case refusal.MatchString(complaint):
		return "the plugin is confined: it sees only its own code and what its run names, writes only to its model folder and $TMPDIR, " +
			"and has the network only in Prepare or with network = true; to let it read more, " + v.site.remedy("PATH")
	}
	return ""
}

func (s *Site) remedy(path string) string { return s.setting("files = [%q]", "--file %q", path) }

// setting says how to give a run a path: in its campaign or, where there is none, by a flag.
func (s *Site) setting(key, flag, path string) string {
	if s.campaign == "" {
		return fmt.Sprintf("give "+flag+" here and "+key+" in its run", s.typed(path), s.typed(path))
	}
	return fmt.Sprintf("add "+key+" to its run in %s", s.typed(path), s.campaign)
}

// typed is a path as the user would write it in the campaign.
func (s *Site) typed(path string) string {
	relative, err := filepath.Rel(Real(filepath.Dir(s.campaign)), path)
	if err != nil || strings.HasPrefix(relative, "../../") {
		return filepath.Clean(path)
	}
	return relative
}
