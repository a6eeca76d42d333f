// The independent round: one key answers the current phrase and moves on.

import { queueAnswers, pendingAnswers, sayTheSame, showEdges, showSaving, start, urls } from "./annotation_page.js";
import { byId, make, plural, setText } from "./dom.js";
import { outbox, post, waiting, withdrawSubmission } from "./outbox.js";
import { Panel, announce, describe, entities } from "./panel.js";
import { SameWords } from "./same_words.js";
import * as text from "./text.js";
import { idOf, isMention, mentionOf, overlap, placeOf, spanOf, textOf } from "./text.js";
import { unasked } from "./unseen.js";

const NOTE_PAUSE_MS = 700;

let state; // as the server last sent it
let answers = new Map(); // by place, oldest first: the last one given, even if it only flags the phrase or takes an answer back
let phrases = []; // in reading order
let current = null; // null while looking the scene over
let draft = null; // a mention that was selected, and has no answer yet
let moved = null; // the current phrase's new edges, until an answer saves them
let elsewhere = {}; // by their words: the open phrases of other scenes
let shownAt = 0;
let noteTimer = null; // while the note has changes that are not saved
let isBehind = false; // a newer state arrived meanwhile, and was left unread
const lookedUp = new Map(); // candidates for words that no system found
const undoable = [];

const panel = new Panel({ urls, onAnswer: answer, onFind: add, isFree });
const sameWords = new SameWords(() => draw());
const note = byId("note");
const wordsOf = (place) => textOf(place).toLowerCase();
const isSplit = (phrase) => Boolean(phrase.answer?.parts.length);
const isRejected = (phrase) => phrase.answer?.verdict === "not-a-mention";
const isAdded = (phrase) => !phrase.candidates && !phrase.whole;
const shownWords = () => moved ?? current.mention;
const sceneAt = (number) => ({ url: `${urls.project}scenes/${number}/answers/`, page: `${urls.project}scenes/${number}/` });

function remarkOn(place) {
  const { flagged = false, note = "" } = (place && answers.get(idOf(place))) ?? {};
  return { flagged, note };
}

// The same rule as `phrases_of_annotator` on the server, which has the last word; here it lets the work go on offline.
function listPhrases() {
  const describePhrase = (place) => {
    const last = answers.get(idOf(place));
    const answer = last?.verdict && last.revision >= (place.revision ?? 0) ? last : null;
    return { ...place, id: idOf(place), mention: mentionOf(last ?? place), answer };
  };
  const pooled = state.phrases.map((place) => ({ ...describePhrase(place), maySplit: true }));
  const parts = pooled.flatMap(({ id, speech, answer }) => (answer?.parts ?? []).map(([start, end]) => ({ speech, start, end, whole: id })));
  const pooledIds = new Set(pooled.map(({ id }) => id));
  const added = [...answers].filter(([id, last]) => (last.verdict || last.flagged) && !pooledIds.has(id)).map(([, last]) => placeOf(last));
  phrases = pooled;
  for (const place of [...parts, ...added.reverse(), draft]) {
    if (place && !phrasesUnder(place).length && !pooledIds.has(idOf(place))) phrases.push(describePhrase(place));
  }
  phrases.sort(text.inReadingOrder);
  current &&= phrases.find(({ id }) => id === current.id) ?? null;
}

const phrasesUnder = (place) => phrases.filter((phrase) => overlap(phrase, place) && !isSplit(phrase));
const mentionsUnder = (place) => phrases.filter((phrase) => overlap(phrase.mention, place) && !isRejected(phrase));

function isFree(place) {
  return !mentionsUnder(place).length;
}

// The phrases that a link on the current one would reach over. The parts of a split go with the split anyway.
const coveredPhrases = () => mentionsUnder(shownWords()).filter((phrase) => phrase !== current && !overlap(phrase, current));

