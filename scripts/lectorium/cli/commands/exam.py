"""lectorium exam"""

import shlex
from argparse import Namespace
from pathlib import PurePosixPath

from lectorium.cli.console import report, set_up_logging
from lectorium.cli.main import DONE
from lectorium.core import limits
from lectorium.core.page import is_page
from lectorium.core.problems import UsageError, counted
from lectorium.hosts.mkdocs.drive import read_config
from lectorium.hosts.mkdocs.exams import course_of, published_folders
from lectorium.pipeline.exam_folder import ExamFolder
from lectorium.pipeline.exams import FILES, exam_files, exam_of, read_exam
from lectorium.pipeline.seeds import trial_runner
from lectorium.pipeline.variants import Draws
from lectorium.translate.locales import is_known


def run(arguments: Namespace) -> int:
    set_up_logging(arguments.verbose)
    _check(arguments)
    config = read_config(arguments.config_file)
    folder = ExamFolder(arguments.output, published_folders(config))
    course = course_of(config)
    settings, language = course.settings, arguments.language or course.settings.language
    page = read_exam(arguments.page, settings)
    # Every topic has a quiz.md, so a page of the site is named after its folders too.
    in_docs = page.path.removeprefix(settings.path_of("") + "/")
    path = PurePosixPath(in_docs).with_suffix("")
    name = "-".join(path.parts) if in_docs != page.path else path.name
    seed = folder.seed_for(name, arguments.seed)
    stem = name if language == settings.language else f"{name}-{language}"
    folder.refuse_foreign(f"{stem}-{ending}" for ending in FILES)

    with trial_runner(settings) as runner:
        draws = Draws(page, course.convert, runner)
        variants = draws.variants(arguments.variants, seed)
    exam = exam_of(page, variants, course, language, draws.warnings)
    files = {f"{stem}-{ending}": content for ending, content in exam_files(exam).items()}
    folder.write(files)
    report([], sorted(draws.warnings))
    print(f"Made {counted(len(variants), 'variant')} from {counted(draws.tried, 'draw')}:")
    for file in files:
        print(f"  {arguments.output / file}")
    if not arguments.seed:
        print(f"The folder remembers the seed. Elsewhere, add --seed {shlex.quote(seed)}")
    return DONE


def _check(arguments: Namespace) -> None:
    if not 1 <= arguments.variants <= limits.VARIANTS:
        raise UsageError(f"--variants must be from 1 to {limits.VARIANTS:,}.")
    if not (arguments.page.is_file() and is_page(arguments.page)):
        raise UsageError(f"{arguments.page} is not a page. Name a Markdown file or a notebook.")
    if arguments.seed is not None and not (arguments.seed.strip() and arguments.seed.isprintable()):
        raise UsageError("--seed needs some printable text. Leave it out to get a random one.")
    if arguments.language and not is_known(arguments.language):
        raise UsageError(f"{arguments.language} is not a language's code, such as uk.")
