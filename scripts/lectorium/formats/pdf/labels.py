"""The words that the Typst templates add. Each shows one with `say`, which fills in its `{}`."""

from lectorium.core.locale import Locale


def template_labels(locale: Locale) -> dict[str, str]:
    return {
        "download": locale.gettext("On the course’s site: {file}", file="{}"),
        "solution-on": locale.gettext("Solution on page\xa0{number}", number="{}"),
        "set-on": locale.gettext("Set on page\xa0{number}", number="{}"),
        "page": locale.gettext("(p.\xa0{number})", number="{}"),
        "answer": locale.gettext("Answer:"),
        "key": locale.gettext("Answer key"),
        "key-of": locale.gettext("{title} (answer key)", title="{}"),
        "online": locale.gettext("Online at {address}", address="{}"),
        "solutions": locale.gettext("Solutions"),
        "index": locale.gettext("Index"),
        "name": locale.gettext("Name:"),
        "date": locale.gettext("Date:"),
        "contents": locale.gettext("Contents"),
    }
