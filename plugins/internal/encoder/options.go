package encoder

import "fmt"

// Options are the settings that every plugin with an encoder offers. Embed them in its own.
type Options struct {
	// Precision is "fp32" or "int8". Fine-tuning is always in fp32.
	Precision string `json:"precision"`
	// Device is "cpu" or "cuda".
	Device string `json:"device"`
}

// Defaults are full precision on the CPU.
func Defaults() Options { return Options{Precision: "fp32", Device: "cpu"} }

// Check refuses values that are not on offer.
func (o Options) Check() error {
	switch {
	case o.Precision == "bf16":
		return fmt.Errorf(`precision "bf16" is not available on any CPU; use "int8" for speed, or "fp32"`)
	case o.Precision != "fp32" && o.Precision != "int8":
		return fmt.Errorf(`option "precision" takes "fp32" or "int8", not %q`, o.Precision)
	case o.Device != "cpu" && o.Device != "cuda":
		return fmt.Errorf(`option "device" takes "cpu" or "cuda", not %q`, o.Device)
	case o.Precision == "int8" && o.Device == "cuda":
		return fmt.Errorf(`precision "int8" runs on the CPU only; use "fp32" with device "cuda"`)
	}
	return nil
}
