package view

import (
	"os"
	"path/filepath"
)

// systemPaths are the operating system's programs, libraries and public settings. They are the one
// part of a view that is in no key. /opt, /srv and /usr/src are not among them: people work there.
var systemPaths = []string{
	"/bin", "/sbin", "/lib*", "/usr/bin", "/usr/sbin", "/usr/lib*", "/usr/share", "/usr/include",
	"/usr/local/bin", "/usr/local/sbin", "/usr/local/lib*", "/usr/local/share", "/usr/local/include",
	"/usr/local/cuda*", "/usr/local/nvidia", "/opt/rocm*", "/nix/store", "/gnu/store",
	"/etc/ld.so.*", "/etc/alternatives", "/etc/os-release", "/etc/localtime", "/etc/timezone", "/etc/locale.alias",
	"/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/hosts", "/etc/host.conf", "/etc/resolv.conf", "/etc/gai.conf",
	"/etc/services", "/etc/protocols", "/etc/mime.types", "/etc/fonts", "/etc/OpenCL", "/etc/crypto-policies",
	"/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/ca-certificates", "/etc/pki/ca-trust", "/etc/pki/tls/certs",
	"/etc/python3*", "/etc/java*", "/etc/R", "/etc/perl",
}

// systemVariables name more of the same.
var systemVariables = []string{
	"CUDA_HOME", "CUDA_PATH", "ROCM_PATH", "JAVA_HOME",
	"SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS",
}

func (s *scan) system() {
	for _, pattern := range systemPaths {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			s.trust(path)
		}
	}
	for _, name := range systemVariables {
		if path := os.Getenv(name); !isSystemPrefix(Real(path)) {
			s.trust(path)
		}
	}
}

func isSystemPrefix(folder string) bool {
	return folder == "/" || folder == "/usr" || folder == "/usr/local"
}

// isSystem reports whether a real path is the system's.
func isSystem(path string) bool {
	for ; path != "/"; path = filepath.Dir(path) {
		for _, pattern := range systemPaths {
			if is, _ := filepath.Match(pattern, path); is {
				return true
			}
		}
	}
	return false
}
