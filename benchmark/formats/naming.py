"""What a gold standard or a run is called, going by its file."""

import re
from pathlib import PurePath

_ENDINGS = re.compile(
    r"(?:\.[^.]+\.linked_articles|\.benchmark)?"  # ELEVANT's files are SYSTEM.BENCHMARK.linked_articles.jsonl
    r"(?:\.(?:jsonl?|ndjson|ttl|nif|[ct]sv|tab|txt))?(?:\.(?:gz|bz2|xz))?$",
    re.IGNORECASE,
)


def name_of(file: str) -> str:
    """Without its folder and endings, and without commas, which join the names in a preference order."""
    name = _ENDINGS.sub("", PurePath(file).name, count=1)
    return re.sub(r"[^\w.+@()=-]+", " ", name)[:60].strip() or "unnamed"
