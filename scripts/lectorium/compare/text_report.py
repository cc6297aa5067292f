"""A comparison as text: for the terminal, and in Markdown for a pull request."""

import re
from collections.abc import Iterator
from textwrap import indent, wrap

from lectorium.compare.changes import Change, Comparison
from lectorium.compare.details import Detail, Edit, Figures, Grid, Lines, Sentence, State
from lectorium.compare.sentences import FORMULA_END, FORMULA_START
from lectorium.core.problems import counted

WIDTH = 92
LINES_OF_A_CHANGE = 20
MARKDOWN_CHARACTERS = 60_000  # GitHub takes 65,536 in a comment
CUT_SHORT = "The rest is in the HTML report."


def headline(comparison: Comparison) -> str:
    counts = comparison.counts
    sentences = []
    if counts["changed"]:
        sentences.append(f"{counted(counts['changed'], 'result')} changed.")
    elif comparison.cautions or counts["not compared"]:
        sentences.append("The comparison is incomplete.")
    elif not (counts["broken"] or counts["repaired"]):
        sentences.append("No result changed.")
    if counts["broken"]:
        sentences.append(f"{counted(counts['broken'], 'claim')} broke.")
    if counts["repaired"]:
        sentences.append(f"{counted(counts['repaired'], 'claim')} repaired.")
    sentences += [
        f"{counted(counts[status], 'result')} {status}."
        for status in ("added", "removed", "not compared")
        if counts[status]
    ]
    if comparison.new_problems:
        sentences.append(
            f"The working tree has {counted(len(comparison.new_problems), 'problem')}."
        )
    return " ".join(sentences)


def appendices(comparison: Comparison) -> Iterator[tuple[str, str]]:
    """The titles and texts of what a report has besides its pages."""
    if comparison.libraries:
        versions = (f"{name} {_edit(edit)}" for name, edit in comparison.libraries.items())
        yield "Libraries that differ", "\n".join(versions)
    if comparison.outdated:
        yield "Translations that this outdates", "\n".join(comparison.outdated)
    sides = {"the working tree": comparison.new_problems, "the old side": comparison.old_problems}
    for side, problems in sides.items():
        if problems:
            yield f"Problems in {side}", "\n".join(map(str, problems))


def summary(comparison: Comparison) -> str:
    """For the terminal, where the last lines are the ones that are read."""
    parts = [
        f"{path}:{change.line}: {change.name} {change.status}\n"
        + indent(change_text(change), "    ")
        for path, changes in comparison.pages.items()
        for change in changes
    ]
    parts += [f"{title}:\n{indent(text, '    ')}" for title, text in appendices(comparison)]
    parts += [f"Caution: {caution}" for caution in comparison.cautions]
    parts.append(f"Compared with {comparison.old_name}. {headline(comparison)}")
    return "\n".join(part.rstrip() for part in parts)


def markdown(comparison: Comparison) -> str:
    """All that comes from the course is in code, where GitHub reads no markup and no mentions."""
    parts = [
        "## Published results",
        f"**{headline(comparison)}** Compared with {_code(comparison.old_name)}.",
        *(f"Caution:\n\n{_block(_wrapped(caution))}" for caution in comparison.cautions),
    ]
    for path, changes in comparison.pages.items():
        parts.append(f"### {_code(path)}")
        parts += [
            f"{change.name} {change.status}, line {change.line}\n\n{_block(change_text(change))}"
            for change in changes
        ]
    parts += [f"### {title}\n\n{_block(text)}" for title, text in appendices(comparison)]
    text = ""
    for part in parts:
        if len(text) + len(part) > MARKDOWN_CHARACTERS:
            return f"{text}{CUT_SHORT}\n"
        text += f"{part}\n\n"
    return text


def change_text(change: Change) -> str:
    lines = [line for detail in change.details for line in _lines(detail)]
    if len(lines) > LINES_OF_A_CHANGE + 1:
        lines[LINES_OF_A_CHANGE:] = [f"... and {len(lines) - LINES_OF_A_CHANGE:,} more lines"]
    shortened = (line if len(line) <= 3 * WIDTH else f"{line[: 3 * WIDTH]}..." for line in lines)
    # Printed text may hold a terminal's escape codes.
    return re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", "\n".join(shortened))


def _lines(detail: Detail) -> list[str]:
    match detail:
        case Sentence(pieces):
            text = re.sub(f"[{FORMULA_START}{FORMULA_END}]", "$", "".join(map(_edit, pieces)))
            return _wrapped(text).splitlines()
        case State(name, details):
            return [f"With {name}:", *(line for inner in details for line in _lines(inner))]
        case Lines(lines):
            return lines
        case Grid():
            return list(_grid_lines(detail))
        case Figures(old, new, labels):
            what = "is drawn differently" if old and new else "is new" if new else "is gone"
            texts = f" Its labels: {' '.join(map(_edit, labels))}" if labels else ""
            return _wrapped(f"The figure {what}.{texts}").splitlines()
    return detail.splitlines()


def _grid_lines(grid: Grid) -> Iterator[str]:
    if any(name.old != name.new for name in grid.head):
        yield f"Columns: {' | '.join(map(_edit, grid.head))}"
    for row_name, row in zip(grid.row_names, grid.rows, strict=True):
        if all(cell.old is None for cell in row):
            yield f"+ {' | '.join(cell.new or '' for cell in row)}"
        elif all(cell.new is None for cell in row):
            yield f"- {' | '.join(cell.old or '' for cell in row)}"
        else:
            for name, cell in zip(grid.head, row, strict=True):
                if cell.old != cell.new:
                    place = filter(None, [row_name, name.new or name.old])
                    yield f"{' / '.join(place)}: {_edit(cell)}"


def _edit(edit: Edit) -> str:
    if edit.old == edit.new:
        return edit.new or ""
    if edit.old is None or edit.new is None:
        return f"[added {edit.new}]" if edit.old is None else f"[removed {edit.old}]"
    return f"[{edit.old} -> {edit.new}]"


def _wrapped(text: str) -> str:
    return "\n".join(wrap(text, WIDTH, break_on_hyphens=False))


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    ticks, gap = _ticks(text, 1), " " if "`" in text else ""
    return f"{ticks}{gap}{' '.join(text.splitlines())}{gap}{ticks}"


def _block(text: str) -> str:
    return f"{_ticks(text, 3)}diff\n{text}\n{_ticks(text, 3)}" if text else ""
