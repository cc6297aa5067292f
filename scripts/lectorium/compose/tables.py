"""A cell's table as the HTML of a node."""

from html import escape

from lectorium.core.nodes import label, value_facts
from lectorium.core.numbers import Scalar, number, words
from lectorium.core.results import CellStyle, Table


def table_html(table: Table) -> str:
    aligned = [' class="lx-number"' if numeric else "" for numeric in table["numeric"]]
    head = []
    for row in (row for row in table["head"] if any(name != words("") for name, _ in row)):
        cells, column = [], 0
        for name, span in row:
            style = f' colspan="{span}"' if span > 1 else aligned[column]
            is_named = name != words("")
            cells.append(
                _cell("th", f' scope="col"{style}', name) if is_named else f"<td{style}></td>"
            )
            column += span
        head.append(f"<tr>{''.join(cells)}</tr>")
    body = []
    for at, scalars in enumerate(table["rows"]):
        looks = aligned
        if "styles" in table:
            looks = [a + _style(s) for a, s in zip(aligned, table["styles"][at], strict=True)]
        body.append(
            "".join(
                _cell("th", f' scope="row"{looks[column]}', scalar)
                if column < table["row_headers"]
                else _cell("td", looks[column], scalar)
                for column, scalar in enumerate(scalars)
            )
        )
    note = f'<p class="lx-table-note">{text}</p>' if (text := _table_note(table)) else ""
    return (
        f'<table class="lx-frame" lx-kind="table"><thead>{"".join(head)}</thead>'
        f"<tbody>{''.join(f'<tr>{cells}</tr>' for cells in body)}</tbody></table>{note}"
    )


def _cell(tag: str, attributes: str, scalar: Scalar) -> str:
    return f"<{tag}{attributes}{value_facts(scalar)}></{tag}>"


def _style(style: CellStyle) -> str:
    """A filled cell is the same on a dark page. The style sheet adapts an `--lx-ink`."""
    css = {}
    if background := style.get("background"):
        ink = style.get("colour")
        if ink in (None, "#000000", "#f1f1f1"):  # the two that a gradient picks, not always well
            ink = "#000000" if _luminance(background) > 0.179 else "#ffffff"
        css = {"background-color": background, "color": str(ink)}
    elif "colour" in style:
        css = {"color": style["colour"], "--lx-ink": style["colour"]}
    if "bar" in style:  # half transparent, so that the page's own text shows against it
        colour, start, end = style["bar"]
        stops = f"#0000 {start:g}%, {colour}80 0 {end:g}%, #0000 0"
        css["background-image"] = f"linear-gradient(90deg, {stops})"
    if style.get("bold"):
        css["font-weight"] = "bold"
    if style.get("italic"):
        css["font-style"] = "italic"
    return f' style="{"; ".join(map(": ".join, css.items()))}"' if css else ""


def _luminance(colour: str) -> float:
    """As WCAG defines it. At 0.179, black and white contrast equally with the colour."""
    red, green, blue = (((c / 255 + 0.055) / 1.055) ** 2.4 for c in bytes.fromhex(colour[1:]))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _table_note(table: Table) -> str:
    """A styler's caption, and how much is left out."""
    caption = table["caption"]
    sentences = [escape(caption) + "." * (caption[-1] not in ".!?")] if caption else []
    names = ("rows", "columns", "all_rows", "all_columns")
    counts = {n: number(c, ",") for n, c in zip(names, table["shown"] + table["size"], strict=True)}
    match [shown < size for shown, size in zip(table["shown"], table["size"], strict=True)]:
        case [True, True]:
            sentences.append(
                label(
                    "Showing {rows} of {all_rows} rows and {columns} of {all_columns} columns.",
                    **counts,
                )
            )
        case [True, False]:
            sentences.append(label("Showing {rows} of {all_rows} rows.", **counts))
        case [False, True]:
            sentences.append(label("Showing {columns} of {all_columns} columns.", **counts))
    return " ".join(sentences)
