// The consensus round: step through the disagreements. One proposes, another confirms or counters; the owner may rule.

import { announce, queueAnswers, initialState, pendingAnswers, showSaving, start, urls } from "./annotation_page.js";
import { byId, make, plural } from "./dom.js";
import { outbox } from "./outbox.js";
import { Panel, describe, entities } from "./panel.js";
import * as text from "./text.js";
import { idOf, overlap, placeOf, textOf } from "./text.js";

const POLL_MS = 3000;
const READING_MS = 1000; // an Enter this soon after a proposal was replaced was meant for the old one
const STATUSES = {
  agreed: "The annotators agreed.",
  confirmed: "Proposed and confirmed.",
  ruled: "Settled by the owner.",
  disputed: "The annotators disagree.",
  flagged: "The annotators agree, but it was flagged for discussion.",
  proposed: "A proposal waits to be confirmed.",
  reopened: "This was reopened.",
  stale: "An independent answer has changed since this was settled.",
  overlapping: "This overlaps a mention that is settled. One of the two must be “not a mention”.",
  added: "A mention that nobody had marked.",
  sent: "Your choice is on its way.",
};

const { may } = initialState;
let state;
let entries = [];
let current = null;
let draft = null;
let replacedAt = -Infinity;
const lookedUp = new Map();

const panel = new Panel({ urls, onAnswer: decide, onFind: add, isFree });
const note = byId("note");
const rules = () => !may.propose || Boolean(byId("rule")?.checked);
const needsMe = (entry) => !entry.gold && entry.status !== "sent" && (entry.waitsForMe || rules());
const choiceOf = ({ verdict, uris, parts }) => ({ verdict: verdict ?? "not-a-mention", uris, parts });

function listEntries(pending) {
  const pooled = new Map(state.phrases.map((phrase) => [idOf(phrase), phrase]));
  const known = new Set(state.entries.map(idOf));
  const extra = new Map([draft, ...pending].filter((place) => place && !known.has(idOf(place))).map((place) => [idOf(place), place]));
  const added = Array.from(extra.values(), (place) => ({ ...placeOf(place), status: "added", waitsForMe: true, independent: [], history: [] }));
  entries = [...state.entries, ...added].sort(text.inReadingOrder).map((entry) => {
    const id = idOf(entry);
    const sent = pending.filter((answer) => idOf(answer) === id && !entry.history.some(({ key }) => key === answer.key));
    const standing = sent.length ? { status: "sent", gold: null, history: [...entry.history, ...sent] } : {};
    return { ...entry, ...standing, id, candidates: pooled.get(id)?.candidates, maySplit: pooled.has(id) };
  });
  current &&= entries.find(({ id }) => id === current.id) ?? null;
}

function isFree(place) {
  return !entries.some((entry) => overlap(entry, place) && !entry.gold?.parts.length);
}

function say(entry, choice) {
  const replaces = entry.history.at(-1)?.key ?? null;
  const step = rules() ? "ruling" : "proposal";
  const [given] = queueAnswers([{ ...placeOf(entry), ...choice, step, replaces, revision: state.revision }]);
  const stated = state.entries.find((other) => idOf(other) === entry.id);
  if (stated) Object.assign(stated, { status: "sent", gold: null, history: [...stated.history, given] });
  listEntries(pendingAnswers());
  showSaving(page);
}

function decide({ verdict, uris = [], parts = [], position }) {
  announce(`${textOf(current)}: ${describe({ ...current, verdict, uris, parts })}`);
  say(current, { verdict, uris, parts, position, note: note.value.trim() });
  goTo(nextOpen());
}

function nextOpen(after = entries.indexOf(current)) {
  return [...entries.slice(after + 1), ...entries.slice(0, after + 1)].find(needsMe) ?? null;
}

function add(place) {
  getSelection().removeAllRanges();
  if (!isFree(place)) return announce("That overlaps another phrase.");
  draft = place;
  listEntries(pendingAnswers());
  goTo(entries.find(({ id }) => id === idOf(place)));
}

function goTo(entry, options) {
  current = entry;
  if (draft && idOf(draft) !== entry?.id) {
    draft = null;
    listEntries(pendingAnswers());
  }
  note.value = "";
  draw({ keepInput: false });
  text.reveal(current, options);
  if (entry && !entry.candidates && !lookedUp.has(entry.id)) {
    panel.lookUp(textOf(entry), (found) => {
      if (found) lookedUp.set(entry.id, found);
      draw();
    });
  }
}

function sideOf(answer) {
  const [entity] = answer.uris?.length === 1 ? [entities[answer.uris[0]]] : [];
  const by = `${answer.author}${answer.flagged ? " ⚑" : ""}`;
  return { by, label: describe(answer), description: entity?.description, href: entity?.href, note: answer.note, answer: choiceOf(answer) };
}

