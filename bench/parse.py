"""Time how long ElementTree takes to read the fields of a folder of eRisk XML; print the best of three."""

import glob
import sys
import timeit
from xml.etree.ElementTree import parse


def read_all(paths: list[str]) -> None:
    for path in paths:
        for post in parse(path).getroot().findall("WRITING"):
            post.findtext("DATE")
            post.findtext("TITLE")
            post.findtext("TEXT")


if __name__ == "__main__":
    files = glob.glob(f"{sys.argv[1]}/**/*.xml", recursive=True)
    print(min(timeit.repeat(lambda: read_all(files), setup="gc.enable()", repeat=3, number=1)))
