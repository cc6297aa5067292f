"""Nothing of the author's is overwritten or deleted."""

import subprocess

import pytest

from tests.courses import CONFIG, cell, files_under


@pytest.mark.parametrize("program", ["lectorium", "mkdocs"])
@pytest.mark.parametrize("folder", ["snippets", "snippets/a.py"])
def test_a_site_dir_with_the_authors_files_is_refused(course, program, folder):
    course.page("# Home").write("snippets/a.py", "value = 1")
    result = course.write("mkdocs.yml", f"{CONFIG}site_dir: {folder}\n").run(program, "build")
    assert result.returncode == 1
    assert "mkdocs.yml:3: publishing the site would delete snippets/a.py," in result.stdout
    assert "Traceback" not in result.stdout
    assert files_under(course.root / "snippets") == {"a.py": b"value = 1"}


def test_a_site_of_plain_mkdocs_is_replaced_but_a_file_added_to_ours_is_kept(course):
    course.page("# Home").page("# Old", "old.md").write("mkdocs.yml", "site_name: T")
    assert course.run("mkdocs", "build").returncode == 0
    (course.root / "docs/old.md").rename(course.root / "docs/new.md")
    course.write("mkdocs.yml", CONFIG).build_ok("--html-only")
    assert not (course.site / "old").exists()

    course.write("site/new/notes.txt", "mine").write("site/new/.DS_Store", "")
    assert "would delete site/new/notes.txt, which" in course.problems("--html-only")
    (course.site / "new/notes.txt").unlink()
    course.page(cell("open('site/late.txt', 'w').write('mine');"))
    assert "would delete site/late.txt, which" in course.problems("--html-only")
    assert (course.site / "late.txt").read_text() == "mine"


def test_diff_replaces_only_its_own_unedited_reports(course):
    course.page("# Home").write("report.md", "My report")
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Start"]):
        subprocess.run(["git", *command], cwd=course.root, check=True, capture_output=True)
    report = course.root / "report.md"

    def status():
        return course.run("lectorium", "diff", "--output", ".").returncode

    assert (status(), report.read_text()) == (2, "My report")
    report.unlink()
    assert [status(), status()] == [0, 0]
    report.write_text(edited := "A remark.\n" + report.read_text())
    assert (status(), report.read_text()) == (2, edited)