function isFrozen(place) {
  const isReopened = (phrase) => phrase.revision > state.frozenRevision && overlap(phrase, place);
  return state.frozenRevision > 0 && !state.phrases.some(isReopened);
}

// Whether these words call a person by something else than their name. Who that is differs from debate to debate.
function isOffice(words, uri) {
  const { type, label = "" } = entities[uri] ?? {};
  const tokens = (name) => name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").match(/\p{L}+/gu) ?? [];
  const [given, ...surnames] = label.split(" (")[0].split(/[\s-]+/).filter((word) => /^\p{Lu}/u.test(word));
  const names = tokens((surnames.length ? surnames : [given]).join(" ")).filter((word, at, all) => word.length > 3 || at === all.length - 1);
  return type === "person" && !tokens(words).some((word) => names.includes(word));
}

// One's own earlier choices for these words come first. A person from another debate gives way to a namesake in this one.
function candidatesOf(phrase) {
  const words = wordsOf(shownWords());
  const offered = [...(phrase.candidates ?? []), ...(lookedUp.get(words) ?? [])];
  const leads = (choice) => choice.leads || (!isOffice(words, choice.uri) && entities[phrase.candidates?.[0]]?.type !== "person");
  const inScene = [...answers].filter(([id, last]) => id !== phrase.id && last.verdict && wordsOf(mentionOf(last)) === words);
  const earlier = state.earlier.filter((choice) => choice.text.toLowerCase() === words).reverse();
  const leading = [...inScene.reverse().flatMap(([, last]) => last.uris), ...earlier.filter(leads).map(({ uri }) => uri)];
  const own = answers.get(phrase.id)?.uris ?? [];
  return [...new Set([...(phrase.answer ? [] : own), ...leading, ...offered, ...earlier.map(({ uri }) => uri), ...own])];
}

// The other open phrases with the current one's words. In this scene they take the same moved edges, where the words allow it.
function twins() {
  if (!current) return [];
  const mention = shownWords();
  const words = wordsOf(mention);
  const here = phrases.filter((other) => other !== current && !other.answer && !isFrozen(other)).flatMap((other) => {
    const shifted = { speech: other.speech, start: other.start + mention.start - current.start, end: other.end + mention.end - current.end };
    const fits = (place) => place.start >= 0 && wordsOf(place) === words && mentionsUnder(place).every((phrase) => phrase === other);
    const place = [other.mention, shifted].find(fits);
    return place && !overlap(place, mention) ? [{ phrase: other, mention: place, flagged: remarkOn(other).flagged, inDebate: true }] : [];
  });
  const [first] = candidatesOf(current);
  const isPerDebate = [first, current.candidates?.[0]].some((uri) => isOffice(words, uri));
  const others = (elsewhere[words] ?? []).filter((row) => !row.isAnswered && (row.inDebate || !isPerDebate));
  return [...here, ...others.map((row) => ({ row, flagged: row.flagged, inDebate: row.inDebate }))];
}

function listTwins() {
  const words = textOf(shownWords());
  const [first] = candidatesOf(current);
  const isName = words !== words.toLowerCase() || entities[first]?.label.toLowerCase() === words;
  return twins().map((twin) => {
    const { phrase, row } = twin;
    const suggested = row ? row.first : phrase.candidates?.[0];
    const differs = !twin.inDebate && suggested && ![first, current.candidates?.[0]].includes(suggested);
    const doubts = [twin.flagged && "flagged", differs && "its first candidate is another", !twin.inDebate && !isName && "may differ by debate"];
    const context = row ? [`…${row.before}`, make("mark", {}, row.text), `${row.after}…`] : text.inContext(twin.mention);
    return { ...twin, id: idOf(row ?? phrase), context, where: row?.where, doubt: doubts.filter(Boolean).join(", "), isTicked: twin.inDebate || (isName && !differs) };
  });
}

