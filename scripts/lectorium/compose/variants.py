"""What makes a page's tree into one variant of an exam."""

from collections.abc import Callable
from decimal import Decimal
from hashlib import sha256
from urllib.parse import quote

from turbohtml import Element

from lectorium.compose.points import show_points
from lectorium.core.exam import RIGHT_ANSWER, TASK
from lectorium.core.locale import PLAIN
from lectorium.core.nodes import elements, has, label, localise, of_kind, parse
from lectorium.core.numbers import number

SHUFFLED = f"[lx-answer=choice]:not(.ordered) > {of_kind('choices')}"


def shuffle_choices(root: Element, seed: str, variant: int) -> None:
    """In each run of as many variants as a question has choices, each letter is right once."""
    for question, choices in enumerate(root.select(SHUFFLED)):
        *wrong, right = sorted(elements(choices), key=lambda choice: has(choice, "right"))
        run, turn = divmod(variant, len(wrong) + 1)
        options = [wrong[at] for at in _permutation(len(wrong), f"{seed} {question} {variant}")]
        options.insert(_permutation(len(wrong) + 1, f"{seed} {question} run {run}")[turn], right)
        choices.extend(options)


def _permutation(size: int, seed: str) -> list[int]:
    """By digests, which no version of Python will order differently."""
    return sorted(range(size), key=lambda at: sha256(f"{seed} {at}".encode()).digest())


def as_printed(html: str) -> bytes:
    """A digest of what a student would see. It is equal for variants that are the same."""
    unprinted = f"[lx-only=screen], .no-print, {of_kind('solution', 'explanation')}"
    root = parse(html).remove(f"{unprinted}, [lx-answer=number] > {of_kind('choices')}")
    shapes = [node.attr("d") or node.attr("src") or "" for node in root.select("path, img")]
    shapes += [f"{node.attr('x')} {node.attr('y')}" for node in root.select("use")]
    return sha256(" ".join([localise(root, PLAIN).text, *shapes]).encode()).digest()


def with_equal_choices(root: Element) -> list[Element]:
    """The questions that offer the same choice twice."""

    def repeats(question: Element) -> bool:
        options = [answer.inner_html for answer in question.select(of_kind("answer"))]
        return len(set(map(as_printed, options))) < len(options)

    return list(filter(repeats, root.select("[lx-answer=choice]")))


def prepare_for_marking(root: Element) -> None:
    show_points(root, f"{TASK}:not([lx-points])")
    # Python rounds 0.125 to 0.12, and a student to 0.13.
    for answer in root.select(f"[lx-answer=number] {RIGHT_ANSWER}"):
        choice = answer.closest(of_kind("choice"))
        assert choice
        value, exact, half = (
            Decimal(choice.attr(f"data-{name}") or 0) for name in ("value", "exact", "tolerance")
        )
        if abs(abs(exact - value) - half) < half / 10**6:
            other = value + 2 * half.copy_sign(exact - value)
            shown = number(float(other), f",.{max(-(2 * half).adjusted(), 0)}f")
            answer.insert_adjacent_html("beforeend", " " + label("(or {other})", other=shown))


def lead_links_online(root: Element, own: str, online: Callable[[str], str | None]) -> None:
    """Gives each link to another file its address on the web, or leaves only its text."""
    for link in root.select("a[lx-target]"):
        if (target := link.attr("lx-target") or "") == own:
            continue
        if address := online(target):
            anchor = link.attr("lx-anchor")
            link.attrs["href"] = f"{address}#{quote(anchor)}" if anchor else address
            del link.attrs["lx-target"]
        else:
            link.unwrap()
