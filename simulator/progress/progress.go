// Package progress shows long work: as bars on a terminal, and as a few plain lines elsewhere.
package progress

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"earlymark/simulator/render"
)

// lineEvery is how often a task speaks up where there is no terminal.
const lineEvery = 30 * time.Second

// A Display shows the tasks of one command. It is safe for concurrent use.
type Display struct {
	mu      sync.Mutex
	out     io.Writer
	bars    *mpb.Progress // nil unless out is a terminal
	columns int
}

// New returns a display on out. Close it before writing anything else there.
func New(out io.Writer) *Display {
	d := &Display{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		columns, _, _ := term.GetSize(int(file.Fd()))
		d.columns = cmp.Or(columns, 80)
		d.bars = mpb.New(mpb.WithOutput(out), mpb.WithWidth(max(8, d.columns/6)))
		d.out = d.bars
	}
	return d
}

// Close waits until the terminal is clean.
func (d *Display) Close() {
	if d.bars != nil {
		d.bars.Wait()
	}
}

// Notef tells the user something beside the results.
func (d *Display) Notef(format string, args ...any) { d.Linef("note: "+format, args...) }

// Linef tells the user how the work goes, on one line.
func (d *Display) Linef(format string, args ...any) {
	d.Print(render.Visible(fmt.Sprintf(format, args...)))
}

// Print tells the user something that may have several lines.
func (d *Display) Print(text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	fmt.Fprintln(d.out, render.VisibleLines(text))
}

// A Task is one piece of work on show.
type Task struct {
	display *Display
	label   string
	bar     *mpb.Bar

	mu             sync.Mutex
	started, spoke time.Time
	done, total    int64
	note           string
	// The time left is reckoned from the first report of a stage, which may be a resumed one's.
	since    time.Time
	doneThen int64
}

// Start shows a task, such as "bow: training", until its End.
func (d *Display) Start(label string) *Task {
	label = render.Visible(label)
	t := &Task{display: d, label: label, started: time.Now(), spoke: time.Now()}
	if d.bars != nil {
		room := max(12, d.columns*2/5)
		if long := []rune(label); len(long) > room {
			label = string(long[:room/3]) + "…" + string(long[len(long)-(room-room/3-1):])
		}
		t.bar = d.bars.New(0, mpb.BarStyle().Lbound(" ").Filler("━").Tip("━").Padding("─").Rbound(" "),
			mpb.PrependDecorators(decor.Name(label, decor.WCSyncWidthR)),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return t.status() })))
	}
	return t
}

// Update says that done of total steps are over. It fits sdk.Progress.
func (t *Task) Update(done, total int64, note string) {
	t.mu.Lock()
	now := time.Now()
	if total != t.total || done < t.done {
		t.since, t.doneThen = now, done
	}
	t.done, t.total, t.note = done, total, render.Visible(note)
	due := now.Sub(t.spoke) >= lineEvery || t.bar != nil && now.Sub(t.spoke) >= 100*time.Millisecond
	if due {
		t.spoke = now
	}
	t.mu.Unlock()
	switch {
	case !due:
	case t.bar != nil:
		t.bar.SetTotal(total, false)
		t.bar.SetCurrent(done)
	default:
		t.display.Linef("%s: %s", t.label, t.status())
	}
}

func (t *Task) status() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.total <= 0 {
		return t.note
	}
	text := fmt.Sprintf("%d%%", 100*t.done/t.total)
	if steps, took := t.done-t.doneThen, time.Since(t.since); steps > 0 && took > time.Second {
		left := time.Duration(float64(took) * float64(t.total-t.done) / float64(steps))
		text += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	if t.note != "" { // last, since a narrow terminal cuts the line
		text += ", " + t.note
	}
	return text
}

// End takes the task off the display. Without a terminal, work that succeeded leaves a line.
func (t *Task) End(err error) {
	if t.bar != nil {
		t.bar.Abort(true)
	} else if err == nil {
		t.display.Linef("%s took %.1fs", t.label, time.Since(t.started).Seconds())
	}
}