async function fetchElsewhere() {
  const pending = new Set(waiting().flatMap((delivery) => delivery.answers.map(idOf)));
  byId("all").ariaBusy = true;
  try {
    const found = await (await fetch("?elsewhere")).json();
    for (const row of Object.values(found).flat()) row.isAnswered = pending.has(idOf(row));
    elsewhere = found;
    unasked(draw);
  } catch {
    // Offline: the list has only this scene's phrases.
  }
  byId("all").ariaBusy = false;
}

// A change keeps the phrase's flag and note, unless it brings its own. Returns the answers that it replaced.
function give(changes) {
  const before = changes.map((change) => answers.get(idOf(change)) ?? { ...placeOf(change), verdict: null });
  const given = changes.map(({ verdict, uris, parts, span, position, milliseconds, revision, remark, ...place }, at) => ({
    ...placeOf(place),
    ...{ verdict, uris: uris ?? [], parts: parts ?? [], span: span ?? null, position, milliseconds },
    ...(remark ?? remarkOn(place)),
    revision: revision ?? state.revision,
    replaces: before[at].key ?? null,
  }));
  // A submission that went out first could freeze the scene against this correction.
  if (withdrawSubmission(urls.answers)) setText(byId("withdrawn"), "You changed the scene, so it is not submitted yet.");
  queueAnswers(given).forEach(record);
  if (given.some(({ verdict, parts }) => !verdict || parts.length)) state.submitted = false;
  listPhrases();
  showSaving(page);
  return before.map((last) => ({ ...last, position: null, milliseconds: null })).reverse();
}

function giveElsewhere(rows, { verdict, uris = [] }) {
  for (const number of new Set(rows.map((row) => row.scene))) {
    const inScene = rows.filter((row) => row.scene === number);
    const given = inScene.map(({ revision, replaces, flagged, note, ...place }) => ({ ...placeOf(place), verdict, uris, revision, replaces, flagged, note }));
    queueAnswers(given, sceneAt(number)).forEach(({ key }, at) => Object.assign(inScene[at], { replaces: key, isAnswered: Boolean(verdict) }));
  }
}

function record(given) {
  answers.delete(idOf(given));
  answers.set(idOf(given), given);
}

// Between Submit and the next page nothing can be corrected, unless the submission is stuck.
const isSubmitting = () => !outbox.trouble && waiting(urls.answers).some(({ submit }) => submit);

function answer({ verdict, uris = [], parts, position }) {
  saveNote();
  const { id } = current;
  const choice = { verdict, uris };
  const at = (phrase, mention) => ({ ...choice, ...placeOf(phrase), span: isMention(choice) ? spanOf(mention, phrase) : null });
  const covered = isMention(choice) ? coveredPhrases() : [];
  if (covered.some(isFrozen)) return announce("These words reach over a phrase that is frozen.");
  const rejections = covered.map((phrase) => ({ ...placeOf(phrase), verdict: isAdded(phrase) && !remarkOn(phrase).flagged ? null : "not-a-mention" }));
  const first = { ...at(current, shownWords()), parts, position, milliseconds: Math.min(Math.round(performance.now() - shownAt), 1e9) };

  const ticked = parts ? [] : sameWords.ticked;
  const isPerDebate = uris.some((uri) => isOffice(textOf(shownWords()), uri));
  const isOpen = ({ phrase }) => phrases.some((other) => other.id === phrase.id && !other.answer);
  const here = ticked.filter((twin) => twin.phrase && isOpen(twin)).map(({ phrase, mention }) => at(phrase, mention));
  const rows = ticked.filter((twin) => twin.row && (twin.inDebate || !isPerDebate)).map(({ row }) => row);
  const more = here.length + rows.length;
  const limit = isPerDebate && ticked.some((twin) => !twin.inDebate) ? ", in this debate only" : "";
  announce(`${textOf(shownWords())}: ${describe(first)}${more ? `, and ${more} more` : ""}${limit}`);

  moved = null;
  giveElsewhere(rows, choice);
  undoable.push({ id, rows, before: give([...rejections, first, ...here]) });
  goTo(nextOpen(phrases.findIndex((phrase) => phrase.id === id)));
}

