"""A language model as a linker, through the chat-completions protocol.

The model is offered no tools. Its reply is only searched for words of the text and for names, and is never shown.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

import orjson
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from linkers.debate import Debate, Speaker, count_words
from linkers.generalist.kb.store import KnowledgeBase
from linkers.links import Link, entity_type
from linkers.llm_usage import describe_usage
from linkers.remote.http import ServiceError
from linkers.remote.llm_mentions import ModelMention, NameResolver, Passage, place_mentions
from linkers.remote.llm_settings import LlmSettings, stored_key
from linkers.remote.service import Service
from linkers.systems import Resources

REMINDER = "Your last reply was not in this format. Reply with the JSON object and nothing else."

MOST_HALVINGS = 2  # of a text whose reply is cut off, so one request becomes at most seven
MOST_SPEAKERS = 30
MOST_MENTIONS = 5000  # that are read from one reply
LONGEST_NAME = 300
REPLY_SECONDS = 600  # a local server answers one request at a time, and slowly
_JSON = "application/json"


def _object(**properties: object) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_TEXT = {"type": "string"}
_MENTION = _object(words=_TEXT, name=_TEXT, type=_TEXT | {"enum": ["person", "organisation", "place", "other"]})
_SCHEMA = {"name": "mentions", "strict": True, "schema": _object(mentions={"type": "array", "items": _MENTION})}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0, lt=10**9)
    completion_tokens: int | None = Field(default=None, ge=0, lt=10**9)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


@dataclass
class _ModelReply:
    """What the model said about one request's passages, with any requests that had to follow."""

    mentions: list[tuple[Sequence[Passage], list[ModelMention]]] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


class LanguageModel(Service):
    def __init__(self, resources: Resources, written: str) -> None:
        self.settings = settings = LlmSettings.parse(written, opens_files=True)
        key = settings.key or stored_key(resources.keys, settings.address)
        super().__init__(resources, settings.address, key=key, timeout=REPLY_SECONDS)
        self._names = NameResolver(resources.register, KnowledgeBase(resources.kb) if resources.kb else None)
        self._wanted, self._count = resources.wanted, resources.count
        self._takes_options = True
        if not resources.kb:
            self._tell("Without a knowledge base, only the names that the register has become links.")

    def link(self, debate: Debate) -> list[list[Link]]:
        if self._names.kb:
            self._names.kb.check_language(debate)
        requests = {passages: debate.speeches[passages[0].speech].id for passages in self._requests(debate)}
        links: list[list[Link]] = [[] for _ in debate.speeches]
        counts: Counter[str] = Counter()
        for answer in self.ask_each(partial(self._ask, debate), requests).values():
            counts.update(answer.counts)
            for passages, mentions in answer.mentions:
                for speech, link in place_mentions(mentions, passages, debate, self._names, counts):
                    links[speech].append(link)
        if self._count:
            self._count(counts)
        elif counts:
            self._tell(f"{debate.id}: {describe_usage(counts)}")
        return [sorted(found, key=lambda link: link.start) for found in links]

    def _requests(self, debate: Debate) -> Iterator[tuple[Passage, ...]]:
        speeches = [pair for pair in enumerate(debate.speeches) if self._wanted is None or pair[1].id in self._wanted]
        for _, scene in groupby(speeches, lambda pair: pair[1].scene):
            yield from _packed([Passage(at, 0, speech.text) for at, speech in scene], self.settings.words)

    def _ask(self, debate: Debate, passages: Sequence[Passage]) -> _ModelReply:
        self._gather(answer := _ModelReply(), debate, passages, MOST_HALVINGS)
        return answer

    def _gather(self, answer: _ModelReply, debate: Debate, passages: Sequence[Passage], halvings: int) -> None:
        record = _record(debate, passages)
        for reminder in ("", REMINDER):
            choice = self._complete(record, reminder, answer.counts)
            if choice.message.refusal or choice.finish_reason == "content_filter":
                answer.counts["refused"] += 1
                return
            is_cut_off = choice.finish_reason == "length"
            if is_cut_off and halvings and len(halves := _halves(passages)) > 1:
                for half in halves:
                    self._gather(answer, debate, half, halvings - 1)
                return
            mentions = _mentions(choice.message.content or "", is_cut_off)
            if is_cut_off and mentions is None:  # as when a model spends all its tokens on reasoning
                answer.counts["cut_off_empty"] += 1
                return
            if mentions is not None:
                answer.mentions.append((passages, mentions))
                answer.counts["cut_off" if is_cut_off else "answered"] += 1
                return
        answer.counts["malformed"] += 1

    def _complete(self, record: str, reminder: str, counts: Counter[str]) -> _Choice:
        instructions = "\n\n".join(filter(None, [self.settings.instructions, reminder]))
        plain = {
            "model": self.settings.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": record}],
        }
        completion = None
        if self._takes_options:
            options = {"temperature": 0, "response_format": {"type": "json_schema", "json_schema": _SCHEMA}}
            try:
                completion = self._post(plain | options | {"max_tokens": self.settings.max_tokens})
            except ServiceError as error:  # some servers and models refuse a schema, a temperature or `max_tokens`
                if error.status not in (400, 422):
                    raise
        if not completion:
            completion = self._post(plain | {"max_completion_tokens": self.settings.max_tokens})
            self._takes_options = False
            counts["without_options"] += 1
        tokens = completion.usage or _Tokens()
        counts.update(requests=1, tokens_in=tokens.prompt_tokens or 0, tokens_out=tokens.completion_tokens or 0)
        return completion.choices[0]

    def _post(self, body: Mapping[str, object]) -> _Completion:
        try:
            return self.client.post(str(self.url), _read, body=orjson.dumps(body), content_type=_JSON, accept=_JSON)
        except ServiceError as error:
            advice = {401: "its key", 403: "its key", 404: "the address and the model's name"}.get(error.status or 0)
            if advice:
                raise ServiceError(error.url, f"{error.cause}; check {advice}", error.status) from None
            raise


