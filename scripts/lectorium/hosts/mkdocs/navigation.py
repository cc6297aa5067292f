"""Adds a topic to the `nav` of mkdocs.yml by inserting text, so that all else stays as it was."""

import json
import re
from collections.abc import Collection
from html import escape
from pathlib import PurePosixPath

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

BACK_MATTER = re.compile(r"(?i)\b(?:glossary|manual|appendix|references|about)\b|://")


def with_topic(
    text: str, title: str, number: int | None, pages: list[str], topics: Collection[str]
) -> str | None:
    """The settings with a section of the pages, or None if its place cannot be found.

    The section follows the last one that lists pages of `topics`, which are folders.
    """
    if (nav := nav_of(text)) is None:
        return None
    level, last_topic = _last_topic(nav, topics)
    items = [item for item in level.value if not all(map(BACK_MATTER.search, paths_of(item)))]
    before = last_topic or next(reversed(items or level.value), None)
    if number is not None and (last_topic is None or re.match(r"\d", _label(last_topic))):
        title = f"{number}. {title}"
    siblings = _children(last_topic) if last_topic else None
    entries = [_entry(page, siblings) for page in pages]
    # The theme takes a section's title as HTML.
    title = re.sub(r"&(?=[#\w]+;)|<(?=\S)", lambda mark: escape(mark[0]), title)
    name = json.dumps(title, ensure_ascii=False)

    if level.flow_style:
        listed = ", ".join(f"{{{entry}}}" if ": " in entry else entry for entry in entries)
        at = before.end_mark.index if before else level.start_mark.index + 1
        added = f"{', ' if before else ''}{{{name}: [{listed}]}}"
    else:
        assert before
        indent = dash_column(text, before)
        is_block = siblings is not None and not siblings.flow_style
        inner = dash_column(text, siblings.value[0]) if siblings and is_block else indent + 4
        lines = [f"{' ' * indent}- {name}:", *(f"{' ' * inner}- {entry}" for entry in entries)]
        # Past the rest of the item's line, and the comments that are indented under the item.
        rest = re.compile(rf"[^\r\n]*(?:\r?\n {{{indent + 1},}}#[^\r\n]*)*")
        found = rest.match(text, end_of(before))
        assert found
        at, newline = found.end(), "\r\n" if "\r\n" in text else "\n"
        added = "".join(newline + line for line in lines)
    changed = text[:at] + added + text[at:]
    return changed if lists(changed, [*paths_of(nav), *pages]) else None


def nav_of(text: str) -> SequenceNode | None:
    settings = yaml.compose(text, yaml.SafeLoader)
    pairs = settings.value if settings else []
    nav = next((value for key, value in pairs if key.value == "nav"), None)
    return nav if isinstance(nav, SequenceNode) else None


def lists(text: str, paths: list[str]) -> bool:
    """Guards against layouts, such as aliases, in which the inserted text means something else."""
    try:
        nav = nav_of(text)
    except yaml.YAMLError:
        return False
    return nav is not None and sorted(paths_of(nav)) == sorted(paths)


def _last_topic(level: SequenceNode, topics: Collection[str]) -> tuple[SequenceNode, Node | None]:
    """The last topic's item and the list that holds it, which may be a part of the course."""

    def topics_in(item: Node) -> set[str]:
        return {path.partition("/")[0] for path in paths_of(item)}.intersection(topics)

    item = next(filter(topics_in, reversed(level.value)), None)
    if item and (children := _children(item)):
        is_part = len(topics_in(item)) > 1 or all(map(_children, filter(topics_in, children.value)))
        if is_part:
            return _last_topic(children, topics)
    return level, item


def _entry(page: str, siblings: SequenceNode | None) -> str:
    """A page's line, under the one-word label that the last topic gives to its like."""
    stem = PurePosixPath(page).stem
    label = "" if stem == "index" else stem.capitalize()
    for item in siblings.value if siblings else []:
        if [PurePosixPath(path).stem for path in paths_of(item)] == [stem]:
            label = _label(item) if re.fullmatch(r"[^\W\d]*", _label(item)) else label
    return f"{label}: {page}" if label else page


def _label(item: Node) -> str:
    return str(item.value[0][0].value) if isinstance(item, MappingNode) and item.value else ""


def _children(item: Node) -> SequenceNode | None:
    inside = item.value[0][1] if isinstance(item, MappingNode) and item.value else None
    return inside if isinstance(inside, SequenceNode) and inside.value else None


def _inside(node: Node) -> list[Node]:
    return [value for _, value in node.value] if isinstance(node, MappingNode) else list(node.value)


def paths_of(node: Node) -> list[str]:
    if isinstance(node, ScalarNode):
        return [node.value.removeprefix("./")]
    return [path for child in _inside(node) for path in paths_of(child)]


def end_of(node: Node) -> int:
    """Where its text ends. A block's own mark lies beyond the comments that follow it."""
    is_block = isinstance(node, MappingNode | SequenceNode) and not node.flow_style
    return end_of(_inside(node)[-1]) if is_block else int(node.end_mark.index)


def dash_column(text: str, item: Node) -> int:
    dash = text.rfind("-", 0, item.start_mark.index)
    return dash - text.rfind("\n", 0, dash) - 1
