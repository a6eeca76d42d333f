// The independent round: one key answers the current phrase and moves on.

import { LookUps, SHAPES, WORDS_TAKEN, pendingAnswers, placeSelection, sayTheSame, showEdges, showSaving, start, urls } from "./annotation_page.js";
import { candidatesOf, isOffice } from "./candidate_order.js";
import { byId, plural, setText } from "./dom.js";
import { outbox, post, waiting, withdrawSubmission } from "./outbox.js";
import * as own from "./own_answers.js";
import { answers, isAdded, isFrozen, isRejected, isSplit, mentionsUnder, phraseWithId, phrases, phrasesUnder, remarkOn, state } from "./own_answers.js";
import { Panel, announce, describe, entities } from "./panel.js";
import { SameWords, fetchElsewhere, giveElsewhere, listTwins, twinsOf } from "./same_words.js";
import * as text from "./text.js";
import { idOf, isMention, overlap, placeOf, spanOf, textOf } from "./text.js";
import { unasked } from "./unseen.js";

const NOTE_PAUSE_MS = 700;

let current = null; // null while looking the scene over
let draft = null; // a mention that was selected, and has no answer yet
let moved = null; // the current phrase's new edges, until an answer saves them
let shownAt = 0;
let noteTimer = null; // while the note has changes that are not saved
let isBehind = false; // a newer state arrived meanwhile, and was left unread
const undoable = [];

const panel = new Panel({ urls, onAnswer: answer, onFind: add, isFree: (place) => !mentionsUnder(place).length });
const lookUps = new LookUps({ panel, shown: () => current && shownWords(), draw });
const sameWords = new SameWords(() => draw());
const note = byId("note");
const shownWords = () => moved ?? current.mention;
const candidates = () => candidatesOf(current, shownWords(), lookUps.uris);

// Listing makes new objects, so the current phrase is found again.
function listPhrases() {
  own.listPhrases(draft);
  current &&= phraseWithId(current.id);
}

// The phrases that a link on the current one would reach over. The parts of a split go with the split anyway.
const coveredPhrases = () => mentionsUnder(shownWords()).filter((phrase) => phrase !== current && !overlap(phrase, current));

