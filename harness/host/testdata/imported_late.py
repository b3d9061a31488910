"""Imported only in load, and still among the files that the scores depend on."""
