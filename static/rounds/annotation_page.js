// What the workbench and the consensus page share: keys, dialogs, look-ups, sending answers, and saying whether they are saved.

import { byId, make, plural, setChildren, setText } from "./dom.js";
import { DELIVERY_ERRORS, dismiss, newKey, outbox, post, refused, send, waiting } from "./outbox.js";
import { TOO_SOON, announce, describe, entities } from "./panel.js";
import { freeWordIn, idOf, mentionOf, moveEdge, selection, showWholeDebate, textOf } from "./text.js";
import { block, expectTyping, isSecondClick, isStrayTyping, isUnseen, unasked, watchKeys } from "./unseen.js";

export const urls = document.querySelector(".annotation-page").dataset;
export const initialState = JSON.parse(byId("state").textContent);

const REFUSALS = {
  conflict: "was changed in another window or by someone else in the meantime",
  frozen: "is frozen, because consensus has opened",
  overlap: "overlaps another phrase",
  "not open": "is back in the independent round",
  invalid: "could not be stored as it was",
};
const KEYS = {
  ArrowLeft: "previous", ArrowRight: "next", k: "previous", j: "next", o: "next-open", Enter: "enter", Escape: "escape",
  "/": "search", n: "nil", x: "not-a-mention", a: "all", m: "several", s: "split", e: "add", f: "note", r: "reopen",
  w: "rule", u: "undo", Backspace: "clear", Delete: "clear", g: "guidelines", "?": "help",
  ArrowUp: "up", ArrowDown: "down", " ": "tick",
};
const SHIFTED_KEYS = {
  ArrowLeft: "end-left", ArrowRight: "end-right", ArrowUp: "start-left", ArrowDown: "start-right", e: "add-exactly", f: "unflag",
};
const MOVES = ["previous", "next", "up", "down", "end-left", "end-right", "start-left", "start-right"]; // harmless to repeat
const TWO_KEYS_MS = 200;
const LARGEST_DELIVERY = 2000; // the server takes no more answers at once
const VERDICTS = ["nil", "not-a-mention", "clear", "reopen"];

// The class of a phrase's highlight, by its verdict.
export const SHAPES = { link: "linked", nil: "nil", "not-a-mention": "rejected" };

export const pendingAnswers = () => waiting(urls.answers).flatMap((delivery) => delivery.answers);

// Write the answers to the outbox before anything on the screen changes. `scene` has the addresses of their scene.
export function queueAnswers(answers, scene = { url: urls.answers, page: location.pathname }) {
  const keyed = answers.map((answer) => ({ uris: [], parts: [], ...answer, key: newKey() }));
  const named = Object.fromEntries(keyed.flatMap(({ uris }) => uris).map((uri) => [uri, entities[uri]]));
  for (let at = 0; at < keyed.length; at += LARGEST_DELIVERY) {
    post(scene.url, { page: scene.page, answers: keyed.slice(at, at + LARGEST_DELIVERY), entities: named });
  }
  dismiss(scene.url, (old) => keyed.some((answer) => idOf(answer) === idOf(old)));
  return keyed;
}

// Candidates for words that are not a pooled phrase's. `shown()` gives the words that the page is about, if any.
export class LookUps {
  #found = new Map(); // by words: URIs, or null until the server has replied

  constructor({ panel, shown, draw }) {
    Object.assign(this, { panel, shown, draw });
  }

