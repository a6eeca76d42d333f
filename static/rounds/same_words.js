// The list in which one choice answers all open phrases with the same words, in this scene and in the others.

import { queueAnswers, urls } from "./annotation_page.js";
import { isOffice } from "./candidate_order.js";
import { byId, make, plural, setChildren, setText } from "./dom.js";
import { waiting } from "./outbox.js";
import { isFrozen, mentionsUnder, phrases, remarkOn } from "./own_answers.js";
import { entities } from "./panel.js";
import { idOf, inContext, overlap, placeOf, textOf, wordsOf } from "./text.js";

const list = byId("twins");
let elsewhere = new Map(); // by their words: the open phrases of other scenes

// The other open phrases with the words of `mention`, which is the current phrase's. `first` is its first candidate.
// A twin in this scene has a `phrase`, which takes the same moved edges where its words allow it. Any other has a `row`.
export function twinsOf(current, mention, first) {
  const words = wordsOf(mention);
  const here = phrases.filter((other) => other !== current && !other.answer).flatMap((other) => {
    const shifted = { speech: other.speech, start: other.start + mention.start - current.start, end: other.end + mention.end - current.end };
    const hasWords = (place) => place.start >= 0 && place.end - place.start === mention.end - mention.start && wordsOf(place) === words;
    const place = [other.mention, shifted].find((place) => hasWords(place) && mentionsUnder(place).every((phrase) => phrase === other));
    if (!place || overlap(place, mention) || isFrozen(other)) return [];
    return [{ phrase: other, mention: place, flagged: remarkOn(other).flagged, inDebate: true }];
  });
  const isPerDebate = [first, current.candidates?.[0]].some((uri) => isOffice(words, uri));
  const others = (elsewhere.get(words) ?? []).filter((row) => !row.isAnswered && (row.inDebate || !isPerDebate));
  return [...here, ...others.map((row) => ({ row, flagged: row.flagged, inDebate: row.inDebate }))];
}

// The twins as rows of the list. Those that may well mean something else start without a tick.
export function listTwins(current, mention, first) {
  const words = textOf(mention);
  const isName = words !== words.toLowerCase() || entities[first]?.label.toLowerCase() === words;
  return twinsOf(current, mention, first).map((twin) => {
    const { phrase, row } = twin;
    const suggested = row ? row.first : phrase.candidates?.[0];
    const differs = !twin.inDebate && suggested && ![first, current.candidates?.[0]].includes(suggested);
    const doubts = [twin.flagged && "flagged", differs && "its first candidate is another", !twin.inDebate && !isName && "may differ by debate"];
    const context = row ? [`…${row.before}`, make("mark", {}, row.text), `${row.after}…`] : inContext(twin.mention);
    return { ...twin, id: idOf(row ?? phrase), context, where: row?.where, doubt: doubts.filter(Boolean).join(", "), isTicked: twin.inDebate || (isName && !differs) };
  });
}

export async function fetchElsewhere(onArrival) {
  const pending = new Set(waiting().flatMap((delivery) => delivery.answers.map(idOf)));
  byId("all").ariaBusy = true;
  try {
    const found = await (await fetch("?elsewhere")).json();
    for (const row of Object.values(found).flat()) row.isAnswered = pending.has(idOf(row));
    elsewhere = new Map(Object.entries(found));
    onArrival();
  } catch {
    // Offline: the list has only this scene's phrases.
  }
  byId("all").ariaBusy = false;
}

export function giveElsewhere(rows, { verdict, uris = [] }) {
  for (const number of new Set(rows.map((row) => row.scene))) {
    const page = `${urls.project}scenes/${number}/`;
    const inScene = rows.filter((row) => row.scene === number);
    const given = inScene.map(({ revision, replaces, flagged, note, ...place }) => ({ ...placeOf(place), verdict, uris, revision, replaces, flagged, note }));
    const queued = queueAnswers(given, { url: `${page}answers/`, page });
    queued.forEach(({ key }, at) => Object.assign(inScene[at], { replaces: key, isAnswered: Boolean(verdict) }));
  }
}

export class SameWords {
  rows = null; // while the list is shown. It does not change under the reader's eyes.
  cursor = 0;

  constructor(onChange) {
    list.addEventListener("change", ({ target }) => {
      this.cursor = Number(target.value);
      this.rows[this.cursor].isTicked = target.checked;
      onChange();
    });
  }

  get ticked() {
    return this.rows?.filter((row) => row.isTicked) ?? [];
  }

  // Each row has its phrase's `id`, `context`, `where`, `isTicked`, and perhaps a `doubt`.
  open(rows) {
    Object.assign(this, { rows, cursor: 0 });
    const items = rows.map(({ id, context, where, doubt, isTicked }, at) => {
      const box = make("input", { type: "checkbox", value: at, checked: isTicked });
      box.dataset.twin = id;
      const hint = make("span", { className: "hint" }, [where, doubt].filter(Boolean).join(" · "));
      return make("li", {}, make("label", {}, box, make("span", {}, ...context, hint)));
    });
    setChildren(list, []);
    list.append(...items);
    list.scrollTop = 0;
  }

  close() {
    this.rows = null;
  }

  move(by) {
    if (!this.rows) return;
    this.cursor = (this.cursor + by + this.rows.length) % this.rows.length;
    this.draw();
    list.children[this.cursor].scrollIntoView({ block: "nearest" });
    if (list.contains(document.activeElement)) list.children[this.cursor].querySelector("input").focus(); // Space goes to the focus
  }

  toggle() {
    if (this.rows) list.children[this.cursor].querySelector("input").click();
  }

  draw() {
    byId("same-words").hidden = !this.rows;
    if (!this.rows) return setChildren(list, []);
    setText(byId("twins-count"), `Your choice answers this phrase and ${plural(this.ticked.length, "other")}.`);
    for (const [at, item] of Array.from(list.children).entries()) item.classList.toggle("cursor", at === this.cursor);
  }
}
