"""Prints Markdown tables of times and ratios, all from this one run."""

import argparse
import compileall
import os
import platform
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmark.content import EXPLORER_STATES
from benchmark.edits import copy_the_course, edit_times, picture_times, value_time
from benchmark.timing import builds, fetch, serving, timed, typical
from benchmark.tools import LECTORIUM, PEER_TOOLS, ROOT, Tool, install_peers

PARTS = ("builds", "explorers", "handouts", "course", "editions", "edits", "exams")
SMALL = 12  # pages, for explorers and handouts


def table(heading: list[str], rows: list[list[str]]) -> None:
    rule = ["---", *["--:"] * (len(heading) - 1)]
    print("\n" + "\n".join(f"| {' | '.join(row)} |" for row in [heading, rule, *rows]), flush=True)


def seconds(value: float | None) -> str:
    return "" if value is None else f"{value:.3g} s"


def compare_builds(work: Path, peers: list[Tool], pages: int) -> None:
    ours, megabytes = builds(LECTORIUM, work / "ours", pages)
    theirs = [builds(peer, work / peer.name, pages)[0] for peer in peers]
    rows = []
    for name, own in ours.items():
        times = [peer.get(name) for peer in theirs]
        fastest = min(filter(None, times), default=None)
        ratio = f"{fastest / own:.1f}x" if fastest else ""
        rows.append([name, seconds(own), *map(seconds, times), ratio])
    table([f"{pages} pages", "Lectorium", *(peer.name for peer in peers), "Ratio"], rows)
    print(f"\nLectorium's largest process: {megabytes:.0f} MB.")


def compare_explorers(work: Path) -> None:
    def cold(tool: Tool) -> float:
        tool.generate(work / "explorers", SMALL, with_explorers=True)
        return timed(tool.build, work / "explorers", tool.environment).seconds

    peer = PEER_TOOLS[0]
    ours, theirs = typical(lambda: cold(LECTORIUM)), typical(lambda: cold(peer))
    name = f"{SMALL} pages, each with {EXPLORER_STATES} states"
    row = ["Cold build", seconds(ours), seconds(theirs), f"{theirs / ours:.1f}x"]
    table([name, "Lectorium", peer.name, "Ratio"], [row])