  // Call it when the current phrase or its edges have changed.
  start(phrase) {
    const words = this.#words();
    if (!phrase || this.#found.has(words) || (phrase.candidates && idOf(this.shown()) === phrase.id)) return;
    this.#found.set(words, null);
    const show = (uris) => {
      if (uris) this.#found.set(words, uris);
      else this.#found.delete(words);
      unasked(this.draw, { isExpected: true });
    };
    this.panel.lookUp(words, show, () => this.#words() === words);
  }

  get uris() {
    return this.#found.get(this.#words()) ?? [];
  }

  get isBusy() {
    return this.#found.get(this.#words()) === null;
  }

  #words() {
    return this.shown() && textOf(this.shown());
  }
}

// Selected words that touch a phrase, even a rejected one, become the new edges of that `host`. Others are `added` as a phrase.
// `hosts` are the phrases that could take them, and `under` those that they overlap. If all the words are taken, it gives neither.
export function placeSelection(place, { current, hosts, under, phrases }) {
  const host = hosts.includes(current) ? current : hosts[0];
  return host ? { host } : { added: under.length ? freeWordIn(place, phrases) : place };
}

export const WORDS_TAKEN = "Those words are in this phrase. Split it to mark two mentions.";

// Show the words that the next choice will mark, and the other phrases that it will reject.
export function showEdges({ mention, isMoved, covered, mayKeep }) {
  const rejected = covered.length ? ` ${covered.map((words) => `“${words}”`).join(", ")} will then be no mention of its own.` : "";
  setText(byId("moved"), `${isMoved ? "Choose an answer to save these words." : rejected && "A mention here covers another phrase."}${rejected}`);
  byId("edges").hidden = !mention;
  byId("keep").hidden = !mayKeep;
  for (const button of byId("edges").querySelectorAll("button")) {
    const [edge, direction] = button.dataset.action.split("-");
    button.disabled = !mention || !moveEdge(mention, edge, direction === "left" ? -1 : 1);
  }
}

// `page` has `actions`, `load(state)`, `draw()`, which also calls `showSaving`, `add(place)`, `moveEdge(edge, by)`,
// `meanings()`, `unsaved()`, `holds(answer)`, which tells whether a refused answer is what stands anyway, and `remedy(answer)`.
export function start(page, panel) {
  const showDialog = (id) => () => byId(id).showModal();
  const add = (options) => () => (selection() ? page.add(selection(options)) : panel.startFind());
  const actions = {
    search: () => panel.startSearch(),
    several: () => panel.several(),
    "confirm-several": () => panel.confirmSeveral(),
    split: () => panel.startSplit(),
    nil: () => panel.give("nil"),
    "not-a-mention": () => panel.give("not-a-mention"),
    add: add(),
    "add-exactly": add({ exact: true }),
    "start-left": () => page.moveEdge("start", -1),
    "start-right": () => page.moveEdge("start", 1),
    "end-left": () => page.moveEdge("end", -1),
    "end-right": () => page.moveEdge("end", 1),
    help: showDialog("help"),
    guidelines: showDialog("guidelines"),
    ...page.actions,
  };
  listenForKeys(actions, panel);
  listenForClicks(actions);
  byId("note").addEventListener("keydown", ({ key, target }) => key === "Enter" && target.blur());
  listenForSelections();

  for (const delivery of [...waiting(urls.answers), ...refused(urls.answers)]) Object.assign(entities, delivery.entities);
  page.load(initialState, pendingAnswers());
  watchKeys(() => ({ ...panel.meanings, ...page.meanings() }));
  block("enter"); // it may be the second of the two that left the last scene
  requestAnimationFrame(() => setTimeout(showWholeDebate, 50));
  return syncWithServer(page);
}

function listenForSelections() {
  document.addEventListener("selectionchange", () => {
    const [place, exact] = [selection(), selection({ exact: true })];
    setText(byId("add-label"), place ? `Mark “${textOf(place).slice(0, 40)}” as a mention` : "Add a missed mention");
    byId("add").classList.toggle("primary", Boolean(place));
    byId("add-exactly").hidden = !place || idOf(place) === idOf(exact);
  });
  for (const id of ["add", "add-exactly"]) byId(id).addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the selection
}

function listenForClicks(actions) {
  let isTouch = false;
  addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
  const onClick = (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    if (event.detail && !button.closest("dialog")) button.blur(); // or Enter would press it again
    const isSecond = isSecondClick(event, isTouch && event.detail > 0);
    if (!MOVES.includes(button.dataset.action) && (isSecond || isUnseen(button, event))) {
      event.stopPropagation();
      event.preventDefault();
      return isSecond || announce(TOO_SOON);
    }
    if (!event.detail && button.matches(".choose, #confirm")) block(button); // by keyboard, it stays focused for the next phrase
    actions[button.dataset.action]?.();
  };
  document.addEventListener("click", onClick, { capture: true });
}

function listenForKeys(actions, panel) {
  let held = null; // the key that gave the last answer, until it is released
  addEventListener("keyup", ({ code }) => code === held?.code && (held = null));
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) {
      if (["?", "g"].includes(event.key)) document.querySelector("dialog[open]").close();
      return;
    }
    const isInField = event.target.matches("input:not([type=checkbox]), textarea");
    if (isStrayTyping(event, isInField)) {
      event.preventDefault();
      return announce("No field is open, so your typing is ignored. Esc gives you the keys back.");
    }
    if (isInField && event.key !== "Escape") return;
    if (event.key === "Enter" && event.target.matches("button, a, summary")) return event.repeat && event.preventDefault();
    if (event.key === " " && event.target.matches("button, input, summary")) return;
    if (event.shiftKey && event.key.startsWith("Arrow") && !getSelection().isCollapsed) return; // it extends the selection
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const name = isShortcut ? key === "z" && !event.shiftKey && !event.altKey && "undo" : (event.shiftKey && SHIFTED_KEYS[key]) || KEYS[key];
    // By position, because the top row of an AZERTY keyboard types & é " unless Shift is held.
    const digit = !name && !isShortcut && (key.match(/^[1-9]$/) ?? event.code.match(/(?<=^Digit)[1-9]$/))?.[0];
    if (!digit && !actions[name]) return;
    if (["up", "down", "tick"].includes(name) && byId("same-words").hidden) return; // they scroll the text
    event.preventDefault();
    if (event.repeat && !MOVES.includes(name)) return; // a held key must not answer a whole scene
    const target = digit || (name === "enter" ? name : VERDICTS.includes(name) && "phrase");
    if (target && !panel.ticked) {
      if (held && event.timeStamp - held.timeStamp < TWO_KEYS_MS) return; // one finger struck two keys
      if (isUnseen(target, event)) return announce(TOO_SOON);
      held = event;
    }
    if (digit) panel.pick(Number(digit) - 1);
    else if (name === "enter" && panel.ticked) panel.confirmSeveral();
    else actions[name]();
    if (["search", "note"].includes(name)) expectTyping(event);
    if (name === "enter") block(name); // a double Enter would confirm or submit what the first brought up
  });
}

