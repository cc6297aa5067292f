"""The course's real data sets. README.md gives the source and licence of each."""

from pathlib import Path

FOLDER = Path(__file__).parent
