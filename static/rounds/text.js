// The scene's text and its highlights. Offsets count code points, as on the server; the DOM counts UTF-16 units.

import { make } from "./dom.js";

const LETTER = /[\p{L}\p{N}\p{M}]/u;
const CONTEXT = 40;
const CALM = matchMedia("(prefers-reduced-motion: reduce)");

const pane = document.querySelector(".debate");
const speeches = new Map(
  Array.from(pane.querySelectorAll("[data-speech]"), (element) => [
    Number(element.dataset.speech),
    { element, points: Array.from(element.textContent), drawn: "" },
  ]),
);
const marks = new Map();

export const idOf = ({ speech, start, end }) => `${speech}:${start}:${end}`;
export const placeOf = ({ speech, start, end }) => ({ speech, start, end });
export const textOf = ({ speech, start, end }) => speeches.get(speech).points.slice(Math.max(0, start), end).join("");
export const wordsOf = (place) => textOf(place).toLowerCase(); // by which phrases count as having the same words
export const inReadingOrder = (one, other) => one.speech - other.speech || one.start - other.start || other.end - one.end;
export const overlap = (one, other) => one.speech === other.speech && one.start < other.end && other.start < one.end;

// The words that an answer is about: its phrase, unless its edges were moved.
export const mentionOf = ({ speech, start, end, span }) => (span ? { speech, start: span[0], end: span[1] } : { speech, start, end });
export const spanOf = (mention, phrase) => (idOf(mention) === idOf(phrase) ? null : [mention.start, mention.end]);
export const isMention = (answer) => ["link", "nil"].includes(answer?.verdict);

export function inContext(place) {
  const before = textOf({ ...place, start: place.start - CONTEXT, end: place.start });
  const after = textOf({ ...place, start: place.end, end: place.end + CONTEXT });
  return [`…${before}`, make("mark", {}, textOf(place)), `${after}…`];
}

// Highlight places, each with its `classes` and the `id` of its phrase. Of overlapping places, the first in the list wins.
export function highlight(places) {
  const bySpeech = new Map(Array.from(speeches, ([speech, { points }]) => [speech, { shown: [], taken: new Uint8Array(points.length) }]));
  for (const place of places) {
    const { shown, taken } = bySpeech.get(place.speech);
    if (taken.subarray(place.start, place.end).includes(1)) continue;
    taken.fill(1, place.start, place.end);
    shown.push(place);
  }
  for (const [speech, { shown }] of bySpeech) {
    drawSpeech(speeches.get(speech), shown.sort(inReadingOrder));
    for (const place of shown) {
      const mark = marks.get(idOf(place));
      if (mark.className !== place.classes) mark.className = place.classes;
      if (mark.title !== place.title) mark.title = place.title;
    }
  }
}

function drawSpeech(speech, places) {
  const layout = places.map((place) => `${idOf(place)} ${place.id}`).join();
  if (layout === speech.drawn) return;
  const nodes = [];
  let at = 0;
  for (const place of places) {
    const mark = make("mark", {}, textOf(place));
    mark.dataset.place = place.id;
    marks.set(idOf(place), mark);
    nodes.push(speech.points.slice(at, place.start).join(""), mark);
    at = place.end;
  }
  speech.element.replaceChildren(...nodes, speech.points.slice(at).join(""));
  speech.drawn = layout;
}

// Scroll only if the place is not comfortably in view, so that the text stays still while one works through it.
export function reveal(place, { atOnce = false } = {}) {
  const mark = (place && marks.get(idOf(place))) ?? (atOnce && pane.querySelector(".in-scene"));
  if (!mark) return;
  const view = pane.getBoundingClientRect();
  if (atOnce) pane.scrollTop += pane.querySelector(".in-scene").getBoundingClientRect().top - view.top - view.height / 8;
  const box = mark.getBoundingClientRect();
  if (!place || (box.top >= view.top + 24 && box.bottom <= view.bottom - view.height / 5)) return;
  pane.scrollBy({ top: box.top - view.top - view.height / 4, behavior: atOnce || CALM.matches ? "instant" : "smooth" });
}

