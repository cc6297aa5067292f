"""A progress bar, on a terminal only."""

import sys

WIDTH = 24


def show_progress(done: int, total: int) -> None:
    if total and sys.stderr.isatty():
        filled = WIDTH * done // total
        sys.stderr.write(f"\rRunning pages [{'#' * filled:.<{WIDTH}}] {done}/{total}\x1b[K")
        sys.stderr.flush()


def clear_progress() -> None:
    if sys.stderr.isatty():
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()
