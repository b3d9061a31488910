package report

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"earlymark/harness/host/hosttest"
	"earlymark/simulator/leaderboard"
	"earlymark/simulator/render"
)

// A tab is a page in headless Chromium.
type tab struct {
	ctx context.Context
	mu  sync.Mutex
	// incidents are console messages, exceptions, breaches of policy, and requests for other than the page.
	incidents []string
}

func open(t *testing.T, page string) *tab {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		hosttest.Lacks(t, "chromium on PATH")
	}
	path := filepath.Join(t.TempDir(), PageName)
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.StartTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	b := &tab{}
	b.ctx, stop = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		b.mu.Lock()
		defer b.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != "file://"+path {
				b.incidents = append(b.incidents, "request for "+e.Request.URL)
			}
		case *log.EventEntryAdded:
			b.incidents = append(b.incidents, e.Entry.Text)
		case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown:
			b.incidents = append(b.incidents, fmt.Sprintf("%T", e))
		}
	}))
	t.Cleanup(stop)
	b.do(t, chromedp.EmulateViewport(1400, 900), chromedp.Navigate("file://"+path))
	return b
}

func (b *tab) do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

func (b *tab) seen() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.incidents)
}

func evaluate[T any](t *testing.T, b *tab, expression string) T {
	t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func (b *tab) texts(t *testing.T, selector string) []string {
	t.Helper()
	return evaluate[[]string](t, b, fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent)", selector))
}

func TestInChromium(t *testing.T) {
	plain := emptyBoard("plain", []int{1, 1, 1, 0, 0})
	plain.Runs = append(plain.Runs,
		decided("run10", 200, 100, 100, 100, 0, 0), decided("run2", 200, 9, 9, 0, 1, 1), decided("run1", 200, 20, 0, 0, 1, 1), decided("silent", 200, 0, 0, 0, 0, 0))
	odd, posts := awkward(t)
	boards := ranked(t, leaderboard.Options{}, plain, odd, texts(hostile, hostile[:3]...))
	alike := ranked(t, leaderboard.Options{NoStatistics: true}, plain)[0]
	for i, value := range []float64{0.302, 0.304, 0.301, 0.303} {
		alike.Rows[i].Values["ndcg@10/1"] = value
	}
	boards = append(boards, alike)
	b := open(t, filesOf(t, Options{Posts: posts, Runs: hostile}, boards)[PageName])

	t.Run("a click sorts, another reverses, and an undefined value stays last", func(t *testing.T) {
		const standings = "section:first-of-type .standings "
		headings := b.texts(t, standings+"th")
		for _, step := range []struct {
			heading string
			want    []string
		}{
			{"Latency↓", []string{"run2", "run1", "run10", "silent"}},
			{"Latency↓", []string{"run10", "run1", "run2", "silent"}},
			{"R↑", []string{"run10", "run2", "run1", "silent"}},
			{"Run", []string{"run1", "run2", "run10", "silent"}},
			{"Rank", []string{"run10", "run2", "run1", "silent"}},
		} {
			b.do(t, chromedp.Click(chromedp.CSS(fmt.Sprintf("%sth:nth-child(%d) button", standings, 1+slices.Index(headings, step.heading)))))
			if diff := cmp.Diff(step.want, b.texts(t, standings+"td.name")); diff != "" {
				t.Errorf("by %s: %s", step.heading, diff)
			}
		}
	})
	t.Run("values that look the same sort by their numbers", func(t *testing.T) {
		const folded = "section:last-of-type > details "
		b.do(t, chromedp.Click(chromedp.CSS(folded+"summary")), chromedp.Click(chromedp.CSS(folded+"th.number button")))
		got := b.texts(t, folded+"td")
		if diff := cmp.Diff([]string{"run2", "0.30", "silent", "0.30", "run10", "0.30", "run1", "0.30"}, got); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("names and posts stay text", func(t *testing.T) {
		teams := b.texts(t, "td.text")
		for _, name := range hostile {
			if !slices.Contains(teams, render.Visible(name)) {
				t.Errorf("no cell reads %q", name)
			}
		}
		if !slices.Contains(b.texts(t, "blockquote b"), hostile[1]) || !slices.Contains(b.texts(t, "blockquote p"), "secret 1\n"+hostile[0]) {
			t.Error("the posts are not quoted as they were written")
		}
		if elements := b.texts(t, "script, img, h1 *, svg text *"); len(elements) != 1 {
			t.Errorf("found %q, want only the page's own script", elements)
		}
	})
	t.Run("no text leaves its figure, even in a wide font", func(t *testing.T) {
		if cut := evaluate[[]string](t, b, `
			document.querySelectorAll("details").forEach(d => d.open = true);
			document.querySelectorAll("svg").forEach(figure => figure.setAttribute("font-family", "monospace"));
			[...document.querySelectorAll("svg text")].filter(e => {
				const text = e.getBoundingClientRect(), figure = e.closest("svg").getBoundingClientRect();
				return text.left < figure.left - 2 || text.right > figure.right + 2 || text.top < figure.top - 2 || text.bottom > figure.bottom + 2;
			}).map(e => e.textContent)`); len(cut) > 0 {
			t.Errorf("cut off: %q", cut)
		}
	})
	t.Run("a phone need not scroll the page sideways", func(t *testing.T) {
		b.do(t, chromedp.EmulateViewport(360, 700))
		if width := evaluate[int](t, b, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("the page is %d pixels wide", width)
		}
		if size := evaluate[float64](t, b, `7 * document.querySelector("svg").getScreenCTM().a`); size < 9 {
			t.Errorf("a figure's small text has %.1f pixels", size)
		}
	})
	t.Run("no errors and no requests", func(t *testing.T) {
		if incidents := b.seen(); incidents != nil {
			t.Errorf("%q", incidents)
		}
	})
	t.Run("the page's policy refuses a request, and this test would notice", func(t *testing.T) {
		if !evaluate[bool](t, b, `new Promise(done => {
			document.addEventListener("securitypolicyviolation", () => setTimeout(done, 100, true));
			Object.assign(new Image(), {src: "beside-the-page.png", onerror: () => setTimeout(done, 20000, false)});
		})`) || b.seen() == nil {
			t.Error("an image was asked for unnoticed")
		}
	})
}
