"""The index's size over time, against its budget."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from .markup import Markup, tag

_HEADROOM = 1.15


def size_chart(points: Sequence[tuple[str, int]], soft: int, hard: int) -> Markup:
    """`points` are days with bytes, in order. The labels are HTML, so they stay legible at any width."""
    if len(points) < 2:
        return tag(
            "p.quiet", f"Healthy is up to {soft:,} bytes. The chart begins with the next dream that changes memory."
        )
    top = max(hard, *(size for _, size in points)) * _HEADROOM
    days = [date.fromisoformat(day).toordinal() for day, _ in points]
    places = days if days[0] < days[-1] else list(range(len(points)))  # the runs of one day stand side by side
    span = places[-1] - places[0] or 1

    def height(size: int) -> str:
        return f"{100 - 100 * size / top:.1f}"

    corners = [f"{100 * (at - places[0]) / span:.2f},{height(size)}" for at, (_, size) in zip(places, points)]
    line = " ".join([*corners, f"100,{height(points[-1][1])}"])
    said = f"From {points[0][1]:,} bytes on {points[0][0]} to {points[-1][1]:,} on {points[-1][0]}"
    drawing = tag(
        "svg", tag("polygon", points=f"0,100 {line} 100,100"), tag("polyline", points=line),
        viewBox="0 0 100 100", preserveAspectRatio="none", role="img", aria_label=said,
    )  # fmt: skip
    limits = (("hard", "limit", hard), ("soft", "healthy", soft))
    rules = (
        tag(f"div.rule.{kind}", f"{name} {size:,}", style=f"bottom:{100 * size / top:.1f}%")
        for kind, name, size in limits
    )
    ends = (tag("span", f"{day}: {size:,}") for day, size in (points[0], points[-1]))
    return tag("figure", tag("div.plot", drawing, *rules), tag("figcaption", *ends))
