"""The command's JSON as values. Nothing here computes a figure."""

import io
import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Record = dict[str, Any]
_MOST_COLUMNS = 8
_TRIAL = re.compile(r" \((sample of \d+|so far)\)$")


def _frame(data: Any) -> "pandas.DataFrame":
    import pandas  # optional, and slow to import

    return pandas.DataFrame(data)


def _decided(subject: Record) -> Record:
    """Spell the round of an alert as a decision in each round, so that a saved trace is a decision log."""
    if "alert" in subject:
        alert, rounds = subject.pop("alert"), subject["round"]
        before = bisect_left(rounds, alert) if alert else len(rounds)
        if alert and alert not in rounds[before : before + 1]:  # a submitted file need not score that round
            rounds.insert(before, alert)
            subject["score"].insert(before, None)
        subject["decision"] = [0] * before + [1] * (len(rounds) - before)
    return subject


class Table:
    """Posts or scores, with a row for each subject and round. Printing it shows no post."""

    def __init__(self, lines: bytes) -> None:
        self.subjects: list[Record] = [_decided(json.loads(line)) for line in io.BytesIO(lines)]
        """A record for each subject, with a list in each field that changes by round."""

    def columns(self) -> dict[str, list[Any]]:
        """Each field as one list. A subject without rounds has one row, with None in them."""
        sizes = [len(subject.get("round", ())) or 1 for subject in self.subjects]

        def column(name: str) -> list[Any]:
            values = (subject.get(name) for subject in self.subjects)
            rows = ((v or [None]) if type(v) is list else repeat(v, n) for v, n in zip(values, sizes, strict=True))
            return list(chain.from_iterable(rows))

        return {name: column(name) for name in dict.fromkeys(chain(["subject"], *self.subjects))}

    def records(self) -> list[Record]:
        columns = self.columns()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def to_pandas(self) -> "pandas.DataFrame":
        return _frame(self.columns())

    def __repr__(self) -> str:
        return f"<earlymark.Table of {len(self.subjects)} subjects>"


@dataclass(frozen=True, repr=False)
class Board:
    """The runs on one set of subjects, best first."""

    name: str
    rank_by: str
    json: Record
    """All that `--format json` says of the board."""

    def best(self, count: int) -> list[str]:
        """The names of the first runs."""
        return [run["name"] for run in self.json["runs"] if run["rank"]][:count]

    def records(self) -> list[Record]:
        """A record for each run. `low` and `high` are the interval of the measure that ranks, if it is shown."""
        return [self._record(run) for run in self.json["runs"]]

    def to_pandas(self) -> "pandas.DataFrame":
        """The records, indexed by the run's name."""
        frame = _frame(self.records())
        return frame if frame.empty else frame.set_index("name")

    @cached_property
    def _shows_rank_by(self) -> bool:
        return any(self.rank_by in (run.get("metrics") or {}) for run in self.json["runs"])

    def _record(self, run: Record) -> Record:
        low, high = (run.get("intervals") or {}).get(self.rank_by) or (None, None)
        return {
            **{key: run.get(key) for key in ("name", "rank", "team", "status", "error")},
            "marks": " ".join(_marks(run)),
            **(run.get("metrics") or {}),
            **({"low": low, "high": high} if self._shows_rank_by else {}),
            **run.get("axes", {}),
        }

    def _rows(self) -> list[list[str]]:
        runs = self.json["runs"]
        values = [run.get("metrics") or {} for run in runs]
        defined = (name for metrics in values for name, value in metrics.items() if value is not None)
        measures = list(dict.fromkeys([self.rank_by, *defined] if self._shows_rank_by else defined))
        if len(measures) > _MOST_COLUMNS:  # a ranking measure has one for each checkpoint
            measures = [name for name in measures if "@" not in name or name == self.rank_by]
        rows = [["rank", "run", *measures]]
        for run, metrics in zip(runs, values, strict=True):
            name = " ".join([run["name"], *(f"[{mark}]" for mark in _marks(run))])
            rows.append([str(run["rank"] or "–"), name, *(_figure(metrics.get(measure)) for measure in measures)])
        return rows

    def _title(self) -> str:
        return f"Board {self.name}: {self.json['subjects']} subjects, ranked by {self.rank_by}"

    def __repr__(self) -> str:
        rows = self._rows()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([self._title(), *lines, *self.json.get("notes", ())])

    def _repr_html_(self) -> str:
        def row(tag: str, cells: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        head, *body = self._rows()
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(self._title())}</b><table>'
            f"<thead>{row('th', head)}</thead><tbody>{''.join(row('td', cells) for cells in body)}</tbody></table>"
            + "".join(f"<p><small>{escape(note)}</small></p>" for note in self.json.get("notes", ()))
            + "</div>"
        )


def _marks(run: Record) -> list[str]:
    cached = any(run.get(cost, {}).get("cached") for cost in ("training_cost", "replay_cost"))
    has = {**run, "failed": run.get("error"), "cached": cached}
    return [mark for mark in ("failed", "unfinished", "unconfined", "overlap", "cached") if has.get(mark)]


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


class Boards(Mapping[str, Board]):
    """The boards that a command gave, by name. That of a trial, such as "test (sample of 10)", is under "test"."""

    def __init__(self, output: bytes) -> None:
        boards = json.loads(output)["boards"] or []
        self._boards = {
            _TRIAL.sub("", board["name"]): Board(board["name"], board["rank_by"], board) for board in boards
        }

    def __getitem__(self, name: str) -> Board:
        if name not in self._boards:
            advice = '; ask for it with board="validation"' if name == "validation" else ""
            raise KeyError(f"there is no board {name!r} (there are: {', '.join(self)}){advice}")
        return self._boards[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._boards)

    def __len__(self) -> int:
        return len(self._boards)

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.values())) or "no board with labels"

    def _repr_html_(self) -> str | None:
        return "".join(board._repr_html_() for board in self.values()) or None


@dataclass(frozen=True)
class Tuned:
    """The best schedule for a log of scores. Its measures are in-sample, and so too good."""

    schedule: Record
    """As a run takes it."""
    metric: str
    metrics: dict[str, float | None] = field(repr=False)
    schedules: int
    """How many were tried."""
