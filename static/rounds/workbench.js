// The independent round: one key answers the current phrase and moves on.

import { announce, queueAnswers, pendingAnswers, showSaving, start, urls } from "./annotation_page.js";
import { byId, make, plural } from "./dom.js";
import { outbox, post } from "./outbox.js";
import { Panel, describe, entities } from "./panel.js";
import * as text from "./text.js";
import { idOf, overlap, placeOf, textOf } from "./text.js";

let state; // as the server last sent it
let answers = new Map(); // by place, oldest first: the last one given, even if it takes an answer back
let phrases = []; // in reading order
let current = null; // null while looking the scene over
let draft = null; // a mention that was selected, and has no answer yet
let answersAll = false;
let shownAt = 0;
const lookedUp = new Map(); // candidates for words that no system found
const remarks = new Map(); // flags and notes on open phrases, which go with their answers
const undoable = [];

const panel = new Panel({ urls, onAnswer: answer, onFind: add, isFree });
const note = byId("note");
const wordsOf = (place) => textOf(place).toLowerCase();
const isSplit = (phrase) => Boolean(phrase.answer?.parts.length);
const remarkShown = () => ({ flagged: !byId("noting").hidden, note: byId("noting").hidden ? "" : note.value.trim() });
const remarkOn = (phrase) => phrase?.answer ?? remarks.get(phrase?.id) ?? {};
const twinsOf = (phrase) => phrases.filter((other) => other === phrase || (!other.answer && other.words === phrase.words));

// The same rule as `reading` on the server, which has the last word; here it lets the work go on offline.
function listPhrases() {
  const standing = (place) => {
    const last = answers.get(idOf(place));
    return last?.verdict && last.revision >= (place.revision ?? 0) ? last : null;
  };
  const describePhrase = (place) => ({ ...place, id: idOf(place), words: wordsOf(place), answer: standing(place) });
  const pooled = state.phrases.map((place) => ({ ...describePhrase(place), maySplit: true }));
  const parts = pooled.flatMap(({ speech, answer }) => (answer?.parts ?? []).map(([start, end]) => ({ speech, start, end })));
  const pooledIds = new Set(pooled.map(({ id }) => id));
  const added = [...answers].filter(([id, last]) => last.verdict && !pooledIds.has(id)).map(([, last]) => placeOf(last));
  phrases = pooled;
  for (const place of [...parts, ...added.reverse(), draft]) {
    if (place && isFree(place) && !pooledIds.has(idOf(place))) phrases.push(describePhrase(place));
  }
  phrases.sort(text.inReadingOrder);
  current &&= phrases.find(({ id }) => id === current.id) ?? null;
}

function isFree(place) {
  return !phrases.some((phrase) => overlap(phrase, place) && !isSplit(phrase));
}

function isFrozen(place) {
  const isReopened = (phrase) => phrase.revision > state.frozenRevision && overlap(phrase, place);
  return state.frozenRevision > 0 && !state.phrases.some(isReopened);
}

// One's own earlier choices for these words come first.
function candidatesOf(phrase) {
  const inScene = [...answers].filter(([id, last]) => id !== phrase.id && last.verdict && wordsOf(last) === phrase.words);
  const elsewhere = state.earlier.filter((choice) => choice.text.toLowerCase() === phrase.words).reverse();
  const leading = [...inScene.reverse().flatMap(([, last]) => last.uris), ...elsewhere.filter((choice) => choice.leads).map(({ uri }) => uri)];
  const offered = phrase.candidates ?? lookedUp.get(phrase.words) ?? [];
  const beforeTopUp = phrase.answer ? [] : (answers.get(phrase.id)?.uris ?? []);
  return [...new Set([...beforeTopUp, ...leading, ...offered, ...elsewhere.map(({ uri }) => uri), ...(answers.get(phrase.id)?.uris ?? [])])];
}

