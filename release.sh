#!/bin/sh
# Builds a release archive for this system into dist/, and prints its path. Beside it goes a Python
# wheel that holds the same binary, which takes Python 3.11 to build.
set -eu
cd "$(dirname "$0")"
version=$(git describe --tags --always --dirty)
name=earlymark-$version-$(go env GOOS)-$(go env GOARCH)
rm -rf "dist/$name"
mkdir -p "dist/$name"
go build -trimpath -ldflags "-s -w -X earlymark/simulator/result.version=$version" -o "dist/$name/earlymark" .
git archive HEAD LICENSE README.md CHANGELOG.md docs runs harness/sdk/python ':!runs/*.go' | tar -x -C "dist/$name"
tar -czf "dist/$name.tar.gz" -C dist "$name"
python3 harness/sdk/python/build_wheel.py "dist/$name/earlymark" "$version" dist >&2
rm -r "dist/$name"
echo "dist/$name.tar.gz"
