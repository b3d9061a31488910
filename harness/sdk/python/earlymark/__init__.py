"""Write a classifier plugin for earlymark.

A plugin only scores. It reads one round of posts at a time and answers with a number for each;
thresholds, alerts and measures are the harness's business. Subclass `Plugin` and hand it to `serve`.
"""

from earlymark._plugin import (
    Config,
    Description,
    Plugin,
    Progress,
    Schedule,
    Scorer,
    Setup,
    Subject,
    Training,
)
from earlymark._round import Answer, Message, Post, Round, Scores
from earlymark._serve import serve

__all__ = [
    "Answer",
    "Config",
    "Description",
    "Message",
    "Plugin",
    "Post",
    "Progress",
    "Round",
    "Schedule",
    "Scorer",
    "Scores",
    "Setup",
    "Subject",
    "Training",
    "serve",
]