function nextOpen(after = phrases.indexOf(current)) {
  return [...phrases.slice(after + 1), ...phrases.slice(0, after + 1)].find((phrase) => !phrase.answer) ?? null;
}

// Words that touch a phrase, even a rejected one, become that phrase's new edges. Others are a new phrase.
function add(place) {
  getSelection().removeAllRanges();
  const under = phrasesUnder(place);
  const hosts = [...mentionsUnder(place), ...under.filter(isRejected)];
  const host = hosts.includes(current) ? current : hosts[0];
  const added = host ? null : under.length ? text.freeWordIn(place, phrases) : place;
  if (!host && !added) {
    goTo(under[0]);
    return announce("Those words are in this phrase. Split it to mark two mentions.");
  }
  if (isFrozen(host ?? added)) return announce("This part of the scene is frozen.");
  if (added) {
    saveNote();
    draft = added;
    listPhrases();
  }
  goTo(host ?? phrases.find(({ id }) => id === idOf(added)));
  moveTo(place);
}

function moveTo(place) {
  if (!place) return;
  moved = idOf(place) === idOf(current.mention) ? null : place;
  sameWords.close();
  lookUp();
  draw({ keepInput: false });
}

function goTo(phrase, options) {
  saveNote();
  if (moved) announce("The moved edges were not saved.");
  current = phrases.find(({ id }) => id === phrase?.id) ?? null;
  moved = null;
  sameWords.close();
  shownAt = performance.now();
  if (draft && idOf(draft) !== phrase?.id) {
    draft = null;
    listPhrases();
  }
  note.blur();
  if (current) lookUp();
  draw({ keepInput: false });
  text.reveal(current && shownWords(), options);
}

// Find candidates for words that are not a pooled phrase's.
function lookUp() {
  const words = wordsOf(shownWords());
  if (lookedUp.has(words) || (current.candidates && idOf(shownWords()) === current.id)) return;
  lookedUp.set(words, null);
  const show = (found) => {
    if (found) lookedUp.set(words, found);
    else lookedUp.delete(words);
    unasked(draw, { isExpected: true });
  };
  panel.lookUp(textOf(shownWords()), show, () => Boolean(current) && wordsOf(shownWords()) === words);
}

