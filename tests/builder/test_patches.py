"""The parts of MkDocs and Material that hosts/mkdocs/patches.py relies on, and ProperDocs."""

import pytest
from mkdocs.config import load_config
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from lectorium.core.settings import Options
from lectorium.hosts.mkdocs import patches
from lectorium.hosts.mkdocs.drive import run_build
from lectorium.pipeline.build import Request
from tests.courses import CONFIG, cell, files_under
from tests.previews import serving

PAGE = "# The answer\n\n" + cell("x = 6 * 7") + "It is {{ x }}.\n"


@pytest.fixture
def config(course):
    course.page("# *A* title").write("mkdocs.yml", "site_name: T\ntheme: material\n")
    return load_config(str(course.root / "mkdocs.yml"))


def test_a_pages_title_comes_from_the_heading_that_we_read_and_set(config):
    file = File("index.md", config.docs_dir, config.site_dir, use_directory_urls=True)
    page = Page(None, file, config)
    page.read_source(config)
    page.render(config, Files([file]))
    assert patches.heading_of(page) == "A title"
    patches.set_heading(page, "Another")
    assert page.title == "Another"


def test_search_indexes_a_page_only_in_the_event_that_we_take_over(config):
    search = config.plugins["material/search"]
    events = [name for name, handlers in config.plugins.events.items() if handlers]
    assert events == ["startup", "serve", "config", "post_build", "page_context"]
    assert patches.take_over_indexing(config) is search
    assert not config.plugins.events["page_context"]


def test_our_loader_lists_the_theme_files_that_mkdocs_would_copy(config):
    def theme_files():
        files = Files([])
        files.add_files_from_theme(config.theme.get_env(), config)
        return sorted(files.src_uris)

    theirs = theme_files()
    patches.share_environment(config, None)
    assert theme_files() == theirs != []


def test_a_site_is_the_same_without_the_shortcuts(course):
    """A hook makes MkDocs convert, index and render every page itself."""
    course.page(PAGE).page("No ~~heading~~, but www.example.org and a\\ space.", "b.md").page(
        "# C\n\n## Part", "c.md"
    )
    course.write("hook.py", "").build_ok("--html-only")
    course.page(PAGE + "More.").build_ok("--html-only")
    quick = files_under(course.site)
    course.write("mkdocs.yml", CONFIG + "hooks: [hook.py]").build_ok("--html-only")
    assert files_under(course.site) == quick


def test_the_preview_converts_and_writes_a_single_page(course, tmp_path):
    def preview(earlier):
        request = Request(Options(preview=True), earlier=earlier)
        return run_build(course.root / "mkdocs.yml", request, tmp_path / "site")

    course.page("# Home").page("# B\n\nBefore.", "b.md")
    first = preview(None)
    (tmp_path / "site/index.html").write_text("left alone")
    course.page("# B\n\nAfter, with [a link](index.md).", "b.md")
    preview(first)
    assert 'After, with <a href="../">' in (tmp_path / "site/b/index.html").read_text()
    assert (tmp_path / "site/index.html").read_text() == "left alone"


def test_properdocs_builds_and_serves_the_course_from_its_own_settings(course):
    course.page(PAGE).write("properdocs.yml", CONFIG.replace("Test", "Proper\ntheme: material"))
    course.build_ok()
    ours = files_under(course.site)
    assert b"Proper" in ours["index.html"]
    for slot in (course.root / ".cache").rglob("*-*"):
        slot.unlink()
    result = course.run("properdocs", "build", "--strict")
    assert result.returncode == 0, result.stdout
    theirs = files_under(course.site)
    assert set(theirs) == set(ours)
    assert "It is 42." in course.text()
    assert theirs["index.pdf"] == ours["index.pdf"]
    with serving(course, "properdocs") as preview:
        assert "Proper" in preview.shows("It is 42.")
    failed = course.page(PAGE + "{{ assert x < 0 }}").run("properdocs", "build")
    assert failed.returncode == 1
    assert "false claim" in failed.stdout
    assert files_under(course.site) == theirs
