"""lectorium translate"""

import tempfile
from argparse import Namespace
from pathlib import Path

from lectorium.cli.console import set_up_logging
from lectorium.cli.main import DONE
from lectorium.core.locale import Locale
from lectorium.core.problems import CourseError, UsageError
from lectorium.core.settings import Options, Settings
from lectorium.hosts.mkdocs.drive import read_config, run_build
from lectorium.hosts.mkdocs.exams import course_of
from lectorium.pipeline.build import Request
from lectorium.pipeline.editions import TranslatedSite
from lectorium.pipeline.exams import exam_messages
from lectorium.pipeline.site import Site
from lectorium.translate import po
from lectorium.translate.document import Translator
from lectorium.translate.locales import CATALOGUES, builder_messages


def run(arguments: Namespace) -> int:
    set_up_logging(arguments.verbose)
    with tempfile.TemporaryDirectory(prefix="lectorium-") as folder:
        request = Request(Options(html_only=True, editions=False, instructor=True))
        build = run_build(arguments.config_file, request, Path(folder, "site"))
    if build.problems:  # some results are missing, and their messages would be taken for gone
        raise CourseError(build.problems)
    settings = build.settings
    languages = {*settings.languages, settings.language} - {"en"}
    if not languages:
        raise UsageError("the course has no other language. Give the plugin `languages: [uk]`.")
    messages = _messages(build.site) if settings.languages else {}
    for path, found in (
        exam_messages(course_of(read_config(arguments.config_file))) if messages else ()
    ):
        # A page of the site in docs/exams/ would have the same file.
        namesake = settings.path_of(path)
        messages.setdefault(namesake if namesake in messages else path, []).extend(found)
    for language in sorted(languages):
        own = messages if language in settings.languages else {}
        if not (CATALOGUES / f"{language.partition('-')[0]}.po").exists():
            own = own | {po.BUILDER: [po.Message("", text, 0) for text in builder_messages()]}
        update_files(settings, language, own)
    return DONE


def update_files(settings: Settings, language: str, pages: dict[str, list[po.Message]]) -> None:
    """Updates each page's PO file, and says what is left to translate."""
    root = settings.root
    # A paragraph that has moved, or whose page was renamed, keeps its translation.
    known = {
        key: translation.text
        for file in sorted((root / po.FOLDER / language).rglob("*.po"))
        for key, translation in po.read_translations(
            file.relative_to(root).as_posix(), file.read_bytes()
        ).items()
    }
    all_left = total = 0
    for page, messages in pages.items():
        path = po.po_path(settings, language, page)
        source = settings.file if page in (po.SITE, po.BUILDER) else page
        left, count = po.update(root, path, source, messages, known) if messages else (0, 0)
        all_left, total = all_left + left, total + count
        if left:
            print(f"{path}: {left:,} of {count:,} left")
    print(f"{language}: {total - all_left:,} of {total:,} messages translated, {all_left:,} left.")


def _messages(site: Site) -> dict[str, list[po.Message]]:
    messages = {}
    for page in site.in_order:
        if page.meta.get("translate", True):
            finder = Translator({}, Locale())
            finder.document(site.finish(page).document)
            messages[page.path] = sorted(finder.messages.values(), key=lambda one: one.line or 1e9)
    edition = TranslatedSite(site, site.settings.languages[0])
    edition.page_html(edition.in_order[0])  # the theme asks for the navigation's titles
    return {po.SITE: list(edition.titles.messages.values()), **messages}
