"""The style sheets and scripts that a page needs, and the words that the scripts show."""

import json

from lectorium.core.locale import Locale
from lectorium.core.units import SCALES, SYNONYMS

FOLDER = "assets/lectorium"  # in static/, and in the site
STYLES = [
    f"{FOLDER}/{name}.css"
    for name in ("maths-font", "fonts", "page", "results", "outputs", "exercises", "print")
]
SETTINGS = f"{FOLDER}/settings.js"
# In the order in which they must run. These need no theme and no server.
CONTENT_SCRIPTS = [
    SETTINGS,
    *(f"{FOLDER}/{name}.js" for name in ("core", "explorers", "numbers", "quizzes")),
]
SITE_SCRIPTS = [
    f"{FOLDER}/{name}.js" for name in ("progress", "small-screens", "search", "languages")
]


def settings_script(locale: Locale) -> str:
    """The content of `SETTINGS`."""
    settings = {"strings": _strings(locale), "scales": SCALES, "synonyms": SYNONYMS}
    return f"window.lectorium = {json.dumps({'settings': settings}, ensure_ascii=False)};\n"


def data_script(data: object) -> str:
    """A file for `lectorium.download`. It is a script, because JSON cannot load from file://."""
    return f"lectorium.receive({json.dumps(data, ensure_ascii=False, separators=(',', ':'))})"


def _strings(locale: Locale) -> dict[str, str]:
    """Every word that a script shows. The script fills in the fields."""

    def gettext(message: str) -> str:
        return locale.messages.get(message, message)

    return {
        "close": gettext("Close"),
        "loading": gettext("Loading…"),
        "enlarged": gettext("Enlarged figure"),
        "scrolls": gettext("Scroll sideways for more"),
        "settingsShown": gettext("Settings shown. {settings}."),
        "atFirstSettings": gettext("At the first settings: {description}"),
        "statesFailed": gettext("These settings could not be loaded. Trying again…"),
        "check": gettext("Check"),
        "reveal": gettext("Show the answer"),
        "right": gettext("Right."),
        "wrong": gettext("Not quite."),
        "answerIs": gettext("The answer:"),
        "chooseFirst": gettext("Choose an answer first."),
        "unreadable": gettext("Type one number, such as 0.5, 1200 or 3/4."),
        "rounded": gettext("That is rounded too far. Give it to the nearest {step}."),
        "wrongUnit": gettext("Give the answer in this unit: {unit}."),
        "noUnit": gettext("Type the number without a unit."),
        "ambiguous": gettext("Which do you mean?"),
        "yourScore": gettext("Your score"),
        "noScore": gettext("Only the first attempt at each question counts."),
        "scoreSoFar": gettext(
            "Right at the first attempt: {right} of {answered}. Answered: {answered} of {count}."
        ),
        "score": gettext("Right at the first attempt: {right} of {count}."),
        "missed": gettext("Go over these again:"),
        "see": gettext("See"),
        "restart": gettext("Start again"),
        "yourProgress": gettext("Your quizzes, by first attempts"),
        "topicScore": gettext("{right} of {count} right"),
        "topicScoreSoFar": gettext("{right} right, {left} to go"),
        "notStarted": gettext("Not started"),
        "search": gettext("Search"),
        "typeToSearch": gettext("Type a word or a phrase."),
        "results": gettext("Sections found: {count}"),
        "noResults": gettext("Nothing was found."),
        "searchFailed": gettext("The search index could not be loaded. Trying again…"),
    }
