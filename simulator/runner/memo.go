package runner

import "sync"

// A memo does each piece of work once, however many runs ask for it.
type memo[T any] struct{ calls sync.Map }

func (m *memo[T]) do(key string, work func() (T, error)) (T, error) {
	call, _ := m.calls.LoadOrStore(key, sync.OnceValues(work))
	return call.(func() (T, error))()
}

// settle gives a piece of work its outcome, so that it is not done.
func (m *memo[T]) settle(key string, value T, err error) {
	m.calls.Store(key, func() (T, error) { return value, err })
}
