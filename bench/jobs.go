package main

// A size is a generated collection.
type size struct {
	name               string
	subjects, maxPosts int
}

var (
	eRisk    = size{"eRisk", 1400, 1530}
	tenTimes = size{"ten times", 14000, 1530}
	sizes    = []size{{"small", 140, 200}, eRisk, tenTimes}
)

const shapesName = "shapes"

// A job is a shell command to time, in a folder with the inputs that it needs. The folder "out"
// is removed before each try.
type job struct {
	name, needs, command string
	// must and aim are the targets in yardsticks at eRisk size, and megabytes that for memory.
	must, aim, megabytes float64
	// heavy jobs take gigabytes of memory or disk at ten times the size, and are left out there.
	heavy bool
}

const (
	grid1500 = "--grid min=0.5:0.95:0.05 --grid max=0.991:1:0.001 --grid c=1:10,15,20,30,40,50"
	grid100k = "--grid min=0.51:1:0.01 --grid max=0.9951:1:0.0001 --grid c=1:10 --grid wait=0:3"

	serveAndSubmit = `sh -ec 'mkdir out; mkfifo out/url
		earlymark serve one.toml --teams teams.toml --listen 127.0.0.1:0 --out out/served > out/url &
		trap "kill $!; wait" EXIT
		EARLYMARK_TOKEN=bench earlymark submit alone.toml --server "$(head -n 1 out/url)" --out out'`
)

var everyCommand = []job{
	{name: "run, one random run", needs: "posts", command: "earlymark run one.toml --out out", must: 0.6, aim: 0.43, megabytes: 400},
	{name: "run, five random runs", needs: "posts", command: "earlymark run five.toml --out out", must: 1.6, aim: 1.3, megabytes: 500},
	{name: "run, the five again", needs: "stored", command: "earlymark run five.toml --out stored", must: 0.3, aim: 0.05},
	{name: "run, an outside Go plugin", needs: "posts", command: "earlymark run go.toml --out out"},
	{name: "run, a Python plugin", needs: "posts", command: "earlymark run python.toml --out out", must: 2},
	{name: "run, in four shards", needs: "posts", command: "earlymark run one.toml --shards 4 --out out"},
	{name: "check", needs: "expected.json", command: "earlymark check one.toml --expect expected.json --out out"},
	{name: "tune, 1,500 schedules on an exported trace", needs: "log.tsv", command: "earlymark tune --truth truth.txt log.tsv " + grid1500, must: 0.2},
	{name: "tune, 100,000 schedules on an exported trace", needs: "log.tsv", command: "earlymark tune --truth truth.txt log.tsv " + grid100k, aim: 2},
	{name: "train, 1,500 schedules and the XML read again", needs: "tuned", command: "earlymark train tuned.toml --out tuned --to out", aim: 0.2},
	{name: "train, bow", needs: "posts", command: "earlymark train bow.toml --out out --to out/model", heavy: true},
	{name: "score, a row for each post", needs: "log.tsv", command: "earlymark score --truth truth.txt log.tsv"},
	{name: "export", needs: "stored", command: "earlymark export stored random/seed=1"},
	{name: "board, 62 runs and 1,891 tests", needs: "field", command: "earlymark board field", must: 2.5, aim: 0.7},
	{name: "board, the same by NDCG@100", needs: "field", command: "earlymark board field --rank-by ndcg@100/1", must: 2.5},
	{name: "compare", needs: "stored", command: "earlymark compare stored random/seed=1 random/seed=2"},
	{name: "report, 62 runs", needs: "field", command: "earlymark report field"},
	{name: "serve and submit, one run", needs: "posts", command: serveAndSubmit, heavy: true},
	{name: "tasks", needs: "posts", command: "earlymark tasks five.toml --shards 4 --out out"},
	{name: "task, one of four shards", needs: "posts", command: "earlymark task one.toml --run random --test test --shard 1/4 --out out"},
	{name: "inspect", needs: "posts", command: "earlymark inspect posts --truth truth.txt"},
	{name: "synth", command: "earlymark synth --out out --xml --subjects $SUBJECTS --max-posts $MAX_POSTS"},
}

// The heavy repeat must take less than a second more than the light one.
const (
	lightRepeat = "run again, a Python plugin"
	heavyRepeat = "run again, the same with torch and 2 GB of weights"
)

var shapes = []job{
	{name: lightRepeat, needs: "light", command: "earlymark run python-light.toml --out light"},
	{name: heavyRepeat, needs: "heavy", command: "earlymark run python-torch.toml --out heavy"},
	{name: "demo", command: "earlymark demo --out out"},
	{name: "plugin new", command: "earlymark plugin new --lang go out"},
	{name: "plugin check", command: "earlymark plugin check $(command -v length)"},
	{name: "run, JSON Lines at eRisk size", needs: "lines", command: "earlymark run lines.toml --out out"},
	{name: "train, bow on a million posts", needs: "million", command: "earlymark train million.toml --out out --to out/model"},
	{name: "run, 200,000 short histories", needs: "short", command: "earlymark run short.toml --out out"},
	{name: "run, 20 posts of 10 MB", needs: "huge.jsonl", command: "earlymark run huge.toml --out out"},
	{name: "run, 2 histories of up to 50,000 posts", needs: "long", command: "earlymark run long.toml --out out"},
}
