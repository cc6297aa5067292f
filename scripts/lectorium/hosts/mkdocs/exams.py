"""What an exam needs of MkDocs, which never builds it."""

from pathlib import Path
from urllib.parse import urljoin

import markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File

from lectorium.core.page import is_page
from lectorium.core.settings import INSTRUCTORS_SITE
from lectorium.hosts.mkdocs.defaults import add_labels, apply_defaults, needed_extensions
from lectorium.hosts.mkdocs.options import settings_of
from lectorium.pipeline.exams import Course
from lectorium.translate.locales import locale_of


def course_of(config: MkDocsConfig) -> Course:
    settings = settings_of(config)
    apply_defaults(config, settings.text)
    add_labels(config, locale_of(settings, settings.language))

    def convert(text: str) -> str:
        extensions = needed_extensions(config, config.markdown_extensions, text)
        return markdown.markdown(text, extensions=extensions, extension_configs=config.mdx_configs)

    def online(path: str) -> str | None:
        file = (settings.root / path).resolve()
        if not (settings.site_url and file.is_relative_to(settings.docs) and file.is_file()):
            return None
        name = (file.with_suffix(".md") if is_page(file) else file).relative_to(settings.docs)
        url = File(name.as_posix(), config.docs_dir, "", config.use_directory_urls).url
        return urljoin(f"{settings.site_url.rstrip('/')}/", url)

    return Course(settings, convert, online)


def published_folders(config: MkDocsConfig) -> list[Path]:
    instructors = Path(config.config_file_path).with_name(INSTRUCTORS_SITE)
    folders = config.docs_dir, config.site_dir, instructors, config.theme.custom_dir
    return [Path(folder) for folder in folders if folder]