def _read(reply: bytes) -> _Completion:
    try:
        return _Completion.model_validate_json(reply)
    except ValidationError:  # its message would quote the reply, in which a server may repeat the key
        raise ValueError("it is not a chat completion") from None


def _mentions(content: str, is_cut_off: bool) -> list[ModelMention] | None:
    """None if the reply is malformed. Models put their reasoning, a sentence or a code fence around the JSON."""
    content = content.rpartition("</think>")[2]
    if not (opening := re.search(r'\{\s*"|\[\s*[{\]]', content)):
        return None
    end = len(content) if is_cut_off else content.rfind("}" if opening[0][0] == "{" else "]") + 1
    with suppress(ValueError, TypeError):
        found = from_json(content[opening.start() : end], allow_partial=is_cut_off)
        if isinstance(entries := found.get("mentions") if isinstance(found, dict) else found, list):
            mentions = [
                ModelMention(_text(each.get("words")), _text(each.get("name")), entity_type(_text(each.get("type"))))
                for each in entries[:MOST_MENTIONS]
                if isinstance(each, dict) and {"words", "name"} <= each.keys()
            ]
            return mentions if is_cut_off or len(mentions) == len(entries) else None
    return None


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) and len(value) <= LONGEST_NAME else ""


def _record(debate: Debate, passages: Sequence[Passage]) -> str:
    """The scene as JSON, so that no words of a speech can pass for the end of the data."""
    speaking = [debate.speeches[passage.speech].speaker for passage in passages]
    speakers = dict.fromkeys([*speaking, *sorted(debate.speakers, key=lambda speaker: not speaker.portfolio)])
    record = {
        "date": debate.date,
        "parliament": debate.parliament,
        "language": debate.language,
        "title": debate.title,
        "speakers": list(filter(None, map(_described, speakers)))[:MOST_SPEAKERS],
        "speeches": [{"speaker": who.name, "text": each.text} for who, each in zip(speaking, passages, strict=True)],
    }
    return orjson.dumps({name: value for name, value in record.items() if value}).decode()


def _described(speaker: Speaker) -> str:
    return ", ".join(filter(None, [speaker.name, speaker.role, speaker.portfolio, speaker.party]))


def _halves(passages: Sequence[Passage]) -> list[tuple[Passage, ...]]:
    words = sum(count_words(passage.text) for passage in passages)
    first, *rest = _packed(passages, words // 2 + 1)
    return [first, sum(rest, ())] if rest else [first]


def _packed(passages: Sequence[Passage], limit: int) -> Iterator[tuple[Passage, ...]]:
    """Groups of at most `limit` words."""
    group: list[Passage] = []
    size = 0
    for part in (part for passage in passages for part in _cut(passage, limit)):
        if size + (words := count_words(part.text)) > limit:
            yield tuple(group)
            group, size = [], 0
        group.append(part)
        size += words
    if group:
        yield tuple(group)


def _cut(passage: Passage, limit: int) -> Iterator[Passage]:
    """Parts of at most `limit` words. Each ends with a sentence, if one ends in its second half."""
    words, first = list(re.finditer(r"\S+", passage.text)), 0
    while first < len(words):
        last = min(first + limit, len(words)) - 1
        if last < len(words) - 1:
            # A capitalised word before a full stop may be a title or an initial, with the name still to come.
            ends = (at for at in range(last, first + limit // 2 - 1, -1) if _ends_sentence(words[at][0]))
            last = next(ends, last)
        start, end = words[first].start(), words[last].end()
        yield Passage(passage.speech, passage.start + start, passage.text[start:end])
        first = last + 1


def _ends_sentence(word: str) -> bool:
    return word.endswith(("?", "!")) or (word.endswith(".") and word.islower())
