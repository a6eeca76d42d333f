from annotator.corpus.models import digest_of

__all__ = ["digest_of"]
