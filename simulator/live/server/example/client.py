"""A plain client of the eRisk protocol, which needs nothing of earlymark.

    EARLYMARK_TOKEN=… python client.py http://127.0.0.1:8080 nicks.json

It plays two runs. A score is how often some words occur in the newest post, and run N alerts at a
score of N + 1. The file keeps the subjects of round 0, so that the command can be repeated.
"""

import json
import os
import re
import sys
import time
from pathlib import Path
from typing import TypedDict

import requests

RUNS = 2
WORDS = re.compile(r"\b(?:numb|empty|alone)\b", re.IGNORECASE)
TRIES = 300


class Writing(TypedDict):
    number: int
    nick: str
    title: str
    content: str


def subjects(path: Path, writings: list[Writing]) -> list[str]:
    """Every answer must list the subjects of round 0, also once their histories have ended."""
    if writings[0]["number"] == 0:
        draft = path.with_suffix(".draft")
        draft.write_text(json.dumps([writing["nick"] for writing in writings]))
        draft.replace(path)
    nicks: list[str] = json.loads(path.read_text())
    return nicks


def play_round(session: requests.Session, server: str, token: str, path: Path, answered: int) -> int | None:
    """Answers the round at which the server is, and returns its number, or None if there is none."""
    response = session.get(f"{server}/getwritings/{token}", timeout=60)
    response.raise_for_status()
    writings: list[Writing] = response.json()
    if not writings:
        return None
    if writings[0]["number"] == answered:
        sys.exit(f"the server stays at round {answered} after {RUNS} runs have answered; the team has more runs there")
    scores = dict.fromkeys(subjects(path, writings), 0)
    for writing in writings:
        scores[writing["nick"]] = len(WORDS.findall(f"{writing['title']} {writing['content']}"))
    for run in range(RUNS):
        answer = [{"nick": nick, "decision": int(score > run), "score": score} for nick, score in scores.items()]
        session.post(f"{server}/submit/{token}/{run}", json=answer, timeout=60).raise_for_status()
    return writings[0]["number"]


def main(server: str, path: str) -> None:
    token, failures, answered = os.environ["EARLYMARK_TOKEN"], 0, -1
    with requests.Session() as session:
        while failures < TRIES:
            try:
                number = play_round(session, server, token, Path(path), answered)
                if number is None:
                    return
                failures, answered = 0, number
            except requests.RequestException as error:  # its text holds the URL, and so the token
                if error.response is not None and error.response.status_code < 500:
                    sys.exit(error.response.text)
                failures += 1  # start again with the GET, which tells whether the round has ended
                time.sleep(0.2)
    sys.exit("the server does not answer")


if __name__ == "__main__":
    main(*sys.argv[1:])
