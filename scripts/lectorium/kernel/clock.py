"""Notices when a page reads the date or the time of day, and shifts both for `check`."""

import re
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

from lectorium.kernel.frames import is_authors, libraries_loading

# It imports pytest where it can, which is slow and makes some libraries behave as in a test.
sys.modules["pytest"] = None  # type: ignore[assignment]
import time_machine  # noqa: E402

del sys.modules["pytest"]

# These put the time into logs, archives and metadata, and not into what a page shows.
STAMPERS = re.compile(
    r"(?:logging|zipfile|gzip|xlsxwriter|openpyxl|IPython|lectorium|sklearn\.callback"
    r"|matplotlib\.(?:backends|category)|statsmodels\.iolib\.summary2?|dateutil\..*parserinfo)\b"
)
PASSES_ON = re.compile(r"time_machine\.|dateutil\..*\.parse$")  # its caller is the one who asks
STOPWATCH = frozenset(["time", "_time", "time_ns", "timer"])
CALENDAR = frozenset(["now", "utcnow", "today", "localtime", "gmtime", "strftime"])
ASKS_THE_SYSTEM = re.compile(r"""datetime64\(\s*["'](?:now|today)|\b(?:asc|c)time\(\)""")


def watch_clock(shift: float, notice: Callable[[str], None]) -> None:
    traveller: Any = time_machine.travel(time.time() + shift).start()
    now = traveller.time_ns
    now()  # the first reading sets it going

    def read() -> Any:
        caller = sys._getframe(1)
        while caller.f_back and PASSES_ON.match(_name(caller)):
            caller = caller.f_back
        if is_authors(caller.f_code.co_filename):
            notice("it reads the clock")
        elif _may_show_the_time(caller):
            notice(f"it reads the clock, in {caller.f_globals.get('__name__')}")
        return now()

    traveller.time_ns = read


def _may_show_the_time(caller: FrameType) -> bool:
    code = caller.f_code
    times_itself = CALENDAR.isdisjoint(code.co_names) and not STOPWATCH.isdisjoint(code.co_names)
    is_stamper = STAMPERS.match(_name(caller))
    return not (times_itself or is_stamper or libraries_loading(caller))


def _name(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
