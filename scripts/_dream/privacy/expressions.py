"""The owner's regular expressions, searched in linear time.

`re` backtracks, so that `(\\w+\\s?)+ salary` never ends on an ordinary line. Here `re` parses the expression and tests
single characters. The search goes from the end of the expression to its start, and carries the set of all positions
from which the rest matches, so it tries no position twice.
"""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any

if sys.version_info >= (3, 11):
    from re import _compiler, _parser  # type: ignore[attr-defined]
else:
    import sre_compile as _compiler
    import sre_parse as _parser

MAX_STEPS = 2000  # of an expression, once its counted repeats are written out

_Step = Callable[[set[int]], set[int]]  # from where the rest matches, to where this part and the rest do
_ONE_CHARACTER = ("LITERAL", "NOT_LITERAL", "ANY", "IN")


class Expression:
    """Raises `re.error` if the pattern is no regular expression, and ValueError if it is past a limit."""

    def __init__(self, pattern: str) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # `re` warns of sets that may change their meaning one day
            parsed = _parser.parse(pattern, re.IGNORECASE)
        self._state = parsed.state
        self._text = ""
        self._steps = 0
        self._memories: list[set[int]] = []  # what each step has worked out about the text in hand
        self._whole = self._sequence(parsed, parsed.state.flags)

    def search(self, text: str) -> bool:
        self._text = text
        for memory in self._memories:
            memory.clear()
        return bool(self._whole(self._everywhere()))

    def _everywhere(self) -> set[int]:
        return set(range(len(self._text) + 1))

    def _sequence(self, nodes: Iterable[Any], flags: int) -> _Step:
        steps = [self._step(node, flags) for node in nodes][::-1]

        def each_in_turn(positions: set[int]) -> set[int]:
            for step in steps:
                positions = positions and step(positions)
            return positions

        return each_in_turn

    def _step(self, node: Any, flags: int) -> _Step:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise ValueError(f"has over {MAX_STEPS:,} parts once its counts are written out")
        kind, value = str(node[0]), node[1]
        if kind == "SUBPATTERN":
            return self._sequence(value[3], (flags | value[1]) & ~value[2])
        if kind == "ATOMIC_GROUP":
            return self._sequence(value, flags)
        if kind == "BRANCH":
            branches = [self._sequence(branch, flags) for branch in value[1]]
            return lambda ends: {start for branch in branches for start in branch(ends)}
        if kind.endswith("_REPEAT"):
            return self._repeat(value[0], value[1], value[2], flags)
        if kind.startswith("ASSERT"):
            return self._look_around(value[0], value[1], flags, is_wanted=kind == "ASSERT")
        if kind.startswith("GROUPREF"):
            raise ValueError("refers back to a group")
        test = _compiler.compile(_parser.SubPattern(self._state, [node]), flags).match
        width = int(kind in _ONE_CHARACTER)
        return lambda ends: {end - width for end in ends if end >= width and test(self._text, end - width)}

    def _repeat(self, least: int, most: int, body: Any, flags: int) -> _Step:
        is_open = most == _parser.MAXREPEAT
        once = ("SUBPATTERN", (None, 0, 0, body))
        required = self._sequence((once for _ in range(least)), flags)
        optional = [self._step(once, flags) for _ in range(1 if is_open else most - least)]
        reached = self._memory()

        def repeat(ends: set[int]) -> set[int]:
            found, frontier, count = set(ends), ends, 0
            while frontier and (is_open or count < len(optional)):
                if is_open:  # an outer repeat comes back here many times
                    frontier = frontier - reached
                    reached.update(frontier)
                frontier = optional[0 if is_open else count](frontier) - found
                found |= frontier
                count += 1
            return required(found)

        return repeat

    def _look_around(self, direction: int, body: Any, flags: int, is_wanted: bool) -> _Step:
        inner, holds = self._sequence(body, flags), self._memory()
        shift = 0 if direction > 0 else body.getwidth()[0]

        def look(positions: set[int]) -> set[int]:
            if not holds:
                holds.update((start + shift for start in inner(self._everywhere())), [-1])
            return positions & holds if is_wanted else positions - holds

        return look

    def _memory(self) -> set[int]:
        self._memories.append(set())
        return self._memories[-1]
