"""How a problem is described: a code for programs, a cause and a next step for people."""

from __future__ import annotations

from typing import Any, NamedTuple

Json = dict[str, Any]


class DreamError(Exception):
    """The command cannot go on. `details` become further keys of its output."""

    def __init__(self, code: str, message: str, next_step: str, **details: Any) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.next_step = next_step
        self.details = details

    def finding(self, file: str = "", line: int = 0) -> Finding:
        return Finding(self.code, self.message, self.next_step, file, line)


class BadFileError(DreamError):
    """One file cannot be used. Whoever works through many files reports it and goes on."""


class Finding(NamedTuple):
    """One item of an `errors` or `warnings` list."""

    code: str
    message: str
    next: str = ""
    file: str = ""
    line: int = 0

    def json(self) -> Json:
        return {key: value for key, value in self._asdict().items() if value}


def as_json(findings: list[Finding]) -> list[Json]:
    return [finding.json() for finding in findings]
