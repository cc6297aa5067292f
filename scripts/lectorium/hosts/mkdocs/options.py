"""The plugin's options, near misses of them, and the settings that they become."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from mkdocs.config import config_options as option
from mkdocs.config.base import (
    BaseConfigOption,
    Config,
    ConfigErrors,
    ConfigWarnings,
    ValidationError,
)
from mkdocs.config.defaults import MkDocsConfig

from lectorium.core import limits
from lectorium.core.problems import Problem
from lectorium.core.settings import SOLUTIONS, TYPED_NUMBERS, Settings
from lectorium.hosts.mkdocs.other_plugins import directives
from lectorium.read.front_matter import OUR_KEYS
from lectorium.translate.locales import is_known


class Seconds(option.OptionallyRequired[float]):
    def run_validation(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e6:
            raise ValidationError(f"Expected a positive number of seconds, not {value!r}.")
        return value


class Paths(option.ListOfItems[str]):
    """One path, or a list of them."""

    def run_validation(self, value: object) -> list[str]:
        return super().run_validation([value] if isinstance(value, str) else value)


class MacroBody(option.OptionallyRequired[str]):
    """LaTeX, or MathJax's [LaTeX, number of arguments]. The body itself tells that number."""

    def run_validation(self, value: object) -> str:
        body = value[0] if isinstance(value, list) and len(value) == 2 else value
        if not isinstance(body, str):
            raise ValidationError(f"Expected LaTeX in single quotes, not {value!r}.")
        if not body.replace("\n", "").isprintable():
            raise ValidationError(f"Put single quotes around {body!r}: YAML read a \\ in it.")
        return body


class Language(BaseConfigOption[str]):
    def run_validation(self, value: object) -> str:
        if not (
            isinstance(value, str)
            and re.fullmatch(r"[a-z]{2,3}(?:-\w+)?", value)
            and is_known(value)
        ):
            raise ValidationError(f'Expected a language code, such as uk or "no", not {value!r}.')
        if value == "en":
            raise ValidationError("List only the translations: English is the original.")
        return value


class PluginOptions(Config):
    given = option.ListOfItems(option.Type((str, int, float)), default=[])
    typed_numbers = option.Choice(TYPED_NUMBERS, default="error")
    solutions = option.Choice(SOLUTIONS, default="shown")
    timeout = Seconds(default=limits.TIMEOUT)
    public = option.ListOfItems(option.Type(str), default=[])
    paper = option.Choice(("a4", "letter", "A4", "Letter"), default="a4")
    numbering = option.Choice(("page", "topic"), default="page")
    languages = option.ListOfItems(Language(), default=[])
    glossary = option.Optional(option.Type(str))
    bibliography = Paths(option.Type(str), default=[])
    citation_style = option.Type(str, default=Settings.citation_style)
    macros = option.DictOfItems(MacroBody(), default={})

    def validate(self) -> tuple[ConfigErrors, ConfigWarnings]:
        """MkDocs only warns of an unknown option, although the one that was meant is then unset."""
        errors, warnings = super().validate()
        known = [key for key in self if hasattr(type(self), str(key))]
        for key in [key for key in self if key not in known]:
            advice = f"The options are {', '.join(sorted(known))}."
            if meant := _meant(key, [*known, *OUR_KEYS]):
                place = "" if meant in known else ", in a page's front matter"
                advice = f"Did you mean `{meant}`{place}?"
            errors.append((key, ValidationError(f"There is no such option. {advice}")))
        return errors, [warning for warning in warnings if warning[0] in known]


def settings_of(config: MkDocsConfig) -> Settings:
    file, options = Path(config.config_file_path).absolute(), config.plugins["lectorium"].config
    return Settings(
        root=file.parent.resolve(),
        docs=Path(config.docs_dir).resolve(),
        file=file.name,
        text=file.read_text("utf-8-sig", "replace"),
        title=config.site_name,
        description=config.site_description or "",
        author=config.site_author or "",
        site_url=config.site_url or "",
        language=str(config.theme.get("language") or config.theme.locale.language),
        languages=tuple(dict.fromkeys(options["languages"])),
        paper=options["paper"].lower(),
        numbering=options["numbering"],
        glossary=options["glossary"] or "",
        bibliography=tuple(options["bibliography"]),
        citation_style=options["citation_style"],
        macros=options["macros"],
        given=tuple(map(str, options["given"])),
        typed_numbers=options["typed_numbers"] or "off",
        solutions=options["solutions"],
        timeout=options["timeout"],
        public=tuple(options["public"]),
        is_excluded=lambda name: any(
            spec and spec.match_file(name) for spec in (config.exclude_docs, config.draft_docs)
        ),
        directives=directives(config),
    )


def misplaced_options(config: MkDocsConfig, settings: Settings) -> Iterator[Problem]:
    """Finds our options among MkDocs's own settings, where nothing reads them."""
    ours = list(PluginOptions())
    for key in config:
        is_unknown = not hasattr(MkDocsConfig, str(key))
        if is_unknown and (meant := _meant(key, ["lectorium", *ours, *OUR_KEYS])):
            places = {"lectorium": "under `plugins`"} | dict.fromkeys(ours, "under `- lectorium:`")
            advice = f"Write `{meant}` " + places.get(meant, "in a page's front matter") + "."
            yield settings.problem(f"{key}:", f"`{key}` has no effect here", advice)


def _meant(key: object, names: list[str]) -> str | None:
    return next(iter(get_close_matches(str(key).lower(), names, 1, 0.75)), None)
