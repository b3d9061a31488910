// Package stats says how far a leaderboard can be trusted.
//
// It resamples subjects and recomputes the whole measure each time, with the code that prints the
// board, because F1 and median delays are not means and have no honest formula for their error.
// Every run meets the same draws, and the draws follow from the seed alone, whatever the threads.
package stats

// Alpha is the level of every test, and one minus the coverage of every interval.
const Alpha = 0.05

// An Interval is a low and a high bound.
type Interval [2]float64