def compare_handouts(work: Path) -> None:
    """The preview makes a handout when asked, so one can be timed on its own."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if chromium is None:
        print("\nHandouts were not compared, because Chromium is not on PATH.")
        return
    folder, printed = work / "handouts", work / "printed.pdf"
    LECTORIUM.generate(folder, SMALL)
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={work / 'profile'}"]
    flags += [f"--print-to-pdf={printed}", *["--no-sandbox"] * (os.geteuid() == 0)]
    ours, theirs = [], []
    with serving(LECTORIUM, folder) as address:
        for name in ("page0000", "page0001", "page0002", "page0003"):
            page = f"{address}topic000/{name}/"
            began = time.perf_counter()
            if not fetch(f"{page}topic000-{name}.pdf").startswith(b"%PDF"):
                sys.exit("no handout was made")
            ours.append(time.perf_counter() - began)
    timed(LECTORIUM.build, folder, LECTORIUM.environment)
    for file in sorted(folder.glob("site/topic000/*/index.html")):
        theirs.append(timed([chromium, *flags, file.as_uri()], folder, dict(os.environ)).seconds)
        printed.unlink()
    rows = [
        [name, seconds(own), seconds(median(theirs)), f"{median(theirs) / own:.1f}x"]
        for name, own in (
            ("The first, with loading Typst", ours[0]),
            ("Each further", median(ours[1:])),
        )
    ]
    table(["A handout", "Lectorium", "Chromium", "Ratio"], rows)


def time_the_course(work: Path) -> None:
    rows = []
    for command in ("lectorium build", "lectorium build --html-only", "mkdocs build"):
        folder = copy_the_course(work / command.replace(" ", "_"))
        usages = [timed(command.split(), folder, LECTORIUM.environment) for _ in ("cold", "again")]
        with min(folder.glob("docs/03*/index.md")).open("a") as lecture:
            lecture.write("\nOne more sentence.\n")
        usages.append(timed(command.split(), folder, LECTORIUM.environment))
        times = [seconds(usage.seconds) for usage in usages]
        rows.append([f"`{command}`", *times, f"{usages[0].megabytes:.0f} MB"])
    table(["This course", "Cold", "Nothing changed", "Prose edit", "Largest process"], rows)


def time_editions(work: Path) -> None:
    folders = [copy_the_course(work / f"editions{many}", many) for many in (False, True)]
    one, many = (timed(["lectorium", "build"], each, LECTORIUM.environment) for each in folders)
    languages = len([*(folders[1] / "translations").iterdir()])
    measured = {
        "Cold build, with PDFs": [one.seconds, many.seconds],
        "Preview, save to served: a new value": [*map(value_time, folders)],
    }
    rows = [
        [name, seconds(alone), seconds(together), f"{(together / alone - 1) / languages:+.0%}"]
        for name, (alone, together) in measured.items()
    ]
    table(["This course", "English", f"With {languages} editions", "For each edition"], rows)
    print(f"\nThe largest process with editions: {many.megabytes:.0f} MB.")


def time_edits(work: Path) -> None:
    folder = copy_the_course(work / "edits")
    cold, picture = picture_times(folder)
    row = [
        "`lectorium build --html-only`",
        seconds(cold),
        seconds(picture),
        f"{cold / picture:.1f}x",
    ]
    table(["This course", "Cold", "After adding a picture", "Ratio"], [row])
    rows = [
        [name, *map(seconds, (first, last, value)), f"{first / last:.1f}x", f"{first / value:.1f}x"]
        for name, (first, last, value) in edit_times(folder).items()
    ]
    heading = ["Preview, save to served", "First cell", "Last cell", "New value"]
    table([*heading, "Ratio: last cell", "Ratio: value"], rows)


def time_exams(work: Path, many: int) -> None:
    folder, rows = copy_the_course(work / "exams"), []
    for page in sorted((ROOT / "exams").glob("*.md")):

        def make(variants: int, page: Path = page) -> float:
            command = ["lectorium", "exam", str(page), "--variants", str(variants)]
            command += ["--seed", "benchmark", "--output", str(work / "papers")]
            return timed(command, folder, LECTORIUM.environment).seconds

        one, whole = typical(lambda: make(1)), typical(lambda: make(many))
        rows.append([f"`{page.name}`", seconds(one), seconds(whole), f"{whole / one:.1f}x"])
    table(["`lectorium exam`", "One variant", f"{many} variants", "Ratio, to be under 5"], rows)


def main() -> None:
    names = [peer.name for peer in PEER_TOOLS if peer.name != "Quarto" or shutil.which("quarto")]
    parser = argparse.ArgumentParser(prog="dev.py bench", description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[12, 120])
    parser.add_argument("--variants", type=int, default=30)
    parser.add_argument("--peers", nargs="*", choices=names, default=names)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}.")
    # An installed package comes with its bytecode, as the peers do. A checkout may lack it.
    compileall.compile_dir(ROOT / "scripts/lectorium", rx=re.compile("starter"), quiet=1)
    if arguments.peers:
        print(f"Peers: {install_peers()}.")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for pages in arguments.pages if "builds" in arguments.parts else ():
            compare_builds(
                work, [peer for peer in PEER_TOOLS if peer.name in arguments.peers], pages
            )
        if "explorers" in arguments.parts and arguments.peers:
            compare_explorers(work)
        if "handouts" in arguments.parts:
            compare_handouts(work)
        if "course" in arguments.parts:
            time_the_course(work)
        if "editions" in arguments.parts:
            time_editions(work)
        if "edits" in arguments.parts:
            time_edits(work)
        if "exams" in arguments.parts:
            time_exams(work, arguments.variants)


main()
