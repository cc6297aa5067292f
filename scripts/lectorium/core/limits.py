"""Limits, set well above real use. Input past one is refused quickly."""

MEGABYTE = 1_000_000

TIMEOUT = 120  # seconds that a page may run, unless the plugin's `timeout` says otherwise
SOURCE_BYTES = 1 * MEGABYTE  # a page's text, or a snippet file
NOTEBOOK_BYTES = 50 * MEGABYTE  # an .ipynb file, with the stored outputs that we ignore
PAGE_PARTS = 20_000  # cells, values, claims and formulas on a page
EXPRESSION_CHARACTERS = 2_000  # a value or a claim
VALUE_CHARACTERS = 1_000  # the text that a value gives
LATEX_CHARACTERS = 20_000  # that a value with the format `latex` gives
MACRO_CHARACTERS = 50_000  # that the macros in one formula give
BIBLIOGRAPHY_BYTES = 20 * MEGABYTE  # a BibTeX file
PRINTED_BYTES = 1 * MEGABYTE  # text that a page prints
OUTPUT_BYTES = 50 * MEGABYTE  # all of a page's results
TAKE_HOME_BYTES = 50 * MEGABYTE  # the code and data that a notebook brings
CHECKPOINT_BYTES = (
    800 * MEGABYTE
)  # held by the preview's checkpoints; past it, pages run from earlier
EXPLORER_STATES = 400
SLIDE_TEXT = 12  # the least size of a figure's text, in points on a slide 540 points high
SEEDS = 1_000  # that `check` tries on each page
VARIANTS = 500  # of an exam
DRAWS_PER_VARIANT = 20  # that an exam tries at most
TRANSLATION_BYTES = 10 * MEGABYTE  # a PO file
