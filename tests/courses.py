"""Small courses on disk, driven through the commands that authors use."""

import json
import os
import re
import subprocess
import sys
import time
from html import unescape
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = Path(sys.executable).parent
CONFIG = "site_name: Test\nplugins: [search, lectorium]\n"


def cell(code, options=""):
    return f"```python run {options}\n{dedent(code).strip()}\n```\n\n"


def files_under(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Course:
    def __init__(self, root):
        self.root = root
        self.site = root / "site"
        (root / "docs").mkdir(parents=True, exist_ok=True)
        if not (root / "mkdocs.yml").exists():
            self.write("mkdocs.yml", CONFIG)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def page(self, text, name="index.md"):
        return self.write(f"docs/{name}", dedent(text).lstrip("\n"))

    def options(self, **options):
        """Sets the plugin's options."""
        lines = "".join(f"      {name}: {value}\n" for name, value in options.items())
        return self.write(
            "mkdocs.yml", f"site_name: Test\nplugins:\n  - search\n  - lectorium:\n{lines}"
        )

    def start(self, program, *arguments, env=None, **options):
        """Starts `lectorium` or `mkdocs`. Both of its streams go to its `stdout`."""
        outside = {name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"}
        return subprocess.Popen(
            [PROGRAMS / program, *arguments],
            cwd=self.root,
            env=outside | (env or {}),
            **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT} | options,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, program, *arguments, **options):
        process = self.start(program, *arguments, **options)
        output, _ = process.communicate(timeout=900)
        return subprocess.CompletedProcess(process.args, process.returncode, output)

    def build(self, *arguments, **options):
        return self.run("lectorium", "build", *arguments, **options)

    def build_ok(self, *arguments, **options):
        result = self.build(*arguments, **options)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def problems(self, *arguments, **options):
        """What a build that must fail says."""
        result = self.build(*arguments, **options)
        assert result.returncode == 1, result.stdout
        assert "Traceback" not in result.stdout, result.stdout
        return result.stdout

    def pages_run(self, **options):
        """Builds the HTML, and returns the reason of each page that ran."""
        output = self.build_ok("--html-only", "-v", **options)
        return dict(re.findall(r"(?m)^docs/(.+) runs: (.+)", output))

    def searched(self):
        """The title and text of every section in the search index, on a line each."""
        script = (self.site / "assets/lectorium/search-index.js").read_text(encoding="utf-8")
        pages = json.loads(script.removeprefix("lectorium.receive(")[:-1])["pages"]
        return "\n".join(" ".join(part[1:]) for page in pages for part in page["sections"])

    def html(self, file="index.html"):
        """The page's own content, without the theme around it."""
        page = (self.site / file).read_text(encoding="utf-8")
        return re.search(r"<article.*?>(.*)</article>", page, re.DOTALL)[1]

    def text(self, file="index.html"):
        return " ".join(unescape(re.sub(r"<[^>]*>", "", self.html(file))).split())
