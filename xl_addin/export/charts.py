"""Native scatter charts, with down positive."""

from typing import Any

from .formula import Formula
from .page import NAVY, Page

Series = dict[str, Any]


def line(name: str, x: str, y: str, colour: str, dashed: bool = False) -> Series:
    look = {"color": colour, "width": 1.25 if dashed else 1.75, "dash_type": "dash" if dashed else "solid"}
    return {"name": name, "categories": f"={x}", "values": f"={y}", "line": look, "marker": {"type": "none"}}


def dots(name: str, x: str, y: str) -> Series:
    marker = {"type": "circle", "size": 5, "fill": {"color": NAVY}, "border": {"color": NAVY}}
    return {"name": name, "categories": f"={x}", "values": f"={y}", "marker": marker}


def scatter(
    page: Page,
    row: int,
    series: list[Series],
    titles: tuple[str | Formula, str | Formula],
    size: tuple[int, int],
    offset: int = 0,
    both_sides: bool = False,
) -> None:
    """A title may be a reference to a cell. `size` and `offset`, from the left margin, are in pixels."""
    chart = page.book.workbook.add_chart({"type": "scatter"})
    for each in series:
        chart.add_series(each)
    axis = {
        "name_font": {"bold": False, "size": 9},
        "num_font": {"size": 9},
        "num_format": "General",
        "major_gridlines": {"visible": True, "line": {"color": "#E3E3E3"}},
    }
    x, y = (title if isinstance(title, str) else f"={title.text}" for title in titles)
    chart.set_x_axis({"name": x, "min": None if both_sides else 0, "label_position": "high", **axis})
    chart.set_y_axis({"name": y, "reverse": True, "label_position": "low", **axis})
    chart.set_title({"none": True})
    chart.set_legend({"position": "bottom", "font": {"size": 9}})
    chart.set_chartarea({"border": {"none": True}})
    chart.set_size({"width": size[0] - 4, "height": size[1] - 4})
    description = ", ".join(each["name"] for each in series)
    page.sheet.insert_chart(row, 0, chart, {"x_offset": offset + 2, "y_offset": 2, "description": description})
