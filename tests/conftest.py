import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from lectorium.cache.store import lock
from tests.courses import ROOT, Course
from tests.rich_outputs import PAGES as RICH_PAGES

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def _without_skips(report):
    """With LECTORIUM_NO_SKIPS=1, as in CI, a missing program fails its tests."""
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and os.environ.get("LECTORIUM_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]}, but LECTORIUM_NO_SKIPS is set"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _without_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _without_skips((yield))


@pytest.fixture
def course(tmp_path):
    """An empty course, with only its mkdocs.yml."""
    return Course(tmp_path / "course")


@pytest.fixture(scope="session")
def built_course(tmp_path_factory, worker_id):
    """The real course's site, built once for all tests, in a copy of the project."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    with lock(shared / "real.lock"):
        real = Course(shared / "real")
        if not real.site.exists():
            for name in ("docs", "snippets", "translations"):
                shutil.copytree(ROOT / name, real.root / name, dirs_exist_ok=True)
            shutil.copy(ROOT / "mkdocs.yml", real.root)
            real.build_ok()
    return real.site


@pytest.fixture(scope="session")
def rich_course(tmp_path_factory):
    """A built course that shows every kind of output. What the build said is in ../said.txt."""
    rich = Course(tmp_path_factory.mktemp("rich") / "course")
    for name, text in RICH_PAGES.items():
        rich.write(f"docs/{name}.md", f"# {name}\n\n{text}")
    (rich.root.parent / "said.txt").write_text(rich.build_ok(), encoding="utf-8")
    return rich
