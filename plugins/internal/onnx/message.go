package onnx

import "google.golang.org/protobuf/encoding/protowire"

// A message is encoded protobuf. Each method appends a field, by its number in onnx.proto.
type message []byte

func (m message) number(field protowire.Number, x int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(x))
}

func (m message) bytes(field protowire.Number, data []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), data)
}

func (m message) text(field protowire.Number, s string) message { return m.bytes(field, []byte(s)) }
