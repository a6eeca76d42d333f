// One annotator's answers in a scene, and the phrases that follow from them. Only this module changes them.

import { queueAnswers } from "./annotation_page.js";
import { idOf, inReadingOrder, mentionOf, overlap, placeOf } from "./text.js";

export let state; // as the server last sent it
export const answers = new Map(); // by place, oldest first: the last one given, even if it only flags the phrase or takes an answer back
export let phrases = []; // in reading order

export const isSplit = (phrase) => Boolean(phrase.answer?.parts.length);
export const isRejected = (phrase) => phrase.answer?.verdict === "not-a-mention";
export const isAdded = (phrase) => !phrase.candidates && !phrase.whole;
export const phraseWithId = (id) => phrases.find((phrase) => phrase.id === id) ?? null;
export const phrasesUnder = (place) => phrases.filter((phrase) => overlap(phrase, place) && !isSplit(phrase));
export const mentionsUnder = (place) => phrases.filter((phrase) => overlap(phrase.mention, place) && !isRejected(phrase));

export function remarkOn(place) {
  const { flagged = false, note = "" } = (place && answers.get(idOf(place))) ?? {};
  return { flagged, note };
}

export function isFrozen(place) {
  const isHere = (phrase) => overlap(phrase, place);
  const isReopened = (phrase) => phrase.revision > state.frozenRevision && isHere(phrase);
  return state.frozenRevision > 0 && !state.phrases.some(isReopened) && !state.missed.some(isHere);
}

// `pending` has the answers that the server did not have yet when it sent this state.
export function load(fresh, pending) {
  state = fresh;
  answers.clear();
  [...fresh.answers, ...pending].forEach(record);
}

// A change keeps the phrase's flag and note, unless it brings its own. Returns the answers that it replaced.
export function give(changes) {
  const before = changes.map((change) => answers.get(idOf(change)) ?? { ...placeOf(change), verdict: null });
  const given = changes.map(({ verdict, uris, parts, span, position, milliseconds, revision, remark, ...place }, at) => ({
    ...placeOf(place),
    ...{ verdict, uris: uris ?? [], parts: parts ?? [], span: span ?? null, position, milliseconds },
    ...(remark ?? remarkOn(place)),
    revision: revision ?? state.revision,
    replaces: before[at].key ?? null,
  }));
  queueAnswers(given).forEach(record);
  if (given.some(({ verdict, parts }) => !verdict || parts.length)) state.submitted = false;
  return before.map((last) => ({ ...last, position: null, milliseconds: null })).reverse();
}

function record(given) {
  answers.delete(idOf(given));
  answers.set(idOf(given), given);
}

// The same rule as `phrases_of_annotator` on the server, which has the last word; here it lets the work go on offline.
// `draft` is a mention that was selected, and has no answer yet.
export function listPhrases(draft) {
  const pooled = state.phrases.map(asPhrase);
  for (const phrase of pooled) phrase.maySplit = true;
  const parts = pooled.filter(isSplit).flatMap(({ id, speech, answer }) => answer.parts.map(([start, end]) => ({ speech, start, end, whole: id })));
  const pooledIds = new Set(pooled.map(({ id }) => id));
  const added = [...answers].filter(([id, last]) => (last.verdict || last.flagged) && !pooledIds.has(id)).map(([, last]) => placeOf(last));
  phrases = pooled;
  for (const place of [...parts, ...added.reverse(), draft]) {
    if (place && !phrasesUnder(place).length && !pooledIds.has(idOf(place))) phrases.push(asPhrase(place));
  }
  phrases.sort(inReadingOrder);
}

function asPhrase({ speech, start, end, revision = 0, candidates, whole }) {
  const id = idOf({ speech, start, end });
  const last = answers.get(id);
  const answer = last?.verdict && last.revision >= revision ? last : null;
  return { speech, start, end, id, candidates, whole, answer, mention: mentionOf(last ?? { speech, start, end }), maySplit: false };
}
