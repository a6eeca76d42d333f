// The consensus round: step through the disagreements. One proposes, another confirms or counters; the owner may rule.

import { LookUps, SHAPES, WORDS_TAKEN, initialState, pendingAnswers, placeSelection, queueAnswers, sayTheSame, showEdges, showSaving, start, urls } from "./annotation_page.js";
import { byId, make, plural, setChildren, setText } from "./dom.js";
import { outbox, user } from "./outbox.js";
import { Panel, addressOf, announce, describe, describeInFull, entities } from "./panel.js";
import * as text from "./text.js";
import { idOf, isMention, mentionOf, overlap, placeOf, spanOf, textOf } from "./text.js";

const POLL_MS = 3000;
const STATUSES = {
  agreed: "The annotators agreed.",
  confirmed: "Proposed and confirmed.",
  ruled: "Settled by the owner.",
  disputed: "The annotators disagree.",
  spans: "The annotators agree on what is meant, but marked different words.",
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
let isLeaving = false;
let moved = null; // the current phrase's new edges, until a proposal carries them

const panel = new Panel({ urls, onAnswer: decide, onFind: add, isFree: (place) => !mentionsUnder(place).length });
const lookUps = new LookUps({ panel, shown: () => current && shownWords(), draw });
const note = byId("note");
const rules = () => !may.propose || Boolean(byId("rule")?.checked);
const needsMe = (entry) => !entry.gold && entry.status !== "sent" && (entry.waitsForMe || rules());
const isSplit = (entry) => Boolean(entry.gold?.parts.length);
const standingOn = (entry) => entry.gold ?? (["proposed", "sent", "overlapping"].includes(entry.status) ? entry.history.at(-1) : null);
const isRejected = (entry) => standingOn(entry)?.verdict === "not-a-mention";
const mayConfirm = () => current?.status === "proposed" && needsMe(current) && !moved;
const shownWords = () => moved ?? current.mention;
const noteKey = () => `${user}:${urls.answers}:${current.id}`;

// An answer as a choice on this entry. Mentions that annotators added themselves can each have other words.
function choiceOf(answer, entry = current) {
  const { verdict, uris = [], parts = [] } = answer;
  return { verdict: verdict ?? "not-a-mention", uris, parts, span: isMention(answer) ? spanOf(mentionOf(answer), entry) : null };
}

// The words that stand or are proposed; before that, those that all annotators marked.
function wordsFor(entry) {
  const said = standingOn(entry) ? [standingOn(entry)] : entry.independent;
  const marked = new Map(said.filter(isMention).map((answer) => [idOf(mentionOf(answer)), mentionOf(answer)]));
  return marked.size === 1 ? [...marked.values()][0] : placeOf(entry);
}

function listEntries(pending) {
  const pooled = new Map(state.phrases.map((phrase) => [idOf(phrase), phrase]));
  const known = new Set(state.entries.map(idOf));
  const extra = new Map([draft, ...pending].filter((place) => place && !known.has(idOf(place))).map((place) => [idOf(place), place]));
  const added = Array.from(extra.values(), (place) => ({ ...placeOf(place), status: "added", waitsForMe: true, independent: [], history: [] }));
  entries = [...state.entries, ...added].sort(text.inReadingOrder).map((entry) => {
    const id = idOf(entry);
    const sent = pending.filter((answer) => idOf(answer) === id && !entry.history.some(({ key }) => key === answer.key));
    const standing = sent.length ? { status: "sent", gold: null, history: [...entry.history, ...sent] } : {};
    return { ...entry, ...standing, id, mention: wordsFor({ ...entry, ...standing }), candidates: pooled.get(id)?.candidates, maySplit: pooled.has(id) };
  });
  current &&= entries.find(({ id }) => id === current.id) ?? null;
}

const mentionsUnder = (place) => entries.filter((entry) => overlap(entry.mention, place) && !isRejected(entry));
const coveredBy = (mention) => mentionsUnder(mention).filter((entry) => entry !== current && wholeOf(entry) !== current);

// Each of `choices` is an entry with what is said about it.
function say(choices) {
  const step = rules() ? "ruling" : "proposal";
  const said = choices.map(([entry, choice]) => ({ ...placeOf(entry), ...choice, step, replaces: entry.history.at(-1)?.key ?? null, revision: state.revision }));
  for (const given of queueAnswers(said)) {
    const stated = state.entries.find((other) => idOf(other) === idOf(given));
    if (stated) Object.assign(stated, { status: "sent", gold: null, history: [...stated.history, given] });
  }
  listEntries(pendingAnswers());
}

// A side brings its own words, unless the edges were moved. Any other choice takes the words that are shown.
function decide({ verdict, uris = [], parts = [], position, span }) {
  if (moved || span === undefined) span = spanOf(shownWords(), current);
  const choice = { verdict, uris, parts, span: isMention({ verdict }) ? span : null };
  const mention = mentionOf({ ...placeOf(current), ...choice });
  const covered = isMention(choice) ? coveredBy(mention) : [];
  if (covered.length && idOf(mention) !== idOf(shownWords())) {
    moveTo(mention);
    return announce("These words cover another phrase. Choose again if you mean that.");
  }
  // Whoever confirms a wider mention also confirms that the phrases under it are none.
  const isProposedAway = (entry) => entry !== current && entry.status === "proposed" && needsMe(entry) && isRejected(entry) && !standingOn(entry).parts.length;
  const seconded = isMention(choice) ? entries.filter((entry) => overlap(entry, mention) && isProposedAway(entry)) : [];
  announce(`${textOf(mention)}: ${describe({ ...placeOf(current), ...choice })}`);
  const rejections = [...covered, ...seconded].map((entry) => [entry, { verdict: "not-a-mention" }]);
  say([...rejections, [current, { ...choice, position, note: takeNote() }]]);
  moved = null;
  goTo(nextOpen());
}

function takeNote() {
  sessionStorage.removeItem(noteKey());
  return note.value.trim();
}

function nextOpen(after = entries.indexOf(current)) {
  return [...entries.slice(after + 1), ...entries.slice(0, after + 1)].find(needsMe) ?? null;
}

function add(place) {
  getSelection().removeAllRanges();
  const under = entries.filter((entry) => overlap(entry, place) && !isSplit(entry));
  const hosts = [...mentionsUnder(place), ...under.filter(isRejected)];
  const { host, added } = placeSelection(place, { current, hosts, under, phrases: entries });
  if (!host && !added) {
    goTo(under[0]);
    return announce(WORDS_TAKEN);
  }
  if (added) {
    draft = added;
    listEntries(pendingAnswers());
  }
  goTo(host ?? entries.find(({ id }) => id === idOf(added)));
  moveTo(place);
}

function moveTo(place) {
  if (!place) return;
  moved = idOf(place) === idOf(current.mention) && !isRejected(current) ? null : place;
  lookUps.start(current);
  draw({ keepInput: false });
}

function goTo(entry, options) {
  if (moved) announce("The moved edges were not saved.");
  current = entry;
  if (entry) isLeaving = false;
  moved = null;
  if (draft && idOf(draft) !== entry?.id) {
    draft = null;
    listEntries(pendingAnswers());
  }
  note.value = (current && sessionStorage.getItem(noteKey())) ?? "";
  lookUps.start(current);
  draw({ keepInput: false });
  text.reveal(current?.mention, options);
}

function sideOf(answer) {
  const uris = answer.uris ?? [];
  const entity = uris.length === 1 ? entities[uris[0]] : null;
  const hasOtherWords = current.independent.some((side) => isMention(side) && idOf(mentionOf(side)) !== idOf(shownWords()));
  const words = isMention(answer) && hasOtherWords && !moved ? ` marked “${textOf(mentionOf(answer))}”` : "";
  return {
    id: uris.join(" "),
    by: `${answer.author}${words}${answer.flagged ? " ⚑" : ""}`,
    label: describe(answer),
    description: entity?.description,
    href: entity?.href,
    address: uris.map(addressOf).join(", "),
    note: answer.note,
    answer: choiceOf(answer),
  };
}

function historyLine({ author = "You", step, note, created, ...answer }) {
  const deed = answer.verdict ? `${step === "ruling" ? "settled" : "proposed"}: ${describeInFull(answer)}` : "reopened it";
  const when = created && make("span", { className: "muted" }, ` · ${new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`);
  return make("li", {}, `${author} ${deed} `, note && make("q", {}, note), when);
}

function draw({ keepInput = true } = {}) {
  const look = (entry) => {
    const shape = SHAPES[entry.gold?.verdict] ?? (needsMe(entry) ? "open" : "proposed");
    const classes = [shape, entry === current && "current", entry.status === "sent" && "unsaved"].filter(Boolean).join(" ");
    return { ...(entry === current ? shownWords() : entry.mention), id: entry.id, classes, title: entry.gold ? describe(entry.gold) : STATUSES[entry.status] };
  };
  const others = entries.filter((entry) => !isSplit(entry));
  text.highlight([current, ...others.filter((entry) => !isRejected(entry)), ...others.filter(isRejected)].filter(Boolean).map(look));

  const contested = entries.filter((entry) => entry.status !== "agreed");
  const settled = contested.filter((entry) => entry.gold).length;
  Object.assign(byId("progress"), { max: contested.length || 1, value: contested.length ? settled : 1 });
  setText(byId("count"), `${settled} of ${contested.length} settled`);
  const left = contested.length - settled;
  setText(byId("phrase"), current ? `“${textOf(shownWords())}”` : left ? "Nothing more for you here" : "This scene is settled");
  const rest = left ? `${plural(left, "phrase")} still to be confirmed.` : `${plural(entries.length - contested.length, "phrase")} merged by agreement. Click any phrase to see its history, or to reopen it.`;
  setText(byId("verdict"), current ? `${STATUSES[current.status]} ${current.gold ? describeInFull(current.gold) : ""}` : rest);
  setChildren(byId("history"), (current?.history ?? []).map(historyLine));
  const proposal = current?.status === "proposed" ? current.history.at(-1) : null;
  byId("reopen").hidden = !current?.gold;
  byId("confirm").hidden = !mayConfirm();
  setText(byId("proposal"), proposal && describeInFull(proposal));
  byId("finish").hidden = Boolean(current);
  byId("leave").hidden = !current || Boolean(nextOpen() || moved);
  byId("noting").hidden = !current;
  const whole = current && wholeOf(current);
  byId("whole").hidden = !whole;
  setText(byId("whole"), whole && `Go to the split of “${textOf(whole)}”, to reopen it`);

  const locked = Boolean(current?.gold) && !moved;
  const covered = current && !locked ? coveredBy(shownWords()).map(({ mention }) => textOf(mention)) : [];
  showEdges({ mention: current && !isSplit(current) && shownWords(), isMoved: Boolean(moved), covered, mayKeep: moved && isMention(standingOn(current)) });
  const candidates = !current || locked ? [] : [...(current.candidates ?? []), ...lookUps.uris, ...(standingOn(current)?.uris ?? [])];
  const asChoice = (option) => option.answer ?? { verdict: "link", uris: [option.id], span: spanOf(shownWords(), current) };
  const isProposed = (option) => Boolean(proposal) && !moved && sayTheSame(asChoice(option), proposal);
  const extras = { locked, isProposed, mayCancel: Boolean(moved) || current?.status === "added", isLookingUp: lookUps.isBusy };
  panel.show(current && { ...current, first: current.independent.map(sideOf), candidates, ...extras }, { keepInput });
  showSaving(page);
}

const wholeOf = (part) => entries.find((entry) => entry !== part && isSplit(entry) && overlap(entry, part));

function step(by) {
  const at = current ? entries.indexOf(current) : entries.length;
  const ahead = by > 0 ? entries.slice(at + 1) : entries.slice(0, at).reverse();
  const next = ahead.find((entry) => entry.status !== "agreed");
  if (next || by > 0) goTo(next ?? nextOpen());
}

function confirm() {
  if (mayConfirm()) decide(choiceOf(current.history.at(-1)));
}

function goOn() {
  goTo(null);
  isLeaving = pendingAnswers().length > 0; // the server must know them to tell what is next
  if (!isLeaving) location.assign(urls.next);
}

const page = {
  add,
  draw,
  load(fresh, pending) {
    const isFirst = !state;
    state = fresh;
    Object.assign(entities, fresh.entities);
    listEntries(pending);
    if (!current) moved = null;
    if (isFirst || (!current && nextOpen(-1) && !panel.isBusy && !isLeaving)) goTo(nextOpen(-1), { atOnce: isFirst });
    else draw();
  },
  moveEdge: (edge, by) => current && !isSplit(current) && moveTo(text.moveEdge(shownWords(), edge, by)),
  // A digit or a search result counters or confirms whatever stands, so it too means something else after a new proposal.
  meanings() {
    const last = current?.history.at(-1)?.key;
    const phrase = current ? `${current.id} ${last}` : "none";
    const choices = [..."123456789", "result"].map((key) => [key, `${phrase} ${panel.meanings[key] || ""}`]);
    return { phrase, enter: `${phrase} ${mayConfirm()}`, ...Object.fromEntries(choices) };
  },
  unsaved: () => (moved ? "Edges not saved" : current && note.value.trim() && "Reason not sent"),
  holds(given) {
    const entry = entries.find(({ id }) => id === idOf(given));
    return Boolean(entry?.gold) && sayTheSame(choiceOf(entry.gold, entry), given);
  },
  // Saying it again is the person's own step, taken in sight of what was said since.
  remedy(given) {
    const entry = () => entries.find(({ id }) => id === idOf(given));
    return entry() && { label: entry().gold ? "See how it was settled" : "See what was said", act: () => goTo(entry()) };
  },
  actions: {
    previous: () => step(-1),
    next: () => step(1),
    "next-open": () => goTo(nextOpen()),
    whole: () => goTo(wholeOf(current)),
    confirm,
    submit: goOn,
    enter() {
      if (panel.isBusy) return;
      if (!current) goOn();
      else if (moved) isMention(standingOn(current)) && decide(choiceOf(standingOn(current)));
      else confirm();
    },
    note: () => note.focus(),
    rule: () => byId("rule")?.click(),
    escape() {
      const wasTyping = document.activeElement === note;
      document.activeElement.blur();
      if (panel.isBusy || panel.isSearching || wasTyping) return draw({ keepInput: false });
      moved = null;
      if (current?.status === "added") return goTo(entries.find((entry) => entry !== current && needsMe(entry)) ?? null);
      draw({ keepInput: false });
    },
    reopen() {
      if (!current?.gold) return;
      say([[current, { verdict: null, note: takeNote() }]]);
      goTo(current);
    },
  },
};

const refresh = start(page, panel);
text.onClick((id) => goTo(entries.find((entry) => entry.id === id)));
note.addEventListener("input", () => {
  sessionStorage.setItem(noteKey(), note.value);
  showSaving(page);
});
byId("rule")?.addEventListener("change", () => (current ? draw() : goTo(nextOpen(-1))));
outbox.addEventListener("delivered", ({ detail: { reply } }) => {
  if (Object.keys(reply.refused).length) isLeaving = false;
  if (isLeaving && !current) goOn();
  else refresh();
});
setInterval(() => document.hidden || refresh(), POLL_MS);
