"""Knows knowledge bases by their content, so that a file that is rebuilt or moved changes nothing unnoticed."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from django.core.signals import request_finished
from django.db import connection
from django.db.models import Count, QuerySet
from django.dispatch import receiver

from annotator.corpus.models import Debate, KnowledgeBaseFile, ids_in_use
from annotator.corpus.systems import knowledge_bases
from annotator.site.backups import chosen_knowledge_bases
from annotator.site.home import CACHE, KEPT_KNOWLEDGE_BASES
from linkers.errors import UserError
from linkers.generalist.kb.store import KnowledgeBase, close_knowledge_bases
from linkers.generalist.languages import language_code


@receiver(request_finished)
def _close_between_requests(**_: object) -> None:
    """On Windows, a command or a job can then replace a knowledge base while the server is idle."""
    close_knowledge_bases()


def file_digest(path: Path) -> str:
    """The file's SHA-256. It is noted on disk, because reading gigabytes takes too long for a page."""
    stat = path.stat()
    note = CACHE / "digests" / f"{stat.st_dev}-{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}"
    with suppress(OSError):
        if len(digest := note.read_text("utf-8")) == 64:
            return digest
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(digest, "utf-8")
    return digest


def pin(path: str | Path) -> KnowledgeBaseFile:
    """What is at this path now or, if the file has gone, what was last there and can still be found."""
    earlier = KnowledgeBaseFile.objects.filter(path=str(path)).order_by("-pk")
    if not Path(path).exists() and (found := next(filter(locate, earlier), None)):
        return found
    kb = KnowledgeBase(path)
    with suppress(OSError):  # a file on another disk cannot be kept
        keep(kb.path)
    row = {"path": str(path), "digest": file_digest(kb.path), "language": kb.language}
    return earlier.filter(**row).first() or KnowledgeBaseFile.objects.create(**row)


def keep(path: Path) -> Path:
    """Give the file a second name, which takes no space, and under which its content outlives a rebuild."""
    kept = KEPT_KNOWLEDGE_BASES / file_digest(path) / path.name
    if not (kept.exists() and kept.samefile(path)):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.unlink(missing_ok=True)
        kept.hardlink_to(path.resolve())
    return kept


def versions_in_use() -> QuerySet[KnowledgeBaseFile]:
    return KnowledgeBaseFile.objects.filter(pk__in=ids_in_use(KnowledgeBaseFile)).order_by("pk")


def without_copy(*, inside: Path | None = None) -> list[Path]:
    """The paths of the knowledge bases that projects and runs use, and of which there is no copy (in this folder)."""
    if KnowledgeBaseFile._meta.db_table not in connection.introspection.table_names():  # restored, not yet upgraded
        return sorted(path for path in chosen_knowledge_bases() if not path.exists())
    lacking = (row for row in versions_in_use() if not any(not inside or inside in c.parents for c in _copies(row)))
    return sorted({Path(row.path) for row in lacking})


def drop_unused() -> None:
    """Free the space of the versions that no project or run uses any longer."""
    close_knowledge_bases()
    wanted = {row.digest or Path(row.path).parent.name for row in versions_in_use()}
    for folder in KEPT_KNOWLEDGE_BASES.glob("*"):
        if folder.name not in wanted:
            shutil.rmtree(folder, ignore_errors=True)


def locate(row: KnowledgeBaseFile) -> Path | None:
    """A file with this content: at its path, among those that are kept, or installed under any name."""
    return next(_copies(row), None)


def _copies(row: KnowledgeBaseFile) -> Iterator[Path]:
    def places() -> Iterable[Path]:
        yield Path(row.path)
        if row.digest:
            yield from (KEPT_KNOWLEDGE_BASES / row.digest).glob("*")
            yield from (kb.path for kb in knowledge_bases() if kb.language == row.language)

    return (path for path in places() if path.is_file() and (not row.digest or row.digest == file_digest(path)))


def required(row: KnowledgeBaseFile) -> Path:
    """Where a linker can open it. Without a digest there is nothing to check, and the linker reports a missing file."""
    if not (path := locate(row) if row.digest else Path(row.path)):
        raise UserError(
            f"The knowledge base {row.path} has changed or gone since it was chosen. Put it back, or take up today's: "
            "refresh the project, or link the corpus anew."
        )
    return path


def languages_of(debates: QuerySet[Debate]) -> list[str]:
    """The debates' languages as knowledge bases name them, the commonest first."""
    counted = debates.exclude(language="").values_list("language").annotate(count=Count("pk"))
    return list(dict.fromkeys(filter(None, (_code(code) for code, _ in counted.order_by("-count", "language")))))


def knowledge_bases_for(
    debates: QuerySet[Debate], chosen: Sequence[str], *, must_fit: bool = False
) -> list[KnowledgeBaseFile]:
    """Those at the chosen paths, and an installed one for each other language of the debates. The path "" is none."""
    if "" in chosen:
        return []
    rows: dict[str, KnowledgeBaseFile] = {}
    for row in map(pin, chosen):
        if rows.setdefault(row.language, row) != row:
            names = f"{rows[row.language].name} and {row.name}"
            raise UserError(f"{names} are both for the language {row.language!r}. Choose one for each language.")
    languages = languages_of(debates)
    if must_fit and languages and (unfit := [row for row in rows.values() if row.language not in languages]):
        raise UserError(f"{unfit[0].name} is for the language {unfit[0].language!r}, which no debate here has.")
    for kb in knowledge_bases():
        if kb.language in languages and kb.language not in rows:
            rows[kb.language] = pin(kb.path)
    return list(rows.values())


def for_language(rows: Sequence[KnowledgeBaseFile], language: str) -> KnowledgeBaseFile | None:
    """The one for debates in this language. Debates that state none get the first."""
    code = _code(language)
    return next((row for row in rows if not code or row.language in ("", code)), None)


def contents(rows: Iterable[KnowledgeBaseFile]) -> set[str]:
    """Equal for the same knowledge bases, wherever they are."""
    return {row.digest or row.path for row in rows}


def _code(language: str) -> str:
    with suppress(UserError):
        return language_code(language)
    return ""
