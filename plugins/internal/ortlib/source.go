package ortlib

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// libraryName is the same on every system; the loader goes by content.
const libraryName = "libonnxruntime.so"

// A source is a command that saves one package in its working folder.
type source struct {
	client  string
	command []string
	sha256  string
	unpack  func(archive *io.SectionReader, dir string) error
}

// sources lists, by system, processor and device, the packages to try. Wheels come first, being a
// fifth of the size.
var sources = map[string][]source{
	"linux/amd64/cpu": append(
		wheel("onnxruntime", "manylinux_2_28_x86_64", "9b6dd70599005bd1bf29779f04a91978b92b5e719c11a20068a8f8e535f725b6"),
		nodePackage("linux/x64/libonnxruntime.so.1")),
	"linux/arm64/cpu": append(
		wheel("onnxruntime", "manylinux_2_28_aarch64", "91f2bb870a4b9224eba0a6728c1fa7a9e552b8e59e1083c51fbbc3d013f2b5c0"),
		nodePackage("linux/arm64/libonnxruntime.so.1")),
	"darwin/arm64/cpu": append(
		wheel("onnxruntime", "macosx_14_0_arm64", "05b028781b322ad74b57ce5b50aa5280bb1fe96ceec334628ade681e0b24c1ac"),
		nodePackage("darwin/arm64/libonnxruntime.1.dylib")),
	"linux/amd64/cuda": wheel("onnxruntime-gpu", "manylinux_2_28_x86_64", "3c01119ed4d9449d60367fa8ccffcd02bd3fe736754284e4b198d131f54edad6"),
}

// wheel asks for one Python version's wheel whatever Python the user has, so that one checksum
// serves; the library inside needs no Python.
func wheel(name, platform, sha256 string) []source {
	arguments := []string{
		"download", "--quiet", "--no-input", "--no-deps", "--only-binary=:all:", "--dest", ".",
		"--python-version", "3.12", "--platform", platform, name + "==" + Version,
	}
	return []source{
		{"pip", slices.Concat([]string{"pip"}, arguments), sha256, unpackWheel},
		{"python3 -m pip", slices.Concat([]string{"python3", "-m", "pip"}, arguments), sha256, unpackWheel},
	}
}

func nodePackage(library string) source {
	return source{
		client:  "npm",
		command: []string{"npm", "pack", "--ignore-scripts", "--loglevel=error", "onnxruntime-node@" + Version},
		sha256:  "874e97b8840c16db3a3997a4cc75976ee46fb4828bc95dda909d8d4e134bed02",
		unpack: func(archive *io.SectionReader, dir string) error {
			return unpackTarball(archive, "package/bin/napi-v6/"+library, dir)
		},
	}
}

// unpackWheel takes the library and its providers, which it looks for beside itself.
func unpackWheel(archive *io.SectionReader, dir string) error {
	wheel, err := zip.NewReader(archive, archive.Size())
	if err != nil {
		return err
	}
	for _, member := range wheel.File {
		if !strings.HasPrefix(member.Name, "onnxruntime/capi/libonnxruntime") {
			continue
		}
		name := path.Base(member.Name)
		if !strings.Contains(name, "_providers_") {
			name = libraryName
		}
		content, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(save(filepath.Join(dir, name), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func unpackTarball(archive io.Reader, library, dir string) error {
	plain, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	for members := tar.NewReader(plain); ; {
		member, err := members.Next()
		if err != nil {
			return fmt.Errorf("looking for %s: %w", library, err)
		}
		if member.Name == library {
			return save(filepath.Join(dir, libraryName), members)
		}
	}
}

func save(path string, content io.Reader) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}
