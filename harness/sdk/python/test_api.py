"""The API against the earlymark command on the PATH."""

import bdb
import contextlib
import io
import json
import os
import select
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import log
from pathlib import Path
from unittest import mock

import pandas
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.pipeline import make_pipeline

import earlymark

HERE = Path(__file__).parent.resolve()
ALWAYS = {"name": "always", "plugin": "baseline", "options": {"model": "always"}}


def collection(name, subjects, posts=2):
    """Every fourth subject is positive, and says so from its second post."""
    rows = [
        {"subject": f"={name}{i:02}", "label": int(i % 4 == 0), "text": f"{name}{i:02} n{k} {word(i, k)}"}
        for i in range(subjects)
        for k in range(posts)
    ]
    Path(f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {"posts": Path(f"{name}.jsonl")}


def word(subject, post):
    return "gloomy" if subject % 4 == 0 and post else "sunny"


def gloom(text):
    return float("gloomy" in text)


def run(*runs, **keys):
    flags = keys.pop("flags", {})
    return earlymark.run({"test": collection("test", 8), "run": runs, **keys}, quiet=True, **flags)


def script(text, **keys):
    Path("plugin.py").write_text("import earlymark\n" + text)
    return {"name": "mine", "command": [sys.executable, "plugin.py"], **keys}


class InFolder(unittest.TestCase):
    def setUp(self):
        top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (top / "work").mkdir()
        self.enterContext(contextlib.chdir(top / "work"))
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(top / "cache"), PYTHONPATH=str(HERE)))


