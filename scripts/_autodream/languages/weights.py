"""What each sign in a line is worth. The tables name the kinds of cue; signs.py and evidence.py add the rest.

The points come from a logistic fit to the model-labelled logs of tests/bench/promotion.py, less its held-out sets,
with a floor under the phrases so that one plain statement is enough. Score a change there.
"""

from __future__ import annotations

PEOPLE, PROJECTS, PREFERENCES, DECISIONS, EVENTS, LESSONS = range(6)  # the order of config.CATEGORIES

KEEP = 3
STATED = 6
CEILING = 6.5  # of the points in favour, so that no heap of cues outweighs "for today"
# For each sign: its points, how many times they count, and the category that it speaks for.
WEIGHTS: dict[str, tuple[float, int, int | None]] = {
    # A phrase that says so.
    "learned": (5, 1, LESSONS),
    "decided": (5, 1, DECISIONS),
    "prefers": (5, 1, PREFERENCES),
    # A phrase that implies it.
    "person": (3, 1, PEOPLE),
    "insight": (2.5, 1, LESSONS),
    "rule": (3, 1, PREFERENCES),
    "chosen": (3, 1, DECISIONS),
    "event": (3, 1, EVENTS),
    "setup": (3, 1, DECISIONS),
    "work": (3, 1, PROJECTS),
    # Grammar, of which several signs must agree.
    "onward": (1.8, 1, DECISIONS),  # "from March", "no longer"
    "change": (0.7, 2, DECISIONS),  # a verb of change, or the future tense
    "general": (0.8, 2, PREFERENCES),  # "every", "whenever", "on Fridays"
    "limit": (0.8, 1, None),  # "only", "at most"
    "acknowledged": (0.9, 1, PREFERENCES),  # the assistant answers "Understood"
    "cause": (0.4, 2, LESSONS),  # "because", "so"
    "condition": (0.3, 1, LESSONS),  # "if", "unless"
    "state": (0.5, 1, PROJECTS),  # a plain verb in the present
    "contrast": (0.2, 2, None),  # "instead", ", not"
    "generic": (0.7, 1, None),  # about a kind of thing: "invoices go"
    "present": (1.2, 1, None),  # a participle that is no past tense: "is kept"
    "timeless": (0.6, 3, None),  # words in clauses that nothing dates
    "length": (0.4, 5, None),
    "clauses": (0.8, 2, None),
    # Against.
    "report": (-0.7, 1, None),  # every clause is in the past
    "plain": (-2, 1, None),  # no phrase, and no word of scope, contrast or duty
    "anecdote": (-3, 1, None),  # "turned out the cable was loose"
    "under way": (-2.1, 1, None),  # "is waiting", "I need to", and no word of habit
    "status": (-1.1, 2, None),  # "sent", "all green"
    "moment": (-0.6, 2, None),  # "tomorrow", "by noon"
    "anchored": (-1.8, 1, None),  # a moment, or "this one", in a clause that is not in the past
    "occasion": (-3, 1, None),  # the same, after the cue: "chose the early train for tomorrow"
    "bounded": (-2.2, 1, None),  # "for this week"
    "errand": (-2.4, 1, None),  # an order with no word of habit
    "remark": (-1.6, 2, None),  # "that sounds great"
    "exclaimed": (-0.8, 1, None),
    "trivia": (-3.6, 1, None),
    "unsure": (-1, 1, None),
    "pronoun": (-0.5, 1, None),
    "speech": (-1.9, 1, None),  # "she said"
    "impersonal": (-0.4, 1, None),  # a turn with no "I" that gives no order
    "overheard": (-2.3, 1, None),
    "banter": (-1.7, 1, None),  # overheard, and with no "I"
    "advice": (-1.5, 1, None),  # impersonal, and about the listener's life
    "own step": (-2.7, 1, None),  # the agent on its own work: "I decided to read it first"
    "echo": (-9, 1, None),  # read out of memory
}
# For each kind of heading or label, first things first: its points, and the category that it corresponds to.
TITLE_WEIGHTS: dict[str, tuple[float, int | None]] = {
    "open": (-3, None),
    "lesson": (STATED, LESSONS),
    "preference": (STATED, PREFERENCES),
    "decision": (STATED, DECISIONS),
    "events": (0, EVENTS),
    "people": (1.5, PEOPLE),
    "projects": (0, PROJECTS),
    "setup": (1, DECISIONS),
    "routine": (-1, None),
}
