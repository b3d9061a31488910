package onnx

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"earlymark/plugins/internal/ortlib"
)

// Options say where and how a graph runs.
type Options struct {
	// Device is "cpu" or "cuda".
	Device string
	// Threads is how many cores one run uses.
	Threads int
	// Folder holds the files that [Graph.External] names.
	Folder string
}

// A Session runs one graph. Several goroutines may use it at once.
type Session struct {
	runtime *ort.DynamicAdvancedSession
	inputs  int
	values  []*Value // the inputs, then the outputs
}

// Open prepares the graph to compute the given float outputs. The graph runs as it was written:
// the runtime's rewrites differ between machines, and would undo choices made here for speed.
func Open(g *Graph, outputs []*Value, o Options) (*Session, error) {
	if err := loadRuntime(o.Device); err != nil {
		return nil, err
	}
	settings, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer settings.Destroy() //nolint:errcheck // Nothing can be done about a failed release.
	err = errors.Join(
		settings.SetGraphOptimizationLevel(ort.GraphOptimizationLevelDisableAll),
		settings.SetIntraOpNumThreads(max(o.Threads, 1)),
		// Spinning threads steal the cores from the plugins that run beside this one.
		settings.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		// Shapes change with every batch, so a memory plan would never be used twice.
		settings.SetMemPattern(false),
		settings.AddSessionConfigEntry("session.model_external_initializers_file_folder_path", o.Folder),
	)
	if err != nil {
		return nil, err
	}
	if o.Device == "cuda" {
		if err := useCUDA(settings); err != nil {
			return nil, fmt.Errorf(`device "cuda" is not available; it needs %s, or else set device = "cpu": %w`, cudaNeeds, err)
		}
	}
	runtime, err := ort.NewDynamicAdvancedSessionWithONNXData(g.model(outputs), names(g.inputs), names(outputs), settings)
	if err != nil {
		return nil, fmt.Errorf("ONNX Runtime refused the network: %w", err)
	}
	return &Session{runtime, len(g.inputs), slices.Concat(g.inputs, outputs)}, nil
}

func names(values []*Value) []string {
	list := make([]string, len(values))
	for i, v := range values {
		list[i] = v.name
	}
	return list
}

// cudaNeeds names what libonnxruntime_providers_cuda.so of [ortlib.Version] is linked against.
const cudaNeeds = "an NVIDIA GPU with its driver and, in the system's library folders or LD_LIBRARY_PATH, " +
	"the runtime and cuBLAS of CUDA 12 (not 13), cuRAND 10, cuFFT 11 and cuDNN 9"

func useCUDA(settings *ort.SessionOptions) error {
	cuda, err := ort.NewCUDAProviderOptions()
	if err != nil {
		return err
	}
	defer cuda.Destroy() //nolint:errcheck // Nothing can be done about a failed release.
	// TF32, the provider's default, keeps only 10 bits of each factor.
	if err := cuda.Update(map[string]string{"use_tf32": "0"}); err != nil {
		return err
	}
	return settings.AppendExecutionProviderCUDA(cuda)
}

var loading sync.Mutex

// loadRuntime loads the library, once for the process.
func loadRuntime(device string) error {
	loading.Lock()
	defer loading.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	library, err := ortlib.Find(device)
	if err != nil {
		return err
	}
	// Newer builds upload telemetry, and read this variable as they load.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(ort.WithLogLevelError()); err != nil {
		return fmt.Errorf("%s: cannot load it as ONNX Runtime 1.24 or later: %w", library, err)
	}
	return ort.DisableTelemetry()
}

// A Tensor lends a Go slice to the runtime, without a copy.
type Tensor func() (ort.Value, error)

// Shaped makes a tensor of a slice. With no shape given it is a vector.
func Shaped[T float32 | int64](data []T, shape ...int) Tensor {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	sizes := make(ort.Shape, len(shape))
	for i, size := range shape {
		sizes[i] = int64(size)
	}
	return func() (ort.Value, error) { return ort.NewTensor(sizes, data) }
}

// A Binding gives a tensor to read for each input of a graph, and one to fill for each output.
type Binding map[*Value]Tensor

// Run computes the outputs.
func (s *Session) Run(b Binding) error {
	tensors := make([]ort.Value, len(s.values))
	for i, v := range s.values {
		tensor, err := b[v]()
		if err != nil {
			return err
		}
		defer tensor.Destroy() //nolint:errcheck // Nothing can be done about a failed release.
		tensors[i] = tensor
	}
	return s.runtime.Run(tensors[:s.inputs], tensors[s.inputs:])
}

// Close frees the session's memory.
func (s *Session) Close() error { return s.runtime.Destroy() }