// Returns the answers that it replaced.
function give(changes) {
  // A submission that went out first could freeze the scene against this correction.
  if (withdrawSubmission(urls.answers)) setText(byId("withdrawn"), "You changed the scene, so it is not submitted yet.");
  const replaced = own.give(changes);
  listPhrases();
  return replaced;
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

function add(place) {
  getSelection().removeAllRanges();
  const under = phrasesUnder(place);
  const hosts = [...mentionsUnder(place), ...under.filter(isRejected)];
  const { host, added } = placeSelection(place, { current, hosts, under, phrases });
  if (!host && !added) {
    goTo(under[0]);
    return announce(WORDS_TAKEN);
  }
  if (isFrozen(host ?? added)) return announce("This part of the scene is frozen.");
  if (added) {
    saveNote();
    draft = added;
    listPhrases();
  }
  goTo(host ?? phraseWithId(idOf(added)));
  moveTo(place);
}

function moveTo(place) {
  if (!place) return;
  moved = idOf(place) === idOf(current.mention) ? null : place;
  sameWords.close();
  lookUps.start(current);
  draw({ keepInput: false });
}

function goTo(phrase, options) {
  saveNote();
  if (moved) announce("The moved edges were not saved.");
  current = phraseWithId(phrase?.id);
  moved = null;
  sameWords.close();
  shownAt = performance.now();
  if (draft && idOf(draft) !== phrase?.id) {
    draft = null;
    listPhrases();
  }
  note.blur();
  lookUps.start(current);
  draw({ keepInput: false });
  text.reveal(current && shownWords(), options);
}

function draw({ keepInput = true } = {}) {
  const locked = Boolean(current) && (isFrozen(current) || isSubmitting());
  const offered = current ? candidates() : [];
  drawText();
  drawProgress();
  drawPhrase(locked);
  drawTwins(current ? twinsOf(current, shownWords(), offered[0]) : []);
  const mayCancel = Boolean(moved || draft || sameWords.rows);
  const shown = current && { ...current, candidates: offered, chosen: current.answer?.uris, locked, mayCancel, isLookingUp: lookUps.isBusy };
  panel.show(shown, { keepInput });
  showSaving(page);
}

function drawText() {
  const unsaved = new Set(pendingAnswers().map(idOf));
  const ticked = new Set(sameWords.ticked.map(({ phrase }) => phrase?.id));
  const look = (phrase) => {
    const isCurrent = phrase === current;
    let classes = (isCurrent && moved ? null : SHAPES[phrase.answer?.verdict]) ?? "open";
    if (isCurrent) classes += " current";
    if (ticked.has(phrase.id) || (isCurrent && sameWords.rows)) classes += " twin";
    if (answers.get(phrase.id)?.flagged) classes += " flagged";
    if (unsaved.has(phrase.id)) classes += " unsaved";
    const { speech, start, end } = isCurrent ? shownWords() : phrase.mention;
    return { speech, start, end, id: phrase.id, classes, title: phrase.answer ? describe(phrase.answer) : "" };
  };
  const others = phrases.filter((phrase) => phrase !== current && !isSplit(phrase));
  text.highlight([current, ...others.filter((phrase) => !isRejected(phrase)), ...others.filter(isRejected)].filter(Boolean).map(look));
}

function drawProgress() {
  const done = phrases.filter((phrase) => phrase.answer).length;
  const isComplete = done === phrases.length;
  Object.assign(byId("progress"), { max: phrases.length || 1, value: phrases.length ? done : 1 });
  setText(byId("count"), `${done} of ${phrases.length}`);
  setText(byId("phrase"), current ? `“${textOf(shownWords())}”` : isComplete ? "Every phrase has an answer" : "");
  byId("undo").disabled = !undoable.length;
  byId("finish").hidden = Boolean(current) || !isComplete;
  byId("withdrawn").hidden = state.submitted;
  byId("leave").hidden = !current || !isComplete || Boolean(moved);
  for (const id of ["submit-label", "leave"]) setText(byId(id), state.submitted ? "Go on" : "Submit the scene");
}

function drawPhrase(locked) {
  const remark = remarkOn(current);
  setText(byId("verdict"), current?.answer ? `${isFrozen(current) ? "Frozen" : "Your answer"}: ${describe(current.answer)}` : "");
  const covered = current && !locked ? coveredPhrases().map(({ mention }) => textOf(mention)) : [];
  showEdges({ mention: current && !locked && shownWords(), isMoved: Boolean(moved), covered, mayKeep: moved && isMention(current?.answer) });
  byId("clear").hidden = !(current?.answer || (current && isAdded(current) && remark.flagged)) || locked;
  byId("whole").hidden = !current?.whole;
  byId("noting").hidden = !remark.flagged;
  note.readOnly = byId("unflag").hidden = locked;
  if (!noteTimer && note.value.trim() !== remark.note) note.value = remark.note;
}

function drawTwins(twins) {
  const reach = twins.some((twin) => !twin.inDebate) ? "the project" : twins.some((twin) => twin.row) ? "this debate" : "this scene";
  byId("all").hidden = !twins.length;
  byId("all").ariaPressed = Boolean(sameWords.rows);
  setText(byId("all-label"), `All ${twins.length + 1} in ${reach}`);
  sameWords.draw();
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
    Object.assign(entities, fresh.entities);
    own.load(fresh, pending);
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
    whole: () => goTo(phraseWithId(current.whole)),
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
      else {
        const rows = panel.isOpen ? listTwins(current, shownWords(), candidates()[0]) : [];
        if (rows.length) sameWords.open(rows);
        else announce("No other open phrase has these words.");
      }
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
      goTo(phraseWithId(id) ?? nextOpen(-1));
    },
  },
};

setText(byId("whole"), "Go to the phrase that was split");
const refresh = start(page, panel);
fetchElsewhere(() => unasked(draw));
text.onClick((id) => goTo(phraseWithId(id)));
note.addEventListener("input", () => {
  clearTimeout(noteTimer);
  noteTimer = setTimeout(saveNote, NOTE_PAUSE_MS);
  showSaving(page);
});
note.addEventListener("blur", saveNote);
for (const type of ["pagehide", "visibilitychange"]) addEventListener(type, saveNote);
outbox.addEventListener("delivered", ({ detail: { delivery, reply } }) => {
  if (!delivery.submit || delivery.url !== urls.answers) return;
  // A submission that waited for the network must not take the page away from someone who went back to a phrase.
  if (reply.submitted && !current && !panel.isBusy && !pendingAnswers().length) return location.assign(urls.next);
  announce(reply.submitted ? "The scene is submitted." : "The scene has open phrases again, so it was not submitted.");
  refresh();
});
