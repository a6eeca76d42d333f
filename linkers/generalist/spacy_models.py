"""Finds spaCy's model for a language (installed, fetched before, or fetched now), and runs it."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import spacy
from filelock import FileLock
from spacy.language import Language as Pipeline
from spacy.tokens import Doc
from thinc.api import use_ops
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from linkers.errors import UserError
from linkers.generalist.languages import LANGUAGES
from linkers.scratch import scratch_folder

CHANNEL = "conda-forge"
LOOKUP_SECONDS = 30
DOWNLOAD_SECONDS = 900

_SPACY_VERSION = spacy.util.get_minor_version(spacy.about.__version__)  # a model works with one minor version of spaCy
_NOT_IN_CHANNEL = ("ru", "uk")
_TAGGER = ("tok2vec", "tagger", "morphologizer", "attribute_ruler")
_UNUSED = ("parser", "senter", "lemmatizer", "trainable_lemmatizer")

Awaited = TypeVar("Awaited")


def load_recogniser(language: str, folder: Path | None, tell: Callable[[str], None]) -> Pipeline:
    """A pipeline that only finds named entities. Without a folder, nothing is downloaded."""
    return _load(find_model(language, folder, tell), _TAGGER + _UNUSED)


def load_tagger(language: str, folder: Path | None, tell: Callable[[str], None]) -> Pipeline:
    """A pipeline that only gives parts of speech."""
    return _load(find_model(language, folder, tell), ("ner", *_UNUSED))


def annotate(nlp: Pipeline, docs: list[Doc]) -> list[Doc]:
    """A batch of tokenised texts, as `nlp.pipe` would return it."""
    with _blas().limit(limits=1):  # the products are small, and a long run has a process on every core
        docs = list(nlp.pipe(docs, disable=["ner"]))
        # Korean's tokeniser finds no token in a blank line, and a text without tokens allows no move.
        if nlp.has_pipe("ner") and (with_tokens := list(filter(len, docs))):
            _find_entities(nlp.get_pipe("ner"), with_tokens)
        return docs


def _find_entities(recogniser: Any, docs: list[Doc]) -> None:
    """Takes the recogniser's best move for each text in turn, until all are read.

    spaCy's own loop does the same, but releases Python's lock and takes it again for every move that it considers,
    which costs a third of its time.
    """
    unfinished = states = recogniser.moves.init_batch(docs)
    scorer = recogniser.model.predict(docs)
    while unfinished:
        unfinished = recogniser.transition_states(unfinished, scorer.predict(unfinished))
    scorer.clear_memory()
    recogniser.set_annotations(docs, states)


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def find_model(language: str, folder: Path | None, tell: Callable[[str], None]) -> str | Path:
    if language not in LANGUAGES:
        raise UserError(
            f"The generalist has no spaCy model for the language {language!r}, "
            f"only for {', '.join(sorted(LANGUAGES))}. Correct the debate's language, or choose another system."
        )
    name = LANGUAGES[language].model
    if spacy.util.is_package(name):
        return name
    if folder is None or language in _NOT_IN_CHANNEL:
        raise UserError(f"The spaCy model {name} is not installed. Run `python -m spacy download {name}`.")
    return fetch_model(name, folder, tell)


def fetch_model(name: str, folder: Path, tell: Callable[[str], None]) -> Path:
    """Returns the model's folder, after downloading it if it is not there. The folder appears only once complete."""
    model = folder / f"{name}-{_SPACY_VERSION}"
    if model.exists():
        return model
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / f".{name}.lock"), scratch_folder(folder, f".{name}-") as scratch:
            if not model.exists():  # another process may have held the lock
                _download(name, scratch, tell).rename(model)
    except TimeoutError as error:
        raise _unavailable(name, f"{CHANNEL} did not answer in time") from error
    except Exception as error:  # rattler's errors share no narrower class
        raise _unavailable(name, str(error).partition("\n")[0]) from error
    return model


def _unavailable(name: str, cause: str) -> UserError:
    return UserError(
        f"The spaCy model {name} could not be fetched from {CHANNEL} ({cause}). "
        f"Check the connection and try again, or install it with `python -m spacy download {name}`."
    )


def _download(name: str, scratch: Path, tell: Callable[[str], None]) -> Path:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client()
    gateway = Gateway(cache_dir=scratch / "index", client=client)
    query = gateway.query([CHANNEL], ["noarch"], [f"spacy-model-{name} {_SPACY_VERSION}.*"], recursive=False)
    records = [record for found in _wait(query, LOOKUP_SECONDS) for record in found]
    if not records:
        raise LookupError(f"it has none for spaCy {_SPACY_VERSION}")
    record = max(records, key=lambda record: (record.version, record.build_number))
    tell(f"Fetching the spaCy model {name} {record.version} from {CHANNEL} ({(record.size or 0) / 1e6:.0f} MB), once.")
    _wait(download_and_extract(client, record.url, scratch / "package", record.sha256), DOWNLOAD_SECONDS)
    return scratch / "package" / "site-packages" / name / f"{name}-{record.version}"


def _wait(work: Awaitable[Awaited], seconds: float) -> Awaited:
    # In a thread of its own, because a notebook's thread already runs an event loop.
    thread = ThreadPoolExecutor(1)
    try:
        return thread.submit(asyncio.run, asyncio.wait_for(work, seconds)).result()
    finally:
        thread.shutdown(wait=False)


@cache
def _load(model: str | Path, without: tuple[str, ...]) -> Pipeline:
    try:
        # NumPy's BLAS knows newer processors than spaCy's own BLIS, which falls back to plain C on them.
        with use_ops("numpy", use_blis=False):
            return spacy.load(model, exclude=without)
    except ImportError as error:  # some languages need a tokeniser that spaCy does not bring
        raise UserError(f"The spaCy model {model} needs another package: {' '.join(str(error).split())}") from error
    except (OSError, ValueError) as error:
        raise UserError(f"The spaCy model {model} is damaged. Remove it, and it will be fetched again.") from error