// Put the rest of the debate around the scene, without moving what is in view.
export function showWholeDebate() {
  const scene = pane.querySelector(".in-scene");
  const { top } = scene.getBoundingClientRect();
  for (const far of pane.querySelectorAll("template")) far.replaceWith(far.content);
  pane.scrollTop += scene.getBoundingClientRect().top - top;
}

export function onClick(listener) {
  pane.addEventListener("click", ({ target }) => {
    if (target.dataset.place && getSelection().isCollapsed) listener(target.dataset.place);
  });
}

// The selected text of the scene in whole words or, if `exact`, only without the white space at its edges.
export function selection({ exact = false } = {}) {
  const selected = getSelection();
  if (selected.isCollapsed || !selected.rangeCount) return null;
  const range = selected.getRangeAt(0);
  const touched = [...speeches].filter(([, { element }]) => range.intersectsNode(element));
  if (touched.length !== 1) return null;
  const [[speech, { element, points }]] = touched;
  const offset = (node, at, outside) => {
    if (!element.contains(node)) return outside;
    const before = new Range();
    before.setStart(element, 0);
    before.setEnd(node, at);
    return Array.from(before.toString()).length;
  };
  let start = offset(range.startContainer, range.startOffset, 0);
  let end = offset(range.endContainer, range.endOffset, points.length);
  while (start < end && /\s/.test(points[start])) start++;
  while (start < end && /\s/.test(points[end - 1])) end--;
  if (start === end) return null;
  return exact ? { speech, start, end } : inWholeWords({ speech, start, end });
}

function wordsIn(speech) {
  const found = speeches.get(speech);
  found.words ??= found.points.reduce((words, point, at) => {
    if (!LETTER.test(point)) return words;
    if (words.at(-1)?.end === at) words.at(-1).end++;
    else words.push({ speech, start: at, end: at + 1 });
    return words;
  }, []);
  return found.words;
}

// From the first word that a place touches to the last, and the bracket that closes one within it.
function inWholeWords(place) {
  const touched = wordsIn(place.speech).filter((word) => overlap(word, place));
  if (!touched.length) return place;
  const whole = { ...touched[0], end: touched.at(-1).end };
  const closed = { ...whole, end: whole.end + 1 };
  return /\([^()]*\)$/.test(textOf(closed)) ? closed : whole;
}

// The place with its "start" or "end" one word to the left (-1) or right (1), or null if there is no room.
export function moveEdge(place, edge, by) {
  const stops = wordsIn(place.speech).map((word) => word[edge]);
  const to = by > 0 ? stops.find((stop) => stop > place[edge]) : stops.findLast((stop) => stop < place[edge]);
  const moved = { ...placeOf(place), [edge]: to };
  return moved.start < moved.end ? moved : null;
}

// The first word of a place that lies in none of these phrases.
export const freeWordIn = (place, phrases) =>
  wordsIn(place.speech).find((word) => overlap(word, place) && !phrases.some((phrase) => overlap(phrase, word)));

// Where these words start a word in the scene, whatever their case.
export function occurrences(words) {
  const wanted = Array.from(words.trim(), (point) => point.toLowerCase());
  const found = [];
  for (const [speech, { points }] of wanted.length ? speeches : []) {
    for (let start = 0; start < points.length; start++) {
      if (start && LETTER.test(points[start - 1])) continue;
      if (!wanted.every((point, at) => points[start + at]?.toLowerCase() === point)) continue;
      let end = start + wanted.length;
      while (end < points.length && LETTER.test(points[end]) && LETTER.test(points[end - 1])) end++;
      found.push({ speech, start, end });
    }
  }
  return found;
}

// The gaps between the words of a place, as [start, end].
export function gapsIn({ speech, start, end }) {
  const { points } = speeches.get(speech);
  const gaps = [];
  for (let at = start + 1, from = null; at < end; at++) {
    if (!LETTER.test(points[at])) from ??= LETTER.test(points[at - 1]) ? at : null;
    else if (from !== null) {
      gaps.push([from, at]);
      from = null;
    }
  }
  return gaps;
}
