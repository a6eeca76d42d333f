"""NIF in Turtle, to and from linked speeches: for files, for outside services, and for serving GERBIL."""

import logging
import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from linkers.errors import BadFile
from linkers.identity import canonical
from linkers.links import Entity, EntityType, Learned, Link, LinkedSpeech, MisplacedSpan, check_span, entity_type
from linkers.readers.files.fillers import is_filler
from linkers.readers.files.text import HAS_NUL
from linkers.readers.misplaced import Misplacements

PREFIXES = {
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "tellers": "urn:tellers:terms#",
}
SPEECH_PREFIX = "urn:tellers:speech:"  # before a speech's id, where another format wants a URI or a title
_ENTITY_PREFIX = "urn:tellers:entity:"
_BASE = "http://relative.invalid/"  # rdflib needs a base for relative identifiers; it is taken off again
_NIL_PREFIX = "http://aksw.org/notInWiki/"
_CLASSES = {
    EntityType.PERSON: "http://dbpedia.org/ontology/Person",
    EntityType.ORGANISATION: "http://dbpedia.org/ontology/Organisation",
    EntityType.PLACE: "http://dbpedia.org/ontology/Place",
    EntityType.OTHER: "urn:tellers:terms#Other",
}
_GROUPS = ("debate", "scene", "department", "language")
_STRUCTURE = frozenset({"Sentence", "Paragraph", "Word", "Title", "Section"})
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})

RdfNode = dict[str, list[str]]  # a subject's values, by the local name of their property, in the file's order


def is_nil(uri: str) -> bool:
    """Whether a URI is a filler, or means NIL by the conventions of GERBIL and VoxEL."""
    return is_filler(_uri(uri)) or "/notInWiki/" in uri or uri.endswith("/NotInLexico")


def write_nif(speeches: Iterable[LinkedSpeech]) -> str:
    """The speeches as Turtle. Abstentions and rejected phrases are left out: NIF would make them NILs."""
    blocks = ["".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())]
    entities: dict[str, Entity] = {}
    for speech in speeches:
        is_uri = _SCHEME.match(speech.id) and not _NOT_IN_IRI.search(speech.id) and "#" not in speech.id
        document = speech.id if is_uri else SPEECH_PREFIX + quote(speech.id, safe="")
        context = f"<{document}#char=0,{len(speech.text)}>"
        facts = ["a nif:Context, nif:String, nif:RFC5147String", *_indexes(0, len(speech.text))]
        facts += [f"tellers:{key} {_literal(value)}" for key in _GROUPS if (value := getattr(speech, key))]
        blocks.append(_block(context, [*facts, f"nif:isString {_literal(speech.text)}"]))
        used = Counter([(0, len(speech.text))])
        for link in speech.links:
            if not link.abstains and not link.rejected:
                twin = f";{used[link.start, link.end]}" if used[link.start, link.end] else ""
                used[link.start, link.end] += 1
                subject = f"<{document}#char={link.start},{link.end}{twin}>"
                blocks.append(_block(subject, [*_phrase_facts(link, speech.text), f"nif:referenceContext {context}"]))
                entities |= {_iri(entity.uri): entity for entity in link.entities}
    blocks += [_block(iri, facts) for iri, entity in entities.items() if (facts := list(_entity_facts(entity)))]
    return "\n".join(blocks)


def parse_nif(
    turtle: str,
    file: str,
    *,
    gold: bool = False,
    tell: Callable[[str], None] | None = None,
    misplaced: Misplacements | None = None,
) -> list[LinkedSpeech]:
    """Each context as a speech, whose id is its URI without the fragment. A span without an entity is NIL.

    Several URIs on one span are alternatives in `gold`, and names of one entity in a run. A phrase that is not at its
    offsets is noted in `misplaced`, or else refused.
    `tell` gets a message if offsets were corrected.
    """
    nodes = _nodes(turtle, file)
    contexts = {uri: _as_counted(node) for uri, node in nodes.items() if "isString" in node}
    links: dict[str, list[Link]] = defaultdict(list)
    moved, left_out = 0, Counter[str]()
    is_exact = PREFIXES["tellers"] in turtle  # in Tellers' own files a space at a phrase's edge is meant
    for uri, node in nodes.items():
        if not _is_mention(node):
            continue
        if (context := node["referenceContext"][0]) not in contexts:
            raise BadFile(file, f"{uri[:200]!r} refers to {context[:200]!r}, which has no nif:isString")
        try:
            start, end, was_moved = _span(node, contexts[context])
            link = _link(start, end, node, nodes, gold)
            links[context].append(link if is_exact else _trimmed(link, contexts[context]["isString"][0]))
        except ValueError as error:
            if misplaced and isinstance(error, MisplacedSpan):
                misplaced.found.append((None, f"{uri[:200]!r} {error}"))
                left_out[context] += 1
                continue
            raise BadFile(file, f"{uri[:200]!r} {error}") from None
        moved += was_moved
    if moved and tell:
        tell(f"{file}: its offsets count each quotation mark twice; {moved:,} of its phrases were moved back")
    # A document that is also given sentence by sentence counts once.
    wholes = {whole for node in contexts.values() for whole in node.get("broaderContext", ())} - {*links, *left_out}
    contexts = {uri: node for uri, node in contexts.items() if uri not in wholes}
    documents = Counter(map(_document, contexts))
    return [
        _speech((_document(uri) if documents[_document(uri)] == 1 else "") or uri, node, links[uri], left_out[uri])
        for uri, node in contexts.items()
    ]


