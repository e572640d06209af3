"""HTML in which every plain string is escaped, so that users' text cannot become markup by an oversight."""

from __future__ import annotations

from html import escape

from _dream.markdown import words


class Markup(str):
    """Only `tag` and our own constants make one."""


def tag(name: str, /, *children: str, **attributes: object) -> Markup:
    """`name` may end in classes, as in `p.quiet`. An underscore in an attribute's name stands for a hyphen."""
    name, *classes = name.split(".")
    named = {"class": " ".join(classes), **attributes}
    listed = "".join(f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in named.items() if value != "")
    inner = "".join(child if isinstance(child, Markup) else _text(child) for child in children)
    return Markup(f"<{name}{listed}>" if name == "meta" else f"<{name}{listed}>{inner}</{name}>")


def _text(text: str) -> str:
    return escape("\n".join(map(words.printable, text.split("\n"))))
