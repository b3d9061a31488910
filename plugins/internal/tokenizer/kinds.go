package tokenizer

// A kind is one of the tokenizers that are matched.
type kind struct {
	name string
	// classes are its names in transformers, less "Tokenizer", and families the model types that default to it.
	classes, families []string
	// The types of its parts in tokenizer.json.
	model, normalizer, preTokenizer string
	// special gives the default token for each role.
	special map[string]string
	load    func(dir string, s settings, p pipeline) (scheme, vocabulary, error)
}

var robertaSpecial = map[string]string{
	"cls_token": "<s>", "sep_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>", "mask_token": "<mask>",
}

// kinds begins with the one for a folder that names none.
var kinds = []*kind{
	{
		name: "BERT", classes: []string{"Bert", "DistilBert", "Electra"},
		model: "WordPiece", normalizer: "BertNormalizer", preTokenizer: "BertPreTokenizer", load: loadWordPiece,
		special: map[string]string{
			"cls_token": "[CLS]", "sep_token": "[SEP]", "pad_token": "[PAD]", "unk_token": "[UNK]", "mask_token": "[MASK]",
		},
	},
	{
		name: "RoBERTa", classes: []string{"Roberta"}, families: []string{"roberta"},
		model: "BPE", preTokenizer: "ByteLevel", special: robertaSpecial, load: loadBPE,
	},
	{
		name: "XLM-R", classes: []string{"XLMRoberta"}, families: []string{"xlm-roberta"},
		model: "Unigram", special: robertaSpecial, load: loadUnigram,
	},
}