function historyLine({ author = "You", step, note, created, ...answer }) {
  const deed = answer.verdict ? `${step === "ruling" ? "settled" : "proposed"}: ${describe(answer)}` : "reopened it";
  const when = created && make("span", { className: "muted" }, ` · ${new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`);
  return make("li", {}, `${author} ${deed} `, note && make("q", {}, note), when);
}

function draw({ keepInput = true } = {}) {
  const look = (entry) => {
    const shape = { link: "linked", nil: "nil", "not-a-mention": "rejected" }[entry.gold?.verdict] ?? (needsMe(entry) ? "open" : "proposed");
    const classes = [shape, entry === current && "current", entry.status === "sent" && "unsaved"].filter(Boolean).join(" ");
    return { ...placeOf(entry), classes, title: entry.gold ? describe(entry.gold) : STATUSES[entry.status] };
  };
  text.highlight([current, ...entries.filter((entry) => !entry.gold?.parts.length)].filter(Boolean).map(look));

  const contested = entries.filter((entry) => entry.status !== "agreed");
  const settled = contested.filter((entry) => entry.gold).length;
  Object.assign(byId("progress"), { max: contested.length || 1, value: contested.length ? settled : 1 });
  byId("count").textContent = `${settled} of ${contested.length} settled`;
  const left = contested.length - settled;
  byId("phrase").textContent = current ? `“${textOf(current)}”` : left ? "Nothing more for you here" : "This scene is settled";
  const rest = left ? `${plural(left, "phrase")} still to be confirmed.` : `${plural(entries.length - contested.length, "phrase")} merged by agreement. Click any phrase to see its history, or to reopen it.`;
  byId("verdict").textContent = current ? `${STATUSES[current.status]} ${current.gold ? describe(current.gold) : ""}` : rest;
  byId("history").replaceChildren(...(current?.history ?? []).map(historyLine));
  byId("reopen").hidden = !current?.gold;
  byId("confirm").hidden = !(current?.status === "proposed" && needsMe(current));
  byId("finish").hidden = Boolean(current);
  byId("noting").hidden = !current;

  const first = current?.independent.map(sideOf);
  const sides = new Set(first?.filter(({ answer }) => answer.uris?.length === 1).map(({ answer }) => answer.uris[0]));
  const candidates = current?.gold ? [] : (current?.candidates ?? lookedUp.get(current?.id) ?? []);
  panel.show(current && { ...current, first, candidates: candidates.filter((uri) => !sides.has(uri)), locked: Boolean(current.gold) }, { keepInput });
}

function step(by) {
  const at = current ? entries.indexOf(current) : entries.length;
  const ahead = by > 0 ? entries.slice(at + 1) : entries.slice(0, at).reverse();
  const next = ahead.find((entry) => entry.status !== "agreed");
  if (next || by > 0) goTo(next ?? nextOpen());
}

function confirm() {
  if (performance.now() - replacedAt < READING_MS) return announce("The proposal has just changed. Read it first.");
  if (!byId("confirm").hidden) decide(choiceOf(current.history.at(-1)));
}

let isLeaving = false;
function goOn() {
  isLeaving = pendingAnswers().length > 0; // the server must know them to tell what is next
  if (!isLeaving) location.assign(urls.next);
}

const page = {
  add,
  draw,
  load(fresh, pending) {
    const isFirst = !state;
    const shown = current?.status === "proposed" && needsMe(current) && current.history.at(-1).key;
    state = fresh;
    Object.assign(entities, fresh.entities);
    listEntries(pending);
    if (shown && shown !== current?.history.at(-1)?.key) replacedAt = performance.now();
    if (isFirst || (!current && nextOpen(-1) && !panel.isBusy)) goTo(nextOpen(-1), { atOnce: isFirst });
    else draw();
  },
  giveAgain([answer]) {
    const entry = entries.find(({ id }) => id === idOf(answer));
    if (entry) say(entry, { ...choiceOf(answer), verdict: answer.verdict, note: answer.note });
    draw();
  },
  actions: {
    previous: () => step(-1),
    next: () => step(1),
    "next-open": () => goTo(nextOpen()),
    confirm,
    submit: goOn,
    enter: () => (current ? confirm() : goOn()),
    note: () => note.focus(),
    rule: () => byId("rule")?.click(),
    escape() {
      document.activeElement.blur();
      if (!panel.isBusy && current?.status === "added") return goTo(entries.find((entry) => entry !== current && needsMe(entry)) ?? null);
      draw({ keepInput: false });
    },
    reopen() {
      if (!current?.gold) return;
      say(current, { verdict: null, note: note.value.trim() });
      goTo(current);
    },
  },
};

const refresh = start(page, panel);
text.onClick((id) => goTo(entries.find((entry) => entry.id === id)));
note.addEventListener("keydown", (event) => event.key === "Enter" && note.blur());
byId("rule")?.addEventListener("change", () => (current ? draw() : goTo(nextOpen(-1))));
outbox.addEventListener("delivered", () => (isLeaving ? goOn() : refresh()));
setInterval(() => document.hidden || refresh(), POLL_MS);
