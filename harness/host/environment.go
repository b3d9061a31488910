package host

import (
	"os"
	"path"
	"slices"
	"strings"
)

// A plugin gets only the variables that are listed, since a secret can have any name.
var (
	harmless = []string{
		"PATH", "HOME", "USER", "LOGNAME", "LANG", "LANGUAGE", "LC_*", "TZ", "XDG_CACHE_HOME", "XDG_DATA_HOME",
		"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "JAVA_HOME", "R_LIBS*",
		"VIRTUAL_ENV", "CONDA_PREFIX", "MAMBA_ROOT_PREFIX", "PYTHONPATH", "PYTHONUSERBASE", "PYENV_ROOT", "PYENV_VERSION",
		"GOROOT", "GOPATH", "GOMODCACHE", "GOFLAGS", "GOMAXPROCS", "GOMEMLIMIT", "GOGC", "GOTRACEBACK",
		"*_NUM_THREADS", "TOKENIZERS_PARALLELISM", "PYTORCH_CUDA_ALLOC_CONF", "CUBLAS_WORKSPACE_CONFIG",
		"*_VISIBLE_DEVICES", "CUDA_HOME", "CUDA_PATH", "CUDA_DEVICE_ORDER", "ROCM_PATH", "HSA_OVERRIDE_GFX_VERSION",
		"HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HUGGINGFACE_HUB_CACHE", "TRANSFORMERS_CACHE",
		"SENTENCE_TRANSFORMERS_HOME", "TORCH_HOME", "NLTK_DATA",
	}
	forNetwork = []string{
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
		"HF_ENDPOINT", "HF_HUB_*", "HF_XET_*",
	}
	forBundled = []string{"EARLYMARK_*", "ONNXRUNTIME_*", "ORT_*", "GOCOVERDIR"}

	// toScratch point tools that insist on writing somewhere at the scratch folder.
	toScratch = []string{
		"TMPDIR", "GOCACHE", "MPLCONFIGDIR", "NUMBA_CACHE_DIR", "TRITON_CACHE_DIR", "CUDA_CACHE_PATH", "HF_MODULES_CACHE",
		"HF_XET_CACHE", "UV_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR",
	}
)

// environment is what the plugin gets of ours. Of two entries with one name the later holds.
func (l Launch) environment() []string {
	if l.ownDownload() {
		return os.Environ()
	}
	// A fixed hash seed keeps the order of Python's sets, and so the scores, the same in every process.
	// uv cannot change an environment that is read-only.
	env := []string{"PYTHONUNBUFFERED=1", "PYTHONHASHSEED=0", "UV_NO_SYNC=1", "PYTHONBREAKPOINT=earlymark._debug.stop"}
	patterns := slices.Concat(harmless, l.Env, l.Secrets)
	if l.online() {
		patterns = append(patterns, forNetwork...)
	}
	if l.Bundled {
		patterns = append(patterns, forBundled...)
	}
	if env = append(env, variables(patterns)...); !l.online() {
		env = append(env, "HF_HUB_OFFLINE=1") // or each look-up in the cache first waits for the hub
	}
	return env
}

// variables gives those of ours whose names match, as NAME=VALUE.
func variables(patterns []string) []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, name); return ok })
	})
}
