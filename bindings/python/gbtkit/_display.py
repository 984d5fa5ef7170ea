"""How objects show themselves, at a prompt and in a notebook."""

from collections.abc import Callable, Iterable, Sequence
from html import escape

import numpy as np

from gbtkit._features import FeatureSpec
from gbtkit._values import Time, Unit

_MAX_ROWS = 60


def html_table(
    caption: str, header: Sequence[object], num_rows: int, row: Callable[[int], Iterable[object]]
) -> str:
    """Shows the first rows. All of the text is escaped."""

    def line(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    lines = [line("td", row(index)) for index in range(min(num_rows, _MAX_ROWS))]
    if num_rows > _MAX_ROWS:
        lines.append(line("td", [f"and {num_rows - _MAX_ROWS:,} more"]))
    return (
        f"<table><caption>{escape(caption)}</caption><thead>{line('th', header)}</thead>"
        f"<tbody>{''.join(lines)}</tbody></table>"
    )


def features_text(count: int, names: Sequence[str] | None) -> str:
    text = f"{count:,} feature{'s' * (count != 1)}"
    if names is None:
        return text
    return f"{text} ({', '.join([*map(repr, names[:5]), *['...'] * (count > 5)])})"


def number_text(number: float | None, spec: FeatureSpec) -> str:
    if number is None:
        return ""
    if spec.unit not in (None, Unit.NUMBER):
        return str(Time(int(number), spec.unit).to_numpy())
    return str(np.array(number, spec.dtype))