function draw({ keepInput = true } = {}) {
  const unsaved = new Set(pendingAnswers().map(idOf));
  const ticked = new Set(sameWords.ticked.map(({ phrase }) => phrase?.id));
  const look = (phrase) => {
    const shape = { link: "linked", nil: "nil", "not-a-mention": "rejected" }[phrase.answer?.verdict] ?? "open";
    const isCurrent = phrase === current;
    const twin = ticked.has(phrase.id) || (isCurrent && sameWords.rows);
    const extras = { current: isCurrent, twin, flagged: remarkOn(phrase).flagged, unsaved: unsaved.has(phrase.id) };
    const classes = [isCurrent && moved ? "open" : shape, ...Object.keys(extras).filter((name) => extras[name])].join(" ");
    return { ...(isCurrent ? shownWords() : phrase.mention), id: phrase.id, classes, title: phrase.answer ? describe(phrase.answer) : "" };
  };
  const others = phrases.filter((phrase) => phrase !== current && !isSplit(phrase));
  text.highlight([current, ...others.filter((phrase) => !isRejected(phrase)), ...others.filter(isRejected)].filter(Boolean).map(look));

  const done = phrases.filter((phrase) => phrase.answer).length;
  Object.assign(byId("progress"), { max: phrases.length || 1, value: phrases.length ? done : 1 });
  setText(byId("count"), `${done} of ${phrases.length}`);
  setText(byId("phrase"), current ? `“${textOf(shownWords())}”` : done < phrases.length ? "" : "Every phrase has an answer");
  const locked = Boolean(current) && (isFrozen(current) || isSubmitting());
  setText(byId("verdict"), current?.answer ? `${isFrozen(current) ? "Frozen" : "Your answer"}: ${describe(current.answer)}` : "");
  const covered = current && !locked ? coveredPhrases().map(({ mention }) => textOf(mention)) : [];
  showEdges({ mention: current && !locked && shownWords(), isMoved: Boolean(moved), covered, mayKeep: moved && isMention(current?.answer) });
  byId("clear").hidden = !(current?.answer || (current && isAdded(current) && remarkOn(current).flagged)) || locked;
  byId("undo").disabled = !undoable.length;
  byId("whole").hidden = !current?.whole;
  setText(byId("whole"), "Go to the phrase that was split");

  const same = twins();
  const reach = same.some((twin) => !twin.inDebate) ? "the project" : same.some((twin) => twin.row) ? "this debate" : "this scene";
  byId("all").hidden = !same.length;
  byId("all").ariaPressed = Boolean(sameWords.rows);
  setText(byId("all-label"), `All ${same.length + 1} in ${reach}`);
  sameWords.draw();

  const remark = remarkOn(current);
  byId("noting").hidden = !remark.flagged;
  note.readOnly = byId("unflag").hidden = locked;
  if (!noteTimer && note.value.trim() !== remark.note) note.value = remark.note;

  byId("finish").hidden = Boolean(current) || done < phrases.length;
  byId("withdrawn").hidden = state.submitted;
  byId("leave").hidden = !current || done < phrases.length || Boolean(moved);
  for (const id of ["submit-label", "leave"]) setText(byId(id), state.submitted ? "Go on" : "Submit the scene");
  const mayCancel = Boolean(moved || draft || sameWords.rows);
  const isLookingUp = current && lookedUp.get(wordsOf(shownWords())) === null;
  const shown = current && { ...current, candidates: candidatesOf(current), chosen: current.answer?.uris, locked, mayCancel, isLookingUp };
  panel.show(shown, { keepInput });
  showSaving(page);
}

function step(by) {
  const at = current ? phrases.indexOf(current) : phrases.length;
  if (at + by >= 0 && (phrases[at + by] || !nextOpen())) goTo(phrases[at + by] ?? null);
}

function submit() {
  goTo(nextOpen(-1));
  if (current) return;
  if (!waiting(urls.answers).some((delivery) => delivery.submit)) post(urls.answers, { submit: true });
  setText(byId("withdrawn"), "");
  showSaving(page);
}

// A flag is stored as an answer, also on a phrase that has no verdict yet.
function setRemark(remark) {
  clearTimeout(noteTimer);
  noteTimer = null;
  const last = answers.get(current.id) ?? { ...placeOf(current), verdict: null };
  if (JSON.stringify(remark) !== JSON.stringify(remarkOn(current))) give([{ ...last, remark, position: null, milliseconds: null }]);
  draw();
  if (isBehind) refresh();
}

function saveNote() {
  if (noteTimer && current) setRemark({ flagged: true, note: note.value.trim() });
}

