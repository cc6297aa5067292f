"""Adds to the settings in mkdocs.yml by inserting text, so that all else stays as it was."""

import json
import re
from textwrap import indent

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from lectorium.hosts.mkdocs.navigation import dash_column, end_of, lists, nav_of, paths_of


def with_section(text: str, section: object) -> str | None:
    """The settings with one more item at the end of `nav`, or None if it has no such place."""
    nav = nav_of(text)
    if nav is None or not nav.value:
        return None
    at, item = end_of(nav.value[-1]), as_yaml([section])
    listed = yaml.compose(item)
    assert listed
    if nav.flow_style:
        added = f", {json.dumps(section, ensure_ascii=False)}"
    else:
        at += len(re.split("[\r\n]", text[at:], maxsplit=1)[0])
        added = "\n" + indent(item, " " * dash_column(text, nav.value[-1]))
    changed = _spliced(text, at, at, added)
    return changed if lists(changed, [*paths_of(nav), *paths_of(listed)]) else None


def with_option(text: str, name: str, value: object) -> str | None:
    """The settings with an option of the plugin, or None if it has no plain place."""
    plugins = _value(yaml.compose(text, yaml.SafeLoader), "plugins")
    items = plugins.value if isinstance(plugins, SequenceNode) else [plugins]
    written = json.dumps(value, ensure_ascii=False)
    entry = f"{name}: {written}"
    for item in items:
        if isinstance(item, ScalarNode) and item.value == "lectorium":
            start, end = item.start_mark.index, item.end_mark.index
            return _spliced(text, start, end, f"{{lectorium: {{{entry}}}}}")
        options = _value(item, "lectorium")
        if old := _value(options, name):
            is_plain = isinstance(old, ScalarNode) or getattr(old, "flow_style", False)
            start, end = old.start_mark.index, old.end_mark.index
            return _spliced(text, start, end, written) if is_plain and start < end else None
        if isinstance(options, MappingNode) and options.value:
            first = options.value[0][0].start_mark
            if options.flow_style:
                return _spliced(text, first.index, first.index, f"{entry}, ")
            at = end_of(options)
            at += len(re.split("[\r\n]", text[at:], maxsplit=1)[0])
            if not text[: end_of(options)].endswith("\n"):  # as a block of text does
                return _spliced(text, at, at, f"\n{' ' * first.column}{entry}")
    return None


def as_yaml(value: object) -> str:
    return yaml.safe_dump(value, allow_unicode=True, sort_keys=False, width=1000).rstrip()


def _value(mapping: Node | None, name: str) -> Node | None:
    pairs = mapping.value if isinstance(mapping, MappingNode) else []
    return next((value for key, value in pairs if key.value == name), None)


def _spliced(text: str, start: int, end: int, added: str) -> str:
    return text[:start] + added.replace("\n", "\r\n" if "\r\n" in text else "\n") + text[end:]