// Returns the function that fetches the scene's state again.
function syncWithServer(page) {
  let delivered = 0;
  let isFetching = false;
  let isWanted = false;
  async function refresh() {
    isWanted = true;
    if (isFetching) return;
    isFetching = true;
    try {
      while (isWanted) {
        isWanted = false;
        const [before, pending] = [delivered, pendingAnswers()];
        const response = await fetch("?state");
        if (response.redirected && !response.url.includes("/login/")) return location.reload();
        const state = await response.json();
        // A state that was read before the last delivery would seem to have lost that answer.
        if (delivered === before && pending.length <= pendingAnswers().length) {
          unasked(() => {
            page.load(state, pendingAnswers());
            showSaving(page);
          });
        } else isWanted = true;
      }
    } catch {
      // Offline: what is on the screen stays.
    } finally {
      isFetching = false;
    }
  }
  function catchUp() {
    delivered++;
    refresh();
  }
  outbox.addEventListener("delivered", ({ detail: { reply } }) => (Object.keys(reply.refused).length ? catchUp() : delivered++));
  // Any window may deliver a delivery, and only that one receives the reply.
  addEventListener("storage", ({ oldValue }) => oldValue?.includes(`"${urls.answers}"`) && catchUp());
  outbox.addEventListener("change", () => unasked(page.draw));
  // Back, a reload just after a key, and other windows can all leave this page behind the server.
  for (const type of ["pageshow", "focus"]) addEventListener(type, () => send().then(refresh));
  return refresh;
}

// "Saved" means that all that was answered or typed here counts, also in other scenes.
export function showSaving(page) {
  dismiss(urls.answers, page.holds);
  const deliveries = waiting().filter(({ url }) => url.startsWith(urls.project));
  const count = deliveries.flatMap((delivery) => delivery.answers).length;
  const isStuck = deliveries.length > 0 && Boolean(outbox.trouble);
  const refusals = refused().filter(({ url }) => url.startsWith(urls.project));
  const lost = refusals.flatMap((delivery) => delivery.answers.filter(({ key }) => delivery.refused[key])).length;
  const [status, tone] = [
    [isStuck && `${count || "Submission"} not saved`, "bad"],
    [deliveries.length && "Saving…", ""],
    [lost && `${lost} not counted`, "bad"],
    [page.unsaved(), "warn"],
    ["Saved", "good"],
  ].find(([text]) => text);
  setText(byId("saving"), status);
  byId("saving").className = `tag ${tone}`;

  const here = refused(urls.answers).flatMap(({ answers, refused }) => answers.map((answer) => [idOf(answer), { answer, reason: refused[answer.key] }]));
  const notices = Array.from(new Map(here).values(), (refusal) => refusalNotice(refusal, page));
  for (const href of new Set(refusals.filter(({ url }) => url !== urls.answers).map((delivery) => delivery.page))) {
    notices.push(notice("An answer in another scene does not count. ", make("a", { href }, "See why")));
  }
  if (isStuck) {
    const login = outbox.trouble === "login" && make("a", { href: urls.login }, "Log in");
    notices.push(notice(`${count ? plural(count, "answer") : "Your submission is"} not saved. ${DELIVERY_ERRORS[outbox.trouble]} `, login));
  }
  setChildren(byId("notices"), notices);
}

const notice = (...children) => make("p", { className: "notice warning" }, ...children);

function refusalNotice({ answer, reason }, page) {
  const button = (label, act) =>
    make("button", {
      textContent: label,
      value: answer.key,
      onclick() {
        act();
        showSaving(page);
      },
    });
  const remedy = reason === "conflict" && page.remedy(answer);
  const given = answer.verdict ? describe(answer) : answer.flagged ? "a flag" : "taking it back";
  return notice(
    `“${textOf(mentionOf(answer))}” ${REFUSALS[reason]}, so your answer (${given}${answer.note ? `, “${answer.note}”` : ""}) does not count. `,
    remedy && button(remedy.label, remedy.act),
    " ",
    button("Leave it", () => dismiss(urls.answers, (other) => idOf(other) === idOf(answer))),
  );
}

export const sayTheSame = (one, other) => meaningOf(one) === meaningOf(other);

const meaningOf = ({ verdict, uris = [], parts = [], span }) => JSON.stringify([verdict ?? null, [...uris].sort(), parts, span ?? null]);
