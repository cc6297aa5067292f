import os
import re
import shutil
import subprocess
import zipfile

import pytest

from tests.commands.tools import commit, environment
from tests.courses import ROOT, Course, files_under

ASSETS = "assets/lectorium"


def fonts():
    """The files that are cut when the package is built, and so are not in git."""
    faces = (ROOT / "scripts/lectorium/formats/web/static" / ASSETS / "fonts.css").read_text(
        "utf-8"
    )
    return ["maths-font.css", *re.findall(r"url\(([\w-]+\.woff2)\)", faces)]


@pytest.fixture
def outside(tmp_path):
    """A place to run the command from that is not the new course."""
    return Course(tmp_path / "outside")


def assert_is_the_starter(course):
    page = "01-pendulum/index.html"
    assert '<table class="lx-frame">' in course.html(page)
    assert 'class="lx-plot"' in course.html(page)
    assert "The estimate is 9.77 m/s², which is within one percent" in course.text(page)
    assert all((course.site / ASSETS / font).stat().st_size > 1000 for font in fonts())
    assert (course.site / "01-pendulum/01-pendulum.pdf").read_bytes().startswith(b"%PDF")


def test_the_starter_is_named_after_its_folder_and_its_claim_can_fail(outside, tmp_path):
    folder = tmp_path / "courses" / "фізика_{{ 10 }} & 'more'"
    assert outside.run("lectorium", "init", str(folder)).returncode == 0
    course = Course(folder)
    course.build_ok("--html-only")
    assert "Фізика {{ 10 }} & 'more'" in course.text()

    data = folder / "snippets/data/pendulum.csv"
    data.write_bytes(data.read_bytes().replace(b"20.2", b"30.2"))
    assert "false claim" in course.problems("--html-only")


def test_nothing_is_overwritten_or_half_written(outside, tmp_path):
    folder = tmp_path / "demo"
    folder.mkdir()
    (folder / "requirements.txt").write_text("mine")
    result = outside.run("lectorium", "init", str(folder))
    assert result.returncode == 2
    assert "requirements.txt" in result.stdout
    assert files_under(folder) == {"requirements.txt": b"mine"}

    (folder / "requirements.txt").rename(folder / "snippets")  # a file where a folder must go
    assert outside.run("lectorium", "init", str(folder)).returncode == 1
    assert os.listdir(folder) == ["snippets"]


def test_a_folder_with_other_files_can_become_a_course(outside, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert outside.run("lectorium", "init", "..").returncode == 0
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert (tmp_path / "mkdocs.yml").is_file()


def pip(programs, *arguments):
    subprocess.run([programs / "python", "-m", "pip", "--quiet", *arguments], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout(source, tmp_path):
    checkout = tmp_path / "checkout"
    unbuilt = shutil.ignore_patterns("__pycache__", *fonts())
    shutil.copytree(ROOT / "scripts", checkout / "scripts", ignore=unbuilt)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, checkout)
    revision = commit(checkout)
    programs = environment(tmp_path / "environment", with_builder=False)

    if source == "wheel":
        pip(programs, "wheel", "--no-deps", "--wheel-dir", tmp_path, checkout)
        [wheel] = tmp_path.glob("lectorium-*.whl")
        starter = files_under(checkout / "scripts/lectorium/cli/starter")
        wanted = {f"lectorium/cli/starter/{name}" for name in starter}
        wanted |= {f"lectorium/formats/web/static/{ASSETS}/{font}" for font in fonts()}
        assert wanted <= set(zipfile.ZipFile(wheel).namelist())
        address = wheel.as_uri()
    else:
        address = f"git+{checkout.as_uri()}@{revision}"
    pip(programs, "install", "--no-deps", "--ignore-installed", address)
    checkout.rename(tmp_path / "gone")

    def run(*command, folder=tmp_path / "demo"):
        program, *arguments = command
        return subprocess.check_output([programs / program, *arguments], cwd=folder, text=True)

    assert "git address" in run("lectorium", "init", "demo", folder=tmp_path)
    assert str(programs.parent) in run("python", "-c", "import lectorium; print(lectorium)")
    course = Course(tmp_path / "demo")
    made = files_under(course.root)
    assert {".gitignore", ".github/workflows/publish.yml", "README.md"} <= set(made)
    assert not any(name.endswith(".pyc") or b"<<" in content for name, content in made.items())
    assert made["requirements.txt"].decode().splitlines()[-1] == address

    run("lectorium", "build")
    assert_is_the_starter(course)
    shutil.rmtree(course.site)
    run("python", "-m", "mkdocs", "build", "--strict")
    assert_is_the_starter(course)
