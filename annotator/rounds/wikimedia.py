"""Candidates from Wikipedia and Wikidata, in projects whose owner has switched that on."""

import time
from dataclasses import asdict
from functools import lru_cache
from typing import TYPE_CHECKING

from django.db.models import Count

from annotator.corpus.jobs import performing, record
from annotator.rounds import models
from annotator.rounds.entity_lookup import INCOMPLETE, is_uri, lookup_key
from linkers.errors import UserError

if TYPE_CHECKING:
    from linkers.remote.wikimedia import WikimediaClient

# A search takes up to four requests. Wikimedia allows 200 a minute, and annotators need some of those.
PAUSE_SECONDS = 1.5


def switch_on(project: models.Project, contact: str) -> None:
    """Store the owner's consent. The next `link_project` fetches candidates for the phrases."""
    from linkers.remote.http import checked_contact

    defaults = {"is_on": True, "contact": checked_contact(contact), "status": models.Wikimedia.Status.WAITING}
    models.Wikimedia.objects.update_or_create(project=project, defaults=defaults)


def switch_off(project: models.Project) -> None:
    """Nothing more is sent. What was fetched stays."""
    models.Wikimedia.objects.filter(project=project).update(is_on=False)


def active_wikimedia(project_id: int) -> models.Wikimedia | None:
    return models.Wikimedia.objects.filter(project=project_id, is_on=True).first()


def addresses(project: models.Project) -> list[str]:
    """Where the project's phrases and searches would go."""
    languages = project.scenes.values_list("scene__debate__language").annotate(scenes=Count("pk"))
    commonest_first = languages.order_by("-scenes", "scene__debate__language")
    clients = [_client(language, "") for language, _ in commonest_first if language]
    return list(dict.fromkeys(url for client in clients for url in (client.wikipedia_url, client.wikidata_url)))


def fetch(wikimedia: models.Wikimedia, text: str, language: str, *, is_patient: bool = False) -> UserError | None:
    """Ask Wikimedia about a name or a URI, and store the reply for `EntityLookup`.

    Returns Wikidata's failure, if any. Wikipedia's part of the reply then serves until a later call gets all of it.
    """
    query = lookup_key(text, language)
    if not language or models.Lookup.objects.filter(project=wikimedia.project_id, query=query).exists():
        return None
    client = _client(language, wikimedia.contact, is_patient)
    found, failure = (list(filter(None, [client.resolve(text)])), None) if is_uri(text) else client.find(text)
    query = INCOMPLETE + query if failure else query
    lookup = models.Lookup(project_id=wikimedia.project_id, query=query, entities=list(map(asdict, found)))
    models.Lookup.objects.bulk_create([lookup], ignore_conflicts=True)
    return failure


def prefetch(wikimedia: models.Wikimedia) -> bool:
    """Ask about each wording that the register has no candidate for. True if there was any left to ask about."""
    phrases = models.Phrase.objects.filter(scene__in=wikimedia.project.scenes.all()).select_related("speech__debate")
    known = set(wikimedia.project.lookups.values_list("query", flat=True))
    wordings = {
        lookup_key(phrase.text, language): (phrase.text, language)
        for phrase in phrases.order_by("scene__number", "speech", "start")
        if (language := phrase.speech.debate.language) and not any(c["source"] == "Register" for c in phrase.candidates)
    }
    wanted = [wording for query, wording in wordings.items() if query not in known]
    with performing(wikimedia):
        record(wikimedia, done=len(wordings) - len(wanted), total=len(wordings))
        for text, language in wanted:
            if not active_wikimedia(wikimedia.project_id):  # the owner has switched it off meanwhile
                break
            if failure := fetch(wikimedia, text, language, is_patient=True):
                raise failure  # the job shows the cause, and can be resumed
            record(wikimedia, done=wikimedia.done + 1)
            time.sleep(PAUSE_SECONDS)
    return bool(wanted)


@lru_cache(maxsize=8)
def _client(language: str, contact: str, is_patient: bool = False) -> "WikimediaClient":
    from linkers.remote.wikimedia import HURRY, PATIENCE, WikimediaClient

    return WikimediaClient(language, contact=contact, cache=None, patience=PATIENCE if is_patient else HURRY)