const page = {
  add,
  draw,
  load(fresh, pending) {
    const isFirst = !state;
    isBehind = Boolean(noteTimer);
    if (isBehind) return; // the phrase that is being written about must stay
    state = fresh;
    Object.assign(entities, fresh.entities);
    answers = new Map();
    [...fresh.answers, ...pending].forEach(record);
    listPhrases();
    if (!current) moved = null;
    if (isFirst || (!current && nextOpen(-1) && !panel.isBusy)) goTo(nextOpen(-1), { atOnce: isFirst });
    else draw();
  },
  moveEdge: (edge, by) => panel.isOpen && moveTo(text.moveEdge(shownWords(), edge, by)),
  meanings: () => ({ phrase: current?.id ?? "none", enter: current?.id ?? "submit" }),
  unsaved: () => (noteTimer ? "Saving…" : moved && "Edges not saved"),
  holds(given) {
    const last = answers.get(idOf(given));
    if (!last || last.key === given.key) return false; // the page may not know yet what stands instead
    return sayTheSame(last, given) && Boolean(last.flagged) === Boolean(given.flagged) && last.note === (given.note ?? "");
  },
  remedy(given) {
    const act = () => {
      undoable.push({ id: idOf(given), rows: [], before: give([{ ...given, remark: { flagged: given.flagged, note: given.note } }]) });
      draw();
    };
    return { label: "Use mine", act };
  },
  actions: {
    previous: () => step(-1),
    next: () => step(1),
    "next-open": () => goTo(nextOpen()),
    whole: () => goTo(phrases.find(({ id }) => id === current.whole)),
    up: () => sameWords.move(-1),
    down: () => sameWords.move(1),
    tick: () => sameWords.toggle(),
    submit,
    enter() {
      if (panel.isBusy) return;
      if (!current) submit();
      else if (moved) isMention(current.answer) && answer({ ...current.answer, parts: undefined, position: null });
      else if (!nextOpen()) goTo(null);
    },
    escape() {
      const wasTyping = document.activeElement === note;
      document.activeElement.blur();
      if (panel.isBusy || panel.isSearching || wasTyping) return draw({ keepInput: false });
      if (sameWords.rows) sameWords.close();
      else if (draft && !current.answer) {
        moved = null;
        return goTo(phrases.find((phrase) => phrase !== current && !phrase.answer) ?? null);
      } else moved = null;
      draw({ keepInput: false });
    },
    all() {
      if (sameWords.rows) sameWords.close();
      else if (panel.isOpen && twins().length) sameWords.open(listTwins());
      else announce("No other open phrase has these words.");
      draw();
    },
    note() {
      if (!panel.isOpen) return announce("Only a phrase that you can still answer can be flagged.");
      setRemark({ ...remarkOn(current), flagged: true });
      note.focus();
    },
    unflag: () => panel.isOpen && setRemark({ flagged: false, note: "" }),
    clear() {
      if (byId("clear").hidden) return;
      saveNote();
      const remark = isAdded(current) ? { flagged: false, note: "" } : undefined; // the phrase itself goes
      undoable.push({ id: current.id, rows: [], remark: remark && remarkOn(current), before: give([{ ...placeOf(current), verdict: null, remark }]) });
      goTo(current ?? nextOpen(-1));
    },
    undo() {
      if (!undoable.length || isSubmitting()) return;
      saveNote();
      const { id, rows, before, remark } = undoable.pop();
      giveElsewhere(rows, { verdict: null });
      give(before.map((last) => ({ ...last, remark })));
      announce(`Undone: ${plural(before.length + rows.length, "answer")}`);
      goTo(phrases.find((phrase) => phrase.id === id) ?? nextOpen(-1));
    },
  },
};

const refresh = start(page, panel);
fetchElsewhere();
text.onClick((id) => goTo(phrases.find((phrase) => phrase.id === id)));
note.addEventListener("input", () => {
  clearTimeout(noteTimer);
  noteTimer = setTimeout(saveNote, NOTE_PAUSE_MS);
  showSaving(page);
});
note.addEventListener("blur", saveNote);
for (const type of ["pagehide", "visibilitychange"]) addEventListener(type, saveNote);
note.addEventListener("keydown", (event) => event.key === "Enter" && note.blur());
outbox.addEventListener("delivered", ({ detail: { delivery, reply } }) => {
  if (!delivery.submit || delivery.url !== urls.answers) return;
  // A submission that waited for the network must not take the page away from someone who went back to a phrase.
  if (reply.submitted && !current && !panel.isBusy && !pendingAnswers().length) return location.assign(urls.next);
  announce(reply.submitted ? "The scene is submitted." : "The scene has open phrases again, so it was not submitted.");
  refresh();
});