function give(changes, { remember = true } = {}) {
  const before = changes.map((change) => answers.get(idOf(change)) ?? { ...placeOf(change), verdict: null });
  const given = changes.map(({ verdict, uris, parts, flagged, note, position, milliseconds, revision, ...place }, at) => ({
    ...placeOf(place),
    ...{ verdict, uris: uris ?? [], parts: parts ?? [], flagged, note, position, milliseconds },
    revision: revision ?? state.revision,
    replaces: before[at].key ?? null,
  }));
  queueAnswers(given).forEach(record);
  if (remember) undoable.push(before.map((last) => ({ ...last, position: null, milliseconds: null })));
  if (given.some(({ verdict, parts }) => !verdict || parts.length)) state.submitted = false;
  listPhrases();
  showSaving(page);
}

function record(given) {
  answers.delete(idOf(given));
  answers.set(idOf(given), given);
}

function answer(choice) {
  const { id } = current;
  remarks.delete(id);
  const first = { ...choice, ...remarkShown(), ...placeOf(current), milliseconds: Math.min(Math.round(performance.now() - shownAt), 1e9) };
  const twins = answersAll && !choice.parts ? twinsOf(current).filter((twin) => twin !== current) : [];
  announce(`${textOf(current)}: ${describe(first)}${twins.length ? `, and ${twins.length} more` : ""}`);
  give([first, ...twins.map((twin) => ({ ...choice, position: null, ...placeOf(twin) }))]);
  goTo(nextOpen(phrases.findIndex((phrase) => phrase.id === id)));
}

function nextOpen(after = phrases.indexOf(current)) {
  return [...phrases.slice(after + 1), ...phrases.slice(0, after + 1)].find((phrase) => !phrase.answer) ?? null;
}

function add(place) {
  if (!isFree(place) || isFrozen(place)) {
    const under = phrases.find((phrase) => overlap(phrase, place) && !isSplit(phrase));
    getSelection().removeAllRanges();
    if (under) goTo(under);
    return announce(under ? "That overlaps this phrase. Answer it, or split it." : "This part of the scene is frozen.");
  }
  getSelection().removeAllRanges();
  draft = place;
  listPhrases();
  goTo(phrases.find(({ id }) => id === idOf(place)) ?? current);
}

function goTo(phrase, options) {
  current = phrase;
  answersAll = false;
  shownAt = performance.now();
  if (draft && idOf(draft) !== phrase?.id) {
    draft = null;
    listPhrases();
  }
  note.value = remarkOn(current).note ?? "";
  byId("noting").hidden = !remarkOn(current).flagged;
  draw({ keepInput: false });
  text.reveal(current, options);
  if (current && !current.candidates && !lookedUp.has(current.words)) lookUp(current);
}

function lookUp(phrase) {
  panel.lookUp(textOf(phrase), (found) => {
    if (found) lookedUp.set(phrase.words, found);
    draw();
  });
}

function draw({ keepInput = true } = {}) {
  const unsaved = new Set(pendingAnswers().map(idOf));
  const twins = current ? twinsOf(current) : [];
  const look = (phrase) => {
    const shape = { link: "linked", nil: "nil", "not-a-mention": "rejected" }[phrase.answer?.verdict] ?? "open";
    const extras = { current: phrase === current, twin: answersAll && twins.includes(phrase), flagged: remarkOn(phrase).flagged, unsaved: unsaved.has(phrase.id) };
    const classes = [shape, ...Object.keys(extras).filter((name) => extras[name])].join(" ");
    return { ...placeOf(phrase), classes, title: phrase.answer ? describe(phrase.answer) : "" };
  };
  text.highlight(phrases.filter((phrase) => !isSplit(phrase) || phrase === current).map(look));

  const done = phrases.filter((phrase) => phrase.answer).length;
  Object.assign(byId("progress"), { max: phrases.length || 1, value: phrases.length ? done : 1 });
  byId("count").textContent = `${done} of ${phrases.length}`;
  byId("phrase").textContent = current ? `“${textOf(current)}”` : done < phrases.length ? "" : "Every phrase has an answer";
  const locked = Boolean(current) && isFrozen(current);
  byId("verdict").textContent = current?.answer ? `${locked ? "Frozen" : "Your answer"}: ${describe(current.answer)}` : "";
  byId("clear").hidden = !current?.answer || locked;
  byId("undo").disabled = !undoable.length;
  byId("all").hidden = twins.length < 2;
  byId("all").ariaPressed = answersAll;
  byId("all").lastChild.textContent = ` All ${twins.length} in this scene`;
  byId("twins").hidden = !answersAll;
  byId("twins").replaceChildren(...(answersAll ? twins : []).map((twin) => make("li", {}, ...text.inContext(twin))));
  byId("finish").hidden = Boolean(current) || done < phrases.length;
  byId("submit").lastChild.textContent = state.submitted ? " Go on" : " Submit the scene";
  panel.show(current && { ...current, candidates: candidatesOf(current), chosen: current.answer?.uris, locked }, { keepInput });
}