def _block(subject: str, facts: Iterable[str]) -> str:
    return f"{subject}\n    " + " ;\n    ".join(facts) + " .\n"


def _indexes(start: int, end: int) -> list[str]:
    return [f'nif:{name}Index "{at}"^^xsd:nonNegativeInteger' for name, at in (("begin", start), ("end", end))]


def _phrase_facts(link: Link, text: str) -> Iterator[str]:
    phrase = text[link.start : link.end]
    yield "a nif:Phrase, nif:String, nif:RFC5147String"
    yield from _indexes(link.start, link.end)
    yield f"nif:anchorOf {_literal(phrase)}"
    # All URIs, since GERBIL takes any that it cannot place in a knowledge base for NIL.
    uris = [uri for entity in link.entities for uri in entity.uris]
    yield "itsrdf:taIdentRef " + ", ".join(map(_iri, uris or [_NIL_PREFIX + quote(phrase, safe="")]))
    if link.entity and link.entity.type:
        yield f"itsrdf:taClassRef <{_CLASSES[link.entity.type]}>"
    if link.score is not None:
        yield f'itsrdf:taConfidence "{float(link.score)}"^^xsd:double'
    if link.system:
        yield f"itsrdf:taAnnotatorsRef {_literal(link.system)}"
    if link.learned:
        yield f"tellers:learnedFromText {_literal(link.learned)}"


def _entity_facts(entity: Entity) -> Iterator[str]:
    if entity.type:
        yield f"a <{_CLASSES[entity.type]}>"
    if entity.label:
        yield f"rdfs:label {_literal(entity.label)}"
    if entity.same_as:
        yield "owl:sameAs " + ", ".join(map(_iri, entity.same_as))


def _iri(uri: str) -> str:
    if not _SCHEME.match(uri) and not _SCHEME.match(uri := canonical(uri)):
        return f"<{_ENTITY_PREFIX}{quote(uri, safe='')}>"
    return f"<{_NOT_IN_IRI.sub(lambda match: quote(match[0]), uri)}>"


def _literal(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def _nodes(turtle: str, file: str) -> dict[str, RdfNode]:
    from rdflib import BNode, Graph
    from rdflib.plugins.parsers.notation3 import BadSyntax

    nodes: dict[str, RdfNode] = defaultdict(dict)

    class Collector(Graph):  # a graph would lose the order, and spend half the time on indexes
        def add(self, triple: Any) -> "Collector":
            subject, predicate, value = (f"_:{term}" if type(term) is BNode else _as_written(term) for term in triple)
            nodes[subject].setdefault(_local_name(predicate), []).append(value)
            return self

    if "\n" not in turtle:  # rdflib does not take a lone CR for a line's end
        turtle = turtle.replace("\r", "\n")
    # Published files use prefixes that they never declare. A file's own declarations come later, and so win.
    used = {prefix: f"urn:undeclared:{prefix}#" for prefix in re.findall(r"[\s,;^]([A-Za-z][\w-]{0,30}):\w", turtle)}
    declared = {prefix: namespace for prefix, namespace in (used | PREFIXES).items() if prefix.isascii()}
    preamble = "".join(f"@prefix {prefix}: <{namespace}> . " for prefix, namespace in declared.items())
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)  # it logs a traceback for each odd literal
    try:
        Collector().parse(data=preamble + turtle.removeprefix("\ufeff"), format="turtle", publicID=_BASE)
    except BadSyntax as error:
        raise BadFile(file, f"expected NIF in Turtle ({' '.join(error._why.split())[:80]})", error.lines + 1) from None
    except Exception:  # on text that is cut off or deeply nested, rdflib fails with whatever its parser runs into
        raise BadFile(file, "expected NIF in Turtle, but it is damaged or cut off") from None
    if any("\0" in text for subject, node in nodes.items() for values in node.values() for text in (subject, *values)):
        raise BadFile(file, HAS_NUL)
    return dict(nodes)


def _as_counted(context: RdfNode) -> RdfNode:
    """Windows turns the line breaks inside a long literal into CRLF. The context's length shows that it did."""
    text = context["isString"][0].replace("\r\n", "\n")
    with suppress(ValueError):
        if _index(context, "endIndex") - _index(context, "beginIndex") == len(text):
            return context | {"isString": [text]}
    return context


def _as_written(term: object) -> str:
    text = _join_surrogates(str(term))
    return canonical(text.removeprefix(_BASE)) or "document" if text.startswith(_BASE) else text


