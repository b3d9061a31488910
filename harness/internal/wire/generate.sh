#!/bin/sh
# Writes the Go and Python code for wire.proto. PYTHON must have grpcio-tools 1.62.3, whose output
# asks for no particular protobuf runtime and so installs beside whatever a team already uses.
set -eu
tool() { go tool -modfile=tools.mod -n "$1"; }
cd ../../..
"${PYTHON:-python3}" -m grpc_tools.protoc --proto_path=earlymark=harness/internal/wire \
	--plugin=protoc-gen-go="$(tool protoc-gen-go)" --go_out=module=earlymark:. \
	--plugin=protoc-gen-go-grpc="$(tool protoc-gen-go-grpc)" --go-grpc_out=module=earlymark:. \
	--python_out=harness/sdk/python --pyi_out=harness/sdk/python \
	earlymark/wire.proto
