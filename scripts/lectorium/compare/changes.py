"""Which of a course's results changed, page by page."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from lectorium.compare.details import Detail, Edit, Sentence, cell_details
from lectorium.compare.matching import matched, renamed
from lectorium.compare.snapshot import Result, Shown, Snapshot
from lectorium.core.problems import Problem

Status = Literal["broken", "repaired", "changed", "added", "removed", "not compared"]
NOTHING: Shown = {"text": "", "outputs": [], "states": {}}


@dataclass
class Change:
    line: int  # in the old page for a result that was removed, and otherwise in the new
    status: Status
    name: str  # "Figure 3" or "Value"
    details: list[Detail]
    statuses: list[Status]  # one for each result: the values of a sentence are shown together


@dataclass
class Comparison:
    old_name: str
    pages: dict[str, list[Change]]  # only those with changes
    old_problems: list[Problem]
    new_problems: list[Problem]
    cautions: list[str] = field(default_factory=list)  # why changes may have been missed
    libraries: dict[str, Edit] = field(default_factory=dict)  # the versions that differ
    outdated: list[str] = field(default_factory=list)  # translations

    @property
    def counts(self) -> Counter[Status]:
        changes = (change for page in self.pages.values() for change in page)
        return Counter(status for change in changes for status in change.statuses)


def compare(old_name: str, old: Snapshot, new: Snapshot) -> Comparison:
    problems = [[Problem(*row) for row in side["problems"]] for side in (old, new)]
    comparison = Comparison(old_name, {}, problems[0], problems[1])
    before, after = old["pages"], new["pages"]
    if before is None or after is None:
        side = "the working tree" if after is None else old_name
        comparison.cautions.append(f"Nothing was compared, because {side} could not be built.")
        return comparison
    known = old.get("outdated", {})
    comparison.outdated = [at for name, at in new.get("outdated", {}).items() if name not in known]
    origins = renamed(before, after)
    for path in sorted((before.keys() - origins.values()) | after.keys()):
        was, now = before.get(origins.get(path, path), []), after.get(path, [])
        was = was or _if_unreadable(path, comparison.old_problems, now)
        now = now or _if_unreadable(path, comparison.new_problems, was)
        if changes := page_changes(was, now):
            comparison.pages[path] = changes
    return comparison


def _if_unreadable(path: str, problems: list[Problem], other_side: list[Result]) -> list[Result]:
    """A page that could not be read has no results, which does not mean that they are gone."""
    has_problems = any(problem.path == path for problem in problems)
    return [{**result, "shown": None} for result in other_side if has_problems]


def page_changes(old: list[Result], new: list[Result]) -> list[Change]:
    pairs = matched(old, new)
    # What each value read before, where that differs. A new one read nothing.
    earlier: dict[int, str | None] = {}
    statuses: list[tuple[int | None, int | None, Status]] = []
    for at_old, at_new in pairs:
        before = None if at_old is None else old[at_old]
        after = None if at_new is None else new[at_new]
        if status := _status(before, after, old, new):
            statuses.append((at_old, at_new, status))
            if at_new is not None and status != "not compared":
                earlier[at_new] = before and _text(before)
    removed = {at for at, _, status in statuses if status == "removed"}

    changes: dict[object, Change] = {}
    for at_old, at_new, status in statuses:
        results, position = (old, at_old) if at_new is None else (new, at_new)
        assert position is not None
        result, words = results[position], list[Edit]()
        for word in result["words"]:
            if isinstance(word, str):
                words.append(Edit(word, word))
            elif at_new is None:
                words.append(Edit(_text(old[word]), None if word in removed else _text(old[word])))
            else:
                words.append(Edit(earlier.get(word, _text(new[word])), _text(new[word])))
        details: list[Detail] = [Sentence(words)] if words else []
        if result["kind"] == "claim":
            details.append(result["code"])
        elif result["kind"] == "cell" and status != "not compared":
            was = NOTHING if at_old is None else old[at_old]["shown"]
            now = NOTHING if at_new is None else new[at_new]["shown"]
            details += cell_details(was or NOTHING, now or NOTHING)
        name = result["label"] or result["kind"].capitalize()
        place = tuple(result["words"]) if result["kind"] == "value" else position
        change = changes.setdefault(
            (at_new is None, status == "not compared", place),
            Change(result["line"], status, name, details, []),
        )
        change.statuses.append(status)
        if len(change.statuses) > 1:
            change.name = "Values"
            change.status = "changed" if "changed" in change.statuses else status
    return list(changes.values())


def _status(
    before: Result | None, after: Result | None, old: list[Result], new: list[Result]
) -> Status | None:
    if any(side and side["shown"] is None for side in (before, after)):
        return "not compared"
    if any(side and side["kind"] == "claim" for side in (before, after)):
        was_false, is_false = (bool(side and _text(side) == "false") for side in (before, after))
        if was_false == is_false or after is None:
            return None
        return "broken" if is_false else "repaired"
    if before and after:
        was, now = before["shown"] or NOTHING, after["shown"] or NOTHING
        return "changed" if was["text"] != now["text"] or cell_details(was, now) else None
    only, others = (after, old) if after else (before, new)
    assert only
    # To mention a value once more, or once less, is a change of prose.
    is_mention = only["kind"] == "value" and any(
        (other["code"], other["shown"]) == (only["code"], only["shown"]) for other in others
    )
    if is_mention or (only["kind"] == "cell" and only["shown"] == NOTHING):
        return None
    return "added" if after else "removed"


def _text(result: Result) -> str:
    return result["shown"]["text"] if result["shown"] else "?"
