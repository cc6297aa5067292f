"""A take-home notebook's first code cell: seeds, bundled files and the answer checker."""

import base64
import inspect
import io
import posixpath
import zipfile
from hashlib import sha256

from lectorium.core import checks
from lectorium.core.document import Document
from lectorium.core.locale import Locale
from lectorium.core.seeding import set_up_code

UNPACKING = """\
import base64
import io
import os
import sys
import zipfile

_folder = {folder!r}
_files = '''
{archive}'''
if _folder not in os.getcwd().split(os.sep):
    if not os.path.isdir(_folder):  # keeps any changes that you have made
        zipfile.ZipFile(io.BytesIO(base64.b64decode(_files))).extractall(_folder)
    _home = os.path.abspath(os.path.join(_folder, {home!r}))
    sys.path[:0] = [_home, os.path.abspath(_folder)]
    os.makedirs(_home, exist_ok=True)
    os.chdir(_home)"""

# In a namespace of its own, so that the student's names and the checker's cannot clash.
CHECKING = """\
_checker = {{}}
exec({source!r}, _checker)
_checker["MESSAGES"] = {messages!r}


def check_answer(expression, digests):
    print(_checker["verdict"](expression, digests, globals()))"""
LINE_LENGTH = 4000


def set_up_cell(document: Document, files: dict[str, bytes], locale: Locale) -> tuple[str, str]:
    """The cell's code, and the folder into which it unpacks the files, if there are any."""
    parts, folder = [set_up_code()], ""
    if files:
        archive = _archive(files)
        # Named after its content, so that a newer notebook never runs on older files.
        folder = f"{posixpath.basename(document.place.stem)}-{sha256(archive).hexdigest()[:6]}"
        text = base64.b64encode(archive).decode()
        lines = (f"{text[at : at + LINE_LENGTH]}\n" for at in range(0, len(text), LINE_LENGTH))
        parts.append(UNPACKING.format(folder=folder, home=document.folder, archive="".join(lines)))
    if any(cell["check"] for cell in document.cells):
        source = inspect.getsource(checks)
        messages = {text: own for text, own in locale.messages.items() if f'"{text}"' in source}
        parts.append(CHECKING.format(source=source, messages=messages))
    return "\n\n".join(parts), folder


def _archive(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