def _join_surrogates(text: str) -> str:
    """Java escapes a character beyond U+FFFF as two halves."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _local_name(uri: str) -> str:
    return uri.rpartition("#")[2].rpartition("/")[2]


def _is_mention(node: RdfNode) -> bool:
    if "referenceContext" not in node:
        return False
    return "taIdentRef" in node or ("isString" not in node and _STRUCTURE.isdisjoint(_values(node, "type")))


def _values(node: RdfNode, *properties: str) -> list[str]:
    return [_local_name(value) for property in properties for value in node.get(property, ())]


def _span(node: RdfNode, context: RdfNode) -> tuple[int, int, bool]:
    """A mention's span in its context's text, and whether that had to be corrected."""
    text, phrase = context["isString"][0], node.get("anchorOf", [""])[0]
    start, end = _index(node, "beginIndex"), _index(node, "endIndex")
    origin = _index(context, "beginIndex") if "beginIndex" in context else 0
    for shift in (origin, 0):  # in a sentence, some files count from the document's start and others from its own
        try:
            check_span(start - shift, end - shift, text, phrase, str.strip)
            return start - shift, end - shift, False
        except ValueError as error:
            mismatch = MisplacedSpan(f"is misplaced: {error}")
    if phrase:  # KORE50 was counted in the Turtle source, where each quotation mark has a backslash before it
        escapes = [match.start() + before for before, match in enumerate(re.finditer('"', text))]
        start, end = start - bisect_left(escapes, start), end - bisect_left(escapes, end)
        with suppress(ValueError):
            check_span(start, end, text, phrase, str.strip)
            return start, end, True
    raise mismatch


def _trimmed(link: Link, text: str) -> Link:
    """Without the white space that was selected along with its words."""
    selected = text[link.start : link.end]
    if (words := selected.strip()) in (selected, ""):
        return link
    start = link.start + selected.index(words)
    return replace(link, start=start, end=start + len(words), phrase=link.phrase.strip())


def _index(node: RdfNode, name: str) -> int:
    if not (value := node.get(name, [""])[0].strip()).isdecimal():
        raise ValueError(f"needs a whole number as nif:{name}")
    return int(value)


def _link(start: int, end: int, node: RdfNode, nodes: dict[str, RdfNode], gold: bool) -> Link:
    entities: list[Entity] = []
    named: set[str] = set()
    for uri in node.get("taIdentRef", ()):
        about = nodes.get(uri, {})
        # OKE makes up an individual for each entity, and ties it to a knowledge base if it can. VoxEL leaves a blank.
        same_as = dict.fromkeys(other for other in about.get("sameAs", ()) if not is_nil(other))
        is_made_up = (uri.startswith("_:") or "Individual" in _values(about, "type")) and not same_as
        if uri not in named and not is_nil(uri) and not is_made_up:
            named |= {uri, *same_as}
            classes = _values(about, "type", "entityType") + ([] if entities else _values(node, "taClassRef"))
            type = next(filter(None, map(entity_type, classes)), EntityType.UNKNOWN)
            entities.append(Entity(_uri(uri), about.get("label", [""])[0], type, tuple(map(_uri, same_as))))
    if len(entities) > 1 and not gold:
        entities = [replace(entities[0], same_as=tuple(uri for entity in entities for uri in entity.uris)[1:])]
    return Link(
        start,
        end,
        entities[0] if entities else None,
        system=node.get("taAnnotatorsRef", [""])[0],
        score=_confidence(node["taConfidence"][0]) if "taConfidence" in node else None,
        alternatives=tuple(entities[1:]),
        phrase=node.get("anchorOf", [""])[0],
        learned=_learned(node.get("learnedFromText", [""])[0]),
    )


def _learned(value: str) -> Learned:
    try:
        return Learned(value)
    except ValueError:
        raise ValueError(f'needs "yes" or "maybe" as tellers:learnedFromText, not {value[:80]!r}') from None


def _confidence(value: str) -> float | None:
    try:
        return float(value) if math.isfinite(float(value)) else None
    except ValueError:
        raise ValueError(f"needs a number as itsrdf:taConfidence, not {value[:80]!r}") from None


def _uri(iri: str) -> str:
    return unquote(iri.removeprefix(_ENTITY_PREFIX)) if iri.startswith(_ENTITY_PREFIX) else iri


def _document(context: str) -> str:
    uri = context.partition("#")[0]
    return unquote(uri.removeprefix(SPEECH_PREFIX)) if uri.startswith(SPEECH_PREFIX) else uri


def _speech(id: str, context: RdfNode, links: list[Link], misplaced: int) -> LinkedSpeech:
    debate, scene, department, language = (context.get(key, [""])[0] for key in _GROUPS)
    return LinkedSpeech(
        id=id,
        text=context["isString"][0],
        links=tuple(sorted(links, key=lambda link: (link.start, link.end))),
        debate=debate or _document(context.get("broaderContext", [""])[0]),
        scene=scene,
        language=language,
        department=department,
        misplaced=misplaced,
    )
