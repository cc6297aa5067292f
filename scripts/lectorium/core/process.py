"""Hands this process over to another command."""

import os
import signal
import subprocess
import sys
from typing import NoReturn


def replace_process(command: list[str]) -> NoReturn:
    if os.name == "posix":
        os.execv(command[0], command)
    # On Windows execv hands the console back to the shell while the new process still runs.
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is the child's to handle
    sys.exit(subprocess.call(command))
