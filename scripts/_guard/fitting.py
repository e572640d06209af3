"""The `fit` command of an edits file."""

from __future__ import annotations

import math

from _dream.edits.draft import Draft
from _dream.edits.fit import Budget, fit
from _dream.markdown.blocks import Block
from _dream.names import INDEX
from _dream.run.candidate import index_room
from _dream.run.context import Context
from _dream.sources.recalls import Recalls


def fit_index(context: Context, draft: Draft, recalls: Recalls) -> None:
    """What searches recall stays longer, and what the model wrote tonight stays longest."""

    def worth(block: Block) -> float:
        return recalls.strength(INDEX, block.line, block.last_line).weight if block.line else math.inf

    if context.memory.text(INDEX) is not None:
        fit(draft, Budget(*index_room(context)), context.settings.pins, worth)