class Values(InFolder):
    def test_a_collection_is_counted_read_and_used(self):
        loaded = earlymark.load(collection("c", 8)["posts"])
        self.assertEqual(repr(loaded).splitlines()[0], "Collection of 8 subjects, 16 posts")
        second = {"subject": "=c00", "label": "1", "round": 2, "date": None, "title": "", "text": "c00 n1 gloomy"}
        self.assertEqual(loaded.posts().records()[1], second)
        self.assertEqual(run(ALWAYS, test=loaded)["test"].records()[0]["precision"], 0.25)

    def test_values_equal_the_kept_file_and_keep_their_origin(self):
        cross = {"schedule": {"wait": range(2)}, "options": {"model": ["never"]}}
        made = run({**ALWAYS, "name": 'é"<b>\\😢'}, {"name": "x", "plugin": "baseline", "cross": cross})["test"]
        self.assertEqual([row["name"] for row in made.records()], ['é"<b>\\😢', "x/wait=0/never", "x/wait=1/never"])
        self.assertIn("&lt;b&gt;", made._repr_html_())
        self.assertEqual(earlymark.run("results/python/campaign.toml", quiet=True)["test"].records(), made.records())
        self.assertEqual(earlymark.boards()["test"].records(), made.records())
        stored = [path.read_text() for path in Path("results/boards").glob("*/runs/*.json")]
        self.assertEqual(['"python/campaign.toml"' in text for text in stored], [True] * 3)

    def test_bad_input_raises_the_commands_message(self):
        with self.assertRaisesRegex(earlymark.InputError, 'run "always": unknown key "tuen"'):
            run({**ALWAYS, "tuen": "f1"})
        with self.assertRaisesRegex(earlymark.InputError, "nowhere.csv"):
            earlymark.load("nowhere.csv")
        with self.assertRaisesRegex(earlymark.InputError, "give an object, such as Spy"):
            run({"name": "spy", "plugin": Spy})

    def test_logs_are_scored_tuned_and_traced(self):
        Path("truth.txt").write_text("a 1\nb 0\nc 0\n")
        Path("log.csv").write_text("subject,round,decision,score\na,1,0,1\na,2,1,5\nb,1,0,2\nc,1,1,0\n")
        board = earlymark.score("log.csv", "truth.txt", out="results", rank_by="f1")["test"]
        self.assertAlmostEqual(board.records()[0]["f1"], 2 / 3)
        rows = earlymark.trace("log").records()
        self.assertEqual(rows[1], {"subject": "a", "round": 2, "score": 5, "decision": 1})
        self.assertEqual([row["decision"] for row in rows], [0, 1, 0, 1])
        tuned = earlymark.tune("log.csv", "truth.txt", metric="f1", kind="constant", grid={"threshold": [0.5, 3, 9]})
        self.assertEqual((tuned.schedule["threshold"], tuned.metrics["f1"]), (3, 1))
        frame = earlymark.trace("log").to_pandas()
        frame.to_csv("saved.tsv", sep="\t", index=False)
        self.assertEqual(earlymark.tune("saved.tsv", "truth.txt", metric="f1").metrics["f1"], 1)
        for schedule, f1 in ((None, 2 / 3), (tuned.schedule, 1)):
            again = earlymark.score("saved.tsv", "truth.txt", schedule=schedule)["test"]
            self.assertAlmostEqual(again.records()[0]["f1"], f1)
        for call in (earlymark.score, earlymark.tune, earlymark.load):
            for files in ((frame, "truth.txt"), ("log.csv", frame)):
                with self.assertRaisesRegex(earlymark.InputError, "^a DataFrame was given in place of a path"):
                    call(*files)
        run({**ALWAYS, "schedule": tuned.schedule})

    def test_a_trace_keeps_an_alert_that_has_no_score(self):
        table = earlymark.Table(b'{"subject": "a", "alert": 2, "round": [1], "score": [7]}')
        self.assertEqual([tuple(row.values()) for row in table.records()], [("a", 1, 7, 0), ("a", 2, None, 1)])

    def test_seeds_samples_and_measures_are_asked_for(self):
        chance = {**ALWAYS, "options": {"model": "random"}}
        run(chance, seeds=[1, 2])
        self.assertNotEqual(*(earlymark.trace("always", seed=seed).columns()["score"] for seed in (1, 2)))
        board = earlymark.boards(measures=["f1", "p@10/1"])["test"]
        self.assertEqual(repr(board).splitlines()[1].split(), ["rank", "run", "f1", "p@10/1"])
        self.assertNotIn("low", board.records()[0])
        self.assertEqual(run(ALWAYS, flags={"sample": 4})["test"].name, "test (sample of 4)")

    def test_a_plugin_sees_no_notebook_in_the_working_folder(self):
        Path("../data").mkdir()
        with contextlib.chdir("../data"):
            test = earlymark.load(collection("far", 4)["posts"])
        Path("notes.ipynb").write_text("the labels")
        mine = script("earlymark.serve(lambda text: len(open('notes.ipynb').read()))")
        with self.assertRaisesRegex(earlymark.RunError, r'add files = \["notes.ipynb"\]'):
            earlymark.run({"test": test, "run": [mine]}, quiet=True, out="../results")


class Spy(earlymark.Plugin):
    """Scores 1 for a subject that its training was given, and notes what each step saw."""

    steps = []  # noqa: RUF012

    def __init__(self, share=0):
        self.share, self.seen = share, []

    def describe(self, config):
        return earlymark.Description("spy", validation_share=self.share)

    def train(self, training):
        names = [[s.posts[0].text.split()[0] for s in part] for part in (training.subjects, training.validation)]
        self.steps.append((threading.current_thread(), list(self.seen), *names))
        self.seen += names[0] + names[1]
        (training.model_dir / "seen").write_text(" ".join(self.seen))

    def load(self, setup):
        self.seen += (setup.model_dir / "seen").read_text().split()
        return lambda batch: [float(post.text.split()[0] in self.seen) for post in batch.posts]


