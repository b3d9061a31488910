import tempfile
import unittest
from pathlib import Path

from plugin import WordOdds

from earlymark import Post, Round, Setup, Subject, Training


class WordOddsTest(unittest.TestCase):
    def test_words_of_positive_subjects_score_higher(self):
        subjects = [Subject(0, [Post(0, text="a fine walk")]), Subject(1, [Post(1, text="alone and numb")])]
        with tempfile.TemporaryDirectory() as folder:
            WordOdds().train(Training(options={"smoothing": 1}, model_dir=Path(folder), subjects=subjects))
            score = WordOdds().load(Setup(model_dir=Path(folder)))
        calm, low = score(Round(1, [Post(0, text="fine"), Post(1, text="numb")]))
        self.assertGreater(low, calm)