function step(by) {
  const at = current ? phrases.indexOf(current) : phrases.length;
  if (at + by >= 0 && (phrases[at + by] || !nextOpen())) goTo(phrases[at + by] ?? null);
}

function submit() {
  if (nextOpen(-1)) return goTo(nextOpen(-1));
  post(urls.answers, { submit: true });
  showSaving(page);
}

function saveNote() {
  if (!current || isFrozen(current)) return;
  const remark = remarkShown();
  if (!current.answer) return remarks.set(current.id, remark);
  if (remark.note === (current.answer.note ?? "") && remark.flagged === Boolean(current.answer.flagged)) return;
  give([{ ...current.answer, ...remark, position: null, milliseconds: null }]);
  draw();
}

const page = {
  add,
  draw,
  load(fresh, pending) {
    const isFirst = !state;
    state = fresh;
    Object.assign(entities, fresh.entities);
    answers = new Map();
    [...fresh.answers, ...pending].forEach(record);
    listPhrases();
    if (isFirst || (!current && nextOpen(-1))) goTo(nextOpen(-1), { atOnce: isFirst });
    else draw();
  },
  giveAgain(given) {
    give(given);
    draw();
  },
  actions: {
    previous: () => step(-1),
    next: () => step(1),
    "next-open": () => goTo(nextOpen()),
    submit,
    enter: () => (current ? !nextOpen() && goTo(null) : submit()),
    escape() {
      document.activeElement.blur();
      if (!panel.isBusy && draft && !current.answer) return goTo(phrases.find((phrase) => phrase !== current && !phrase.answer) ?? null);
      answersAll = false;
      draw({ keepInput: false });
    },
    all() {
      answersAll = !answersAll && panel.isOpen;
      draw();
    },
    note() {
      if (!panel.isOpen) return;
      byId("noting").hidden = !byId("noting").hidden;
      saveNote();
      note.focus();
    },
    clear() {
      if (!current?.answer || !panel.isOpen) return;
      give([{ ...placeOf(current), verdict: null }]);
      goTo(current ?? nextOpen(-1));
    },
    undo() {
      const before = undoable.pop();
      if (!before) return;
      give(before, { remember: false });
      announce(`Undone: ${plural(before.length, "answer")}`);
      goTo(phrases.find(({ id }) => id === idOf(before[0])) ?? nextOpen(-1));
    },
  },
};

const refresh = start(page, panel);
text.onClick((id) => goTo(phrases.find((phrase) => phrase.id === id)));
note.addEventListener("change", saveNote);
addEventListener("pagehide", () => document.activeElement === note && saveNote());
note.addEventListener("keydown", (event) => event.key === "Enter" && note.blur());
outbox.addEventListener("delivered", ({ detail: { delivery, reply } }) => {
  if (!delivery.submit || delivery.url !== urls.answers) return;
  if (reply.submitted) return location.assign(urls.next);
  announce("The scene has open phrases again, so it was not submitted.");
  refresh();
});
