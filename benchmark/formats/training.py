"""Writes training data for other models: CoNLL with links, and spaCy's DocBin."""

from collections.abc import Sequence
from typing import BinaryIO, cast

from benchmark.formats.conll import DOCUMENT_START, NIL
from benchmark.formats.elevant import short_id
from benchmark.formats.neleval import spaceless_id, usual_tag
from benchmark.formats.tokens import token_indexes, tokens_of
from linkers.links import LinkedSpeech, overlaps


def write_conll(speeches: Sequence[LinkedSpeech], out: BinaryIO) -> None:
    """Each line has a token, its link and its BIO tag. A speech is a document, and a blank line ends a sentence."""
    for speech in speeches:
        text, tokens = speech.text, tokens_of(speech)
        columns = {}
        for link in speech.links:
            id = spaceless_id(link.entity) if link.entity else NIL
            for position, index in enumerate(token_indexes(tokens, link)):
                columns[index] = f"{id}\t{'I' if position else 'B'}-{usual_tag(link)}"
        lines = [f"{DOCUMENT_START} -X- O O", ""]
        for index, (start, end) in enumerate(tokens):
            labels = columns.get(index, "_\tO")
            if index and "\tI-" not in labels:
                before = tokens[index - 1]
                gap = text[before.end : start]
                if "\n" in gap or (gap and text[before.end - 1] in ".?!" and text[start].isupper()):
                    lines.append("")
            lines.append(f"{text[start:end]}\t{labels}")
        out.write("\n".join([*lines, "", ""]).encode())


def write_docbin(speeches: Sequence[LinkedSpeech], out: BinaryIO) -> None:
    """Every link and alternative is in `doc.spans["links"]`. Of overlapping ones, `doc.ents` has the first."""
    from spacy.tokens import Doc, DocBin, Span
    from spacy.util import get_words_and_spaces
    from spacy.vocab import Vocab

    vocab, docs = Vocab(), DocBin(store_user_data=True)
    for speech in speeches:
        words = [speech.text[start:end] for start, end in tokens_of(speech)]
        doc = Doc(vocab, *get_words_and_spaces(words, speech.text))
        doc.user_data = {key: getattr(speech, key) for key in ("id", "debate", "scene", "department")}
        spans, ents, last = [], [], None
        for link in sorted(speech.links, key=lambda link: (link.start, -link.end)):
            ids = [short_id(entity) if entity else "NIL" for entity in (link.entity, *link.alternatives)]
            found = (doc.char_span(link.start, link.end, usual_tag(link), kb_id=id) for id in ids)
            link_spans = cast(list[Span], list(found))  # never None: the tokens break at each link
            spans += link_spans
            if not last or not overlaps(last, link):
                ents.append(link_spans[0])
                last = link
        doc.set_ents(ents)
        doc.spans["links"] = spans
        docs.add(doc)
    out.write(docs.to_bytes())
