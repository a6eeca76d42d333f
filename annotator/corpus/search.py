"""Finding debates by what someone types."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.corpus.models import Debate, Speaker
from linkers.readers.files.dates import read_period

SEARCH_WORDS = 10


def search_debates(debates: QuerySet[Debate], query: str) -> QuerySet[Debate]:
    """Each word must be in the title, the file's name or a speaker's name, or be the year, month or day."""
    for word in query.split()[:SEARCH_WORDS]:
        speakers = Speaker.objects.filter(debate=OuterRef("pk"), words__gt=0, name__icontains=word)
        matches = Q(title__icontains=word) | Q(Exists(speakers))
        try:
            matches |= Q(date__range=read_period(word))
        except ValueError:
            matches |= Q(file__icontains=word)
        debates = debates.filter(matches)
    return debates
