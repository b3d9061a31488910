package encoder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Config is the shape of a model, as its config.json gives it.
type Config struct {
	Width, Layers, Heads int
	// Inner is the width inside a feed-forward block.
	Inner      int
	Vocabulary int
	// MaxTokens is the longest input, with the two tokens that enclose it.
	MaxTokens int
	// Labels names the outputs of the classifier, if there is one.
	Labels  []string
	Dropout Dropout
	// InitialDeviation is the spread of the weights of a new layer.
	InitialDeviation float64

	family   *family
	segments int // rows of the token type table, which DistilBERT lacks
	epsilon  float32
	// firstPosition is the first token's row of the position table. If it is not 0, the number before
	// it is both the id of the padding token and that token's position.
	firstPosition int
}

// Dropout holds the share of values that training drops at each kind of place.
type Dropout struct {
	Hidden, Attention, AfterAttention, Pooler, Classifier float64
}

// ReadConfig reads the config.json of a model folder, and refuses a network that this package lacks.
func ReadConfig(dir string) (Config, error) {
	path := filepath.Join(dir, ConfigFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return Config{}, err
	}
	c, err := parseConfig(text)
	if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func parseConfig(text []byte) (Config, error) {
	var kind struct {
		Type string `json:"model_type"`
	}
	if err := json.Unmarshal(text, &kind); err != nil {
		return Config{}, err
	}
	family := families[kind.Type]
	if family == nil {
		return Config{}, fmt.Errorf("model_type %q is not supported; choose a BERT, DistilBERT, RoBERTa or XLM-R model, such as google-bert/bert-base-uncased", kind.Type)
	}
	// The defaults are those of transformers.
	file := struct {
		Vocabulary       int            `json:"vocab_size"`
		MaxTokens        int            `json:"max_position_embeddings"`
		Labels           map[int]string `json:"id2label"`
		InitialDeviation float64        `json:"initializer_range"`
		Positions        string         `json:"position_embedding_type"`
		Decoder          bool           `json:"is_decoder"`
	}{Vocabulary: 30522, MaxTokens: 512, InitialDeviation: 0.02, Positions: "absolute"}
	if err := json.Unmarshal(text, &file); err != nil {
		return Config{}, err
	}
	c, activation, err := family.parse(text)
	if err != nil {
		return Config{}, err
	}
	c.family, c.Vocabulary, c.MaxTokens, c.InitialDeviation = family, file.Vocabulary, file.MaxTokens-c.firstPosition, file.InitialDeviation
	for i := range len(file.Labels) {
		c.Labels = append(c.Labels, cmp.Or(file.Labels[i], unnamedLabel(i)))
	}
	switch {
	case activation != "gelu":
		return c, fmt.Errorf(`the activation %q is not supported; choose a model with "gelu"`, activation)
	case file.Positions != "absolute":
		return c, fmt.Errorf(`position_embedding_type %q is not supported; choose a model with "absolute"`, file.Positions)
	case file.Decoder:
		return c, fmt.Errorf("a decoder is not supported; choose a model without is_decoder")
	case min(c.Width, c.Layers, c.Heads, c.Inner, c.Vocabulary, c.MaxTokens) < 1 || c.Width%c.Heads != 0:
		return c, fmt.Errorf("sizes must be positive, and the width (%d) a multiple of the heads (%d)", c.Width, c.Heads)
	}
	return c, nil
}

// unnamedLabel is what transformers calls an output that config.json does not name.
func unnamedLabel(i int) string { return fmt.Sprint("LABEL_", i) }

func parseBERT(text []byte) (c Config, activation string, err error) {
	f := struct {
		Width      int      `json:"hidden_size"`
		Layers     int      `json:"num_hidden_layers"`
		Heads      int      `json:"num_attention_heads"`
		Inner      int      `json:"intermediate_size"`
		Segments   int      `json:"type_vocab_size"`
		Epsilon    float32  `json:"layer_norm_eps"`
		Activation string   `json:"hidden_act"`
		Hidden     float64  `json:"hidden_dropout_prob"`
		Attention  float64  `json:"attention_probs_dropout_prob"`
		Classifier *float64 `json:"classifier_dropout"`
	}{768, 12, 12, 3072, 2, 1e-12, "gelu", 0.1, 0.1, nil}
	err = json.Unmarshal(text, &f)
	return Config{
		Width: f.Width, Layers: f.Layers, Heads: f.Heads, Inner: f.Inner, segments: f.Segments, epsilon: f.Epsilon,
		Dropout: Dropout{f.Hidden, f.Attention, f.Hidden, 0, *cmp.Or(f.Classifier, &f.Hidden)},
	}, f.Activation, err
}

func parseRoBERTa(text []byte) (c Config, activation string, err error) {
	f := struct {
		Padding uint16 `json:"pad_token_id"`
	}{1}
	c, activation, err = parseBERT(text)
	err = cmp.Or(err, json.Unmarshal(text, &f))
	c.firstPosition, c.Dropout.Pooler = int(f.Padding)+1, c.Dropout.Classifier
	return c, activation, err
}

func parseDistilBERT(text []byte) (c Config, activation string, err error) {
	f := struct {
		Width      int     `json:"dim"`
		Layers     int     `json:"n_layers"`
		Heads      int     `json:"n_heads"`
		Inner      int     `json:"hidden_dim"`
		Activation string  `json:"activation"`
		Hidden     float64 `json:"dropout"`
		Attention  float64 `json:"attention_dropout"`
		Classifier float64 `json:"seq_classif_dropout"`
	}{768, 6, 12, 3072, "gelu", 0.1, 0.1, 0.2}
	err = json.Unmarshal(text, &f)
	return Config{
		Width: f.Width, Layers: f.Layers, Heads: f.Heads, Inner: f.Inner, epsilon: 1e-12,
		Dropout: Dropout{f.Hidden, f.Attention, 0, 0, f.Classifier},
	}, f.Activation, err
}
