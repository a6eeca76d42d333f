"""What the files of a release are called."""

import re
from urllib.parse import quote

GOLD = "gold.jsonl"
CARD = "CARD.md"
CORRECTED_CARD = "CARD-corrected.md"
PROVENANCE = "provenance.json"
GUIDELINES = "guidelines.md"
SUMS = "SHA256SUMS"
RELEASE_INFO = "release.json"
README = "README.txt"
HUB_README = "README.md"
DATA = "data/"  # the gold once more, by split
CFF = "CITATION.cff"
BIBTEX = "CITATION.bib"

_NOT_IN_A_FILE_NAME = re.compile(r"^\.|[^\w .,+@()=-]")


def run_path(system: str, suffix: str = ".jsonl") -> str:
    name = _NOT_IN_A_FILE_NAME.sub(lambda match: quote(match[0], safe="").replace(".", "%2E"), system)
    return f"runs/{name}{suffix}"


def is_derived(path: str) -> bool:
    """Whether the file only says again what the other files of the release hold."""
    return path in (CARD, HUB_README) or path.startswith(DATA)
