"""How to cite a release: in the Citation File Format, and in BibTeX."""

import json
import re

from benchmark.releases.archive import ReleaseInfo
from benchmark.releases.file_names import BIBTEX, CFF
from benchmark.releases.publication import LICENCES, Publication
from benchmark.tables import latex_text
from linkers.register.names import folded


def citation_files(publication: Publication | None, release: ReleaseInfo) -> dict[str, bytes]:
    """Empty without authors, whom both formats need."""
    if not publication or not publication.authors:
        return {}
    return {CFF: _cff(publication, release).encode(), BIBTEX: _bibtex(publication, release).encode()}


def _cff(publication: Publication, release: ReleaseInfo) -> str:
    def author(name: str) -> dict[str, str]:
        family, _, given = name.partition(",")
        return {"family-names": family.strip(), "given-names": given.strip()} if given else {"name": name}

    fields = {
        "cff-version": "1.2.0",
        "message": "If you use this benchmark, please cite it as below.",
        "type": "dataset",
        "title": publication.title,
        "authors": list(map(author, publication.authors)),
        "version": str(release.number),
        "date-released": release.created.date().isoformat(),
        "license": publication.licence if publication.licence in LICENCES else "",
        "url": publication.url,
        "identifiers": [{"type": "other", "value": release.checksum, "description": "The SHA-256 of SHA256SUMS"}],
    }
    # A JSON value is also YAML.
    return "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items() if value)


def _bibtex(publication: Publication, release: ReleaseInfo) -> str:
    def text(value: str) -> str:
        """BibTeX counts braces even after a backslash."""
        return latex_text(value).replace(r"\{", r"\textbraceleft{}").replace(r"\}", r"\textbraceright{}")

    def author(name: str) -> str:
        return text(name) if "," in name and " and " not in name else f"{{{text(name)}}}"

    year = str(release.created.year)
    family = re.sub("[^a-z]", "", folded(publication.authors[0].partition(",")[0]))
    fields = {
        "author": " and ".join(map(author, publication.authors)),
        "title": f"{{{text(publication.title)}}}",
        "year": year,
        "note": f"Data set, release {release.number}, checksum {release.checksum[:12]}",
        "url": publication.url,
    }
    lines = "".join(f"  {key} = {{{value}}},\n" for key, value in fields.items() if value)
    return f"@misc{{{family}{year}release{release.number},\n{lines}}}\n"
