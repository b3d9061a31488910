"""What the Python API adds to the commands, on a collection of eRisk's size. From the repository's root:

    go build -o /tmp/bin/earlymark . && PATH=/tmp/bin:$PATH python3 bench/api.py [TRIES]

Each job runs as the bare command with its output thrown away, and as a new Python process that imports the package
and makes the call. It prints the best of three tries, in seconds. The CPU time that the API adds is that of the
Python process alone, from its start; the wall time is the difference between the two.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SET = {"posts": "made/posts.jsonl", "truth": "made/truth.txt"}
RUN = {"name": "random", "plugin": "baseline", "options": {"model": "random"}, "cross": {"seed": [1, 2, 3, 4, 5]}}
CAMPAIGN = {"test": SET, "run": [RUN]}
LOAD = "earlymark.load('made/posts.jsonl', 'made/truth.txt')"
INSPECT = "earlymark inspect made/posts.jsonl --truth made/truth.txt"
JOBS = {
    "load": (f"{INSPECT} --format json", LOAD),
    "run, five runs": (
        "earlymark run results/python/campaign.toml --fresh --format json",
        f"earlymark.run({CAMPAIGN}, fresh=True)['test'].records()",
    ),
    "boards": ("earlymark board results --format json", "earlymark.boards()['test'].records()"),
    "score": ("earlymark score --truth made/truth.txt log.tsv", "earlymark.score('log.tsv', 'made/truth.txt')"),
    "tune": ("earlymark tune --truth made/truth.txt log.tsv", "earlymark.tune('log.tsv', 'made/truth.txt')"),
    "trace": ("earlymark export results random/seed=1 --format jsonl", "earlymark.trace('random/seed=1').columns()"),
    "load, then all posts": (f"{INSPECT} && {INSPECT} --posts", f"{LOAD}.posts()"),
}


def measure(command: list[str]) -> tuple[float, float]:
    """The CPU time, with that of all children, and the wall time."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, time.perf_counter() - start


def shell(command: str) -> tuple[float, float]:
    return measure(["sh", "-c", command])


def python(call: str) -> tuple[float, float]:
    """The CPU time of the Python process alone, and the wall time."""
    script = f"import earlymark, time; {call}; open('cpu', 'w').write(str(time.process_time()))"
    _, wall = measure([sys.executable, "-c", script])
    return float(Path("cpu").read_text()), wall


def main(tries: int) -> None:
    os.environ["PYTHONPATH"] = str(Path("harness/sdk/python").resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shell("earlymark synth --out made --subjects 1400 --max-posts 1530 --positives 0.07")
        python(f"earlymark.run({CAMPAIGN})")
        shell("earlymark export results random/seed=1 > log.tsv")
        print("| Job | Command, CPU | API adds, CPU | Command, wall | API adds, wall |\n|---|--:|--:|--:|--:|")
        for name, (command, call) in JOBS.items():
            times = [(*shell(command), *python(call)) for _ in range(tries)]
            cpu, wall, api_cpu, api_wall = map(min, zip(*times, strict=True))
            print(f"| {name} | {cpu:.2f} | {api_cpu:.2f} | {wall:.2f} | {api_wall - wall:.2f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
