package encoder

import (
	"fmt"

	"earlymark/plugins/internal/onnx"
	"earlymark/plugins/internal/safetensors"
)

// A family holds all that sets one kind of model apart: mostly what transformers calls things.
type family struct {
	parse func(config []byte) (c Config, activation string, err error)
	// class is the sequence classifier in transformers.
	class string
	// prefix starts the names of the encoder's weights, and layer those of one layer.
	prefix, layer string
	// The parts of a layer.
	query, key, value, mix, attentionNorm, expand, reduce, outputNorm string
	// The head is the dense layer pooler, its activation squash, and the layer last.
	pooler, last string
	squash       func(*onnx.Graph, *onnx.Value) *onnx.Value
}

// families is keyed by the model_type of config.json.
var families = map[string]*family{
	"bert":        bert,
	"roberta":     roberta("RobertaForSequenceClassification"),
	"xlm-roberta": roberta("XLMRobertaForSequenceClassification"),
	"distilbert": {
		parse: parseDistilBERT, class: "DistilBertForSequenceClassification",
		prefix: "distilbert.", layer: "distilbert.transformer.layer.%d.",
		query: "attention.q_lin", key: "attention.k_lin", value: "attention.v_lin",
		mix: "attention.out_lin", attentionNorm: "sa_layer_norm",
		expand: "ffn.lin1", reduce: "ffn.lin2", outputNorm: "output_layer_norm",
		pooler: "pre_classifier", last: "classifier", squash: (*onnx.Graph).Relu,
	},
}

var bert = &family{
	parse: parseBERT, class: "BertForSequenceClassification",
	prefix: "bert.", layer: "bert.encoder.layer.%d.",
	query: "attention.self.query", key: "attention.self.key", value: "attention.self.value",
	mix: "attention.output.dense", attentionNorm: "attention.output.LayerNorm",
	expand: "intermediate.dense", reduce: "output.dense", outputNorm: "output.LayerNorm",
	pooler: "bert.pooler.dense", last: "classifier", squash: (*onnx.Graph).Tanh,
}

// roberta is BERT with another head, and with positions that start later.
func roberta(class string) *family {
	f := *bert
	f.parse, f.class, f.prefix, f.layer = parseRoBERTa, class, "roberta.", "roberta.encoder.layer.%d."
	f.pooler, f.last = "classifier.dense", "classifier.out_proj"
	return &f
}

func (f *family) table(kind string) string {
	return f.prefix + "embeddings." + kind + "_embeddings.weight"
}

func (f *family) embeddingNorm() string { return f.prefix + "embeddings.LayerNorm" }

// Parameters lists the weights of a model, without data, under the names that transformers saves
// them by: the word table first, then the other tables, the layers and the head.
func (c Config) Parameters() []safetensors.Tensor {
	return append(append(c.tables(), c.layers()...), c.head()...)
}

func (c Config) tables() []safetensors.Tensor {
	list := []safetensors.Tensor{
		{Name: c.family.table("word"), Shape: []int{c.Vocabulary, c.Width}},
		{Name: c.family.table("position"), Shape: []int{c.firstPosition + c.MaxTokens, c.Width}},
	}
	if c.segments > 0 {
		list = append(list, safetensors.Tensor{Name: c.family.table("token_type"), Shape: []int{c.segments, c.Width}})
	}
	return list
}

func (c Config) layers() []safetensors.Tensor {
	f := c.family
	list := withBias(f.embeddingNorm(), c.Width)
	for i := range c.Layers {
		add := func(part string, shape ...int) {
			list = append(list, withBias(fmt.Sprintf(f.layer, i)+part, shape...)...)
		}
		for _, part := range []string{f.query, f.key, f.value, f.mix} {
			add(part, c.Width, c.Width)
		}
		add(f.attentionNorm, c.Width)
		add(f.expand, c.Inner, c.Width)
		add(f.reduce, c.Width, c.Inner)
		add(f.outputNorm, c.Width)
	}
	return list
}

func (c Config) head() []safetensors.Tensor {
	if len(c.Labels) == 0 {
		return nil
	}
	return append(withBias(c.family.pooler, c.Width, c.Width), withBias(c.family.last, len(c.Labels), c.Width)...)
}

func withBias(part string, shape ...int) []safetensors.Tensor {
	return []safetensors.Tensor{{Name: part + ".weight", Shape: shape}, {Name: part + ".bias", Shape: shape[:1]}}
}