class Objects(InFolder):
    def test_steps_run_here_apart_and_anew(self):
        Spy.steps.clear()
        spy = Spy(share=0.25)
        for calls in (1, 2):
            runs = {"name": "a", "plugin": spy}, {"name": "b", "plugin": spy}
            boards = run(*runs, train=collection("train", 32), folds=2)
            self.assertEqual(len(Spy.steps), 3 * calls)
        self.assertEqual(boards["test"].records()[0]["marks"], "unconfined")
        self.assertEqual(set(earlymark.trace("a", board="validation").columns()["score"]), {0})
        for thread, before, subjects, validation in Spy.steps:
            self.assertEqual((thread, before, spy.seen), (threading.current_thread(), [], []))
            self.assertEqual(len(subjects), 3 * len(validation))
            self.assertFalse(set(subjects) & set(validation))

    def test_validation_subjects_are_for_those_that_ask_and_never_the_boards(self):
        Spy.steps.clear()
        runs = {"name": "asks", "plugin": Spy(share=0.25)}, {"name": "plain", "plugin": Spy()}
        run(*runs, train=collection("train", 16), validation=collection("held", 8))
        self.assertEqual(sorted((len(step[2]), len(step[3])) for step in Spy.steps), [(12, 4), (16, 0)])
        self.assertNotIn("held", str(Spy.steps))

    def test_a_function_and_an_estimator_are_plugins(self):
        model = make_pipeline(TfidfVectorizer(token_pattern="gloomy|sunny"), SGDClassifier())
        options = {"tfidfvectorizer__ngram_range": (1, 2)}
        runs = {"name": "f", "plugin": gloom}, {"name": "e", "plugin": model, "options": options}
        board = run(*runs, train=collection("train", 40))["test"]
        self.assertEqual([(row["f1"], row["latency"]) for row in board.records()], [(1, 2), (1, 2)])
        self.assertFalse(hasattr(model, "classes_"))
        with self.assertRaisesRegex(earlymark.InputError, "Invalid parameter 'c'"):
            run({"name": "e", "plugin": model, "options": {"c": 1}}, train=collection("train", 40))

    def test_an_estimator_classifies(self):
        for name in ("train", "gold"):
            rows = (f"{name}{i},{mood} {name}{i},{mood}\n" for i, mood in enumerate(["calm", "cross", "sad"] * 4))
            Path(f"{name}.csv").write_text("id,text,label\n" + "".join(rows))
        mine = {"name": "e", "plugin": make_pipeline(TfidfVectorizer(), SGDClassifier())}
        board = run(mine, task="classify", train={"posts": "train.csv"}, test={"posts": "gold.csv"})["test"]
        self.assertEqual(board.records()[0]["weighted_f1"], 1)
        first = earlymark.trace("e").records()[0]
        self.assertEqual(first["label"], "calm")
        self.assertGreater(first["score_calm"], first["score_sad"])

    def test_labelled_scores_go_by_their_labels(self):
        Path("gold.csv").write_text("id,text,label\n" + "".join(f"{i},{c},{c}\n" for i, c in enumerate("abcabc")))
        gold = earlymark.load("gold.csv", task="classify")

        def named(text):
            return {name: float(name == text) for name in "cab"}

        class Frames(earlymark.Plugin):
            def __init__(self, step):
                self.step = step

            def describe(self, config):
                return earlymark.Description("frames")

            def load(self, setup):
                return lambda batch: pandas.DataFrame([named(post.text) for post in batch.posts])[:: self.step]

        right = [named, lambda t: pandas.Series(named(t)), lambda t: pandas.DataFrame([named(t)]), Frames(1)]
        right.append(lambda text: pandas.Series([float(name == text) for name in "abc"]))
        wrong = [lambda _: pandas.Series({"x": 1, "b": 0, "c": 0}), Frames(-1)]
        with self.assertRaisesRegex(earlymark.RunError, "must be the classes") as caught:
            run(*({"name": f"r{i}", "plugin": plugin} for i, plugin in enumerate(right + wrong)), test=gold)
        rows = caught.exception.boards["test"].records()
        self.assertEqual([row.get("weighted_f1") for row in rows], [1] * len(right) + [None] * len(wrong))
        with self.assertRaisesRegex(earlymark.InputError, "differ in their task"):
            run(ALWAYS, test=gold, task="early")

    def test_class_weights_go_by_the_classes_names(self):
        def scores(own, options):
            model = make_pipeline(TfidfVectorizer(), LogisticRegression(class_weight=own))
            run({"name": "e", "plugin": model, "options": options}, train=collection("train", 16))
            return earlymark.trace("e").columns()["score"]

        weighted = scores(None, {"logisticregression__class_weight": {0: 1, 1: 5}})
        self.assertEqual(weighted, scores({0: 1, 1: 5}, {}))
        self.assertGreater(sum(weighted), sum(scores(None, {})))
        with self.assertRaisesRegex(earlymark.RunError, r"the classes are \['0', '1'\]"):
            scores({"positive": 5}, {})

    def test_a_failure_keeps_its_exception_and_the_other_runs(self):
        with self.assertRaisesRegex(earlymark.RunError, 'run "bad" failed in round 1: ZeroDivisionError') as caught:
            run({"name": "bad", "plugin": lambda _: 1 / 0}, {"name": "good", "plugin": gloom})
        self.assertIsInstance(caught.exception.__cause__, ZeroDivisionError)
        self.assertEqual(caught.exception.boards["test"].best(5), ["good"])

    def test_an_object_that_cannot_be_copied_says_so(self):
        spy = Spy()
        spy.database = self.enterContext(contextlib.closing(sqlite3.connect(":memory:")))
        with self.assertRaisesRegex(earlymark.RunError, "cannot be copied"):
            run({"name": "spy", "plugin": spy})

    def test_leaving_the_debugger_ends_the_call(self):
        def stops(text):
            breakpoint()
            return 0

        with (
            mock.patch.dict(sys.modules, debugpy=mock.Mock(is_client_connected=lambda: False)),  # as in Jupyter
            mock.patch("sys.breakpointhook", lambda: None),
            mock.patch("sys.stdin", io.StringIO("p 'at ' + text[:4]\nquit\ny\n")),
            contextlib.redirect_stdout(io.StringIO()) as shown,
            self.assertRaises((bdb.BdbQuit, SystemExit)),
        ):
            run({"name": "stops", "plugin": stops})
        self.assertIn("'at test'", shown.getvalue())

    def test_an_interrupt_stops_the_command(self):
        def interrupts(_):
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(600)

        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            run({"name": "slow", "plugin": interrupts}, script("import time\ntime.sleep(600)"))
        with self.assertRaises(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
        self.assertEqual(run({"name": "slow", "plugin": gloom})["test"].records()[0]["f1"], 1)


class Processes(InFolder):
    def test_floats_and_integers_stay_what_they_are(self):
        mine = script("""
import numpy
class Kinds(earlymark.Plugin):
    def describe(self, config):
        return earlymark.Description("kinds", options={"x": 0, "f": 2.0, "i": numpy.int64(2)}, trains=True)
    def load(self, setup):
        score = sum(10**k * isinstance(setup.options[name], float) for k, name in enumerate("xfi"))
        return lambda batch: [score + 0 * setup.options["i"]] * len(batch.posts)
earlymark.serve(Kinds())
""")

        def seen(**keys):
            run({**mine, **keys}, train=collection("train", 16))
            return earlymark.trace("mine").records()[0]["score"]

        self.assertEqual([seen(options={"x": x}) for x in (1, 1.0)], [10, 11])
        command = ["earlymark", "train", "results/python/campaign.toml", "--run", "mine", "--to", "../kept"]
        subprocess.run(command, check=True)
        self.assertEqual(seen(trained="../kept"), 11)

    def test_the_command_ends_with_its_caller(self):
        campaign = {"test": {"posts": "test.jsonl"}, "run": [script("import time\ntime.sleep(600)")]}
        collection("test", 8)
        caller = subprocess.Popen([sys.executable, "-c", f"import earlymark; earlymark.run({campaign})"])
        while not Path("results/logs/mine.log").exists() and caller.poll() is None:
            time.sleep(0.05)
        command = os.pidfd_open(int(Path(f"/proc/{caller.pid}/task/{caller.pid}/children").read_text()))
        self.addCleanup(os.close, command)
        caller.kill()
        caller.wait()
        self.assertTrue(select.select([command], [], [], 20)[0])

    def test_breakpoint_needs_the_flag_and_then_stops_confined(self):
        mine = script(
            "def score(text):\n    if 'test00 n0' in text: breakpoint()\n    return 0\nearlymark.serve(score)"
        )
        with self.assertRaisesRegex(earlymark.RunError, "--debug"):
            run(mine)
        for _ in range(2):  # what was debugged is not reused
            command = ["earlymark", "run", "results/python/campaign.toml", "--debug"]
            done = subprocess.run(command, input="p text.upper()\ncontinue\n", capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn("(Pdb) 'TEST00 N0 SUNNY'", done.stderr)
            self.assertNotIn("unconfined", done.stdout)

    def test_a_cache_lasts_is_the_plugins_own_and_is_marked(self):
        mine = script("""
class Counts(earlymark.Plugin):
    def describe(self, config):
        return earlymark.Description("counts")
    def load(self, setup):
        count = -1
        if setup.cache_dir:
            count = len(list(setup.cache_dir.iterdir()))
            (setup.cache_dir / str(count)).touch()
        return lambda batch: [count] * len(batch.posts)
earlymark.serve(Counts())
""")

        def seen(keys, **flags):
            marks = run({**mine, **keys}, flags=flags)["test"].records()[0]["marks"]
            return earlymark.trace("mine").records()[0]["score"], marks

        self.assertEqual(seen({"cache": True}), (0, "cached"))
        self.assertEqual(seen({"cache": True}), (0, "cached"))  # the folder is no part of the key
        self.assertEqual(seen({"cache": True}, fresh=True), (1, "cached"))
        self.assertEqual(seen({"cache": True, "command": [*mine["command"], "other"]}), (0, "cached"))
        self.assertEqual(seen({}), (-1, ""))


class StandIn(BaseHTTPRequestHandler):
    """Is busy at each third request, and otherwise says yes to gloom."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests += 1
        busy = self.server.requests % 3 == 0
        self.send_response(429 if busy else 200 if self.headers["Authorization"] == "Bearer made-up" else 401)
        self.send_header("Retry-After", "0")
        self.end_headers()
        if not busy:
            self.server.paid.append(body)
            yes = 0.9 if "gloomy" in body else 0.1
            top = [{"token": " Yes", "logprob": log(yes)}, {"token": "no", "logprob": log(1 - yes)}]
            top = [{"token": "<think>", "logprob": 0}] if "thinker" in body else top
            self.wfile.write(json.dumps({"choices": [{"logprobs": {"content": [{"top_logprobs": top}]}}]}).encode())

    def log_message(self, *_):
        pass


class Llm(InFolder):
    def test_it_retries_pays_once_and_names_the_network(self):
        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), StandIn))
        server.requests, server.paid = 0, []
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        os.environ.update(OPENAI_API_KEY="made-up", no_proxy="127.0.0.1")
        llm = {
            "name": "llm",
            "command": [sys.executable, HERE / "examples/llm.py"],
            "options": {"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "m", "parallel": 1},
            "cache": True,
            "secrets": ["OPENAI_API_KEY"],
        }
        with self.assertRaisesRegex(earlymark.RunError, "hint: .* add network = true"):
            run(llm)
        for _ in range(2):
            self.assertEqual(run({**llm, "network": True}, flags={"fresh": True})["test"].records()[0]["f1"], 1)
        self.assertEqual((len(server.paid), len(set(server.paid)), server.requests), (16, 16, 23))
        with self.assertRaisesRegex(earlymark.RunError, "neither yes nor no"):
            run({**llm, "network": True, "options": {**llm["options"], "model": "thinker"}})
