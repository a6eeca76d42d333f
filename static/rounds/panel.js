// The panel beside the text: it offers the choices for one phrase, and reports the one that was made.

import { byId, make, setChildren, setText } from "./dom.js";
import { gapsIn, inContext, occurrences, textOf } from "./text.js";
import { block, isUnseen, unasked } from "./unseen.js";

const TYPING_PAUSE_MS = 120;
const WIDER_PAUSE_MS = 500;
const GUESS = "Not found? The Wikipedia page with this title, if it exists:";
const MOST_PLACES = 30;
const LOOKS_LIKE_URI = /^(https?:\/\/\S+\.\S+|urn:\S+:\S+)$/i;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const entities = {}; // by URI: all that the server has described so far

const titled = new Map(); // by what was searched: the Wikipedia page with that title, where nothing can say whether it exists

export const TOO_SOON = "That has only just appeared. Read it first.";

export const announce = (message) => setText(byId("announcement"), message);

// Where an entity leads, which tells apart two pages with one title.
export function addressOf(uri) {
  const address = (entities[uri]?.href ?? uri).replace(/^https?:\/\/(www\.)?/, "");
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}

// The whole of an answer: its words, if they are not the phrase's, and where its entities lead.
export function describeInFull(answer) {
  const words = answer.span ? ` for “${textOf({ speech: answer.speech, start: answer.span[0], end: answer.span[1] })}”` : "";
  return `${describe(answer)}${answer.uris?.length ? ` (${answer.uris.map(addressOf).join(", ")})` : ""}${words}`;
}

export function describe({ verdict, uris = [], parts = [], speech }) {
  if (parts.length) return `Split: ${parts.map(([start, end]) => textOf({ speech, start, end })).join(" | ")}`;
  if (verdict === "link") return uris.map((uri) => entities[uri]?.label ?? uri).join(" or ");
  return { nil: "Not in a knowledge base", "not-a-mention": "Not a mention" }[verdict] ?? "Not marked";
}

export class Panel {
  mode = "choose"; // or "search", "split", "find"
  options = [];
  ticked = null; // while choosing several: the options so far, by id
  cursor = 0;
  isSearching = false;
  #widerSearches = new Set(); // for each one under way, whether it is still wanted

  // onAnswer receives {verdict, uris, parts, position}; onFind receives the place of a mention that was typed in.
  constructor({ urls, onAnswer, onFind, isFree }) {
    Object.assign(this, { urls, onAnswer, onFind, isFree, field: byId("search"), finder: byId("find") });
    this.field.addEventListener("input", () => this.#typed());
    this.finder.addEventListener("input", () => this.#find());
    for (const field of [this.field, this.finder]) field.addEventListener("keydown", (event) => this.#keyInField(event));
  }

  // `phrase` has a place and `candidates` (URIs). It may have `first` (options before them), `chosen` (URIs), `isProposed(option)`,
  // and the switches `maySplit`, `mayCancel`, `isLookingUp` and `locked`.
  show(phrase, { keepInput = false } = {}) {
    this.phrase = phrase;
    if (!keepInput) this.reset();
    else if (this.mode === "choose") this.#listCandidates();
  }

  reset() {
    this.mode = "choose";
    this.ticked = this.query = null;
    this.isSearching = false;
    this.field.value = this.finder.value = "";
    if ([this.field, this.finder].includes(document.activeElement)) document.activeElement.blur();
    this.#listCandidates();
  }

  get isBusy() {
    return this.mode !== "choose" || Boolean(this.ticked);
  }

  get #waitsForWikipedia() {
    return [...this.#widerSearches].some((isWanted) => isWanted());
  }

  get isOpen() {
    return Boolean(this.phrase) && !this.phrase.locked;
  }

  // What each digit would choose, and what Enter would in the search field.
  get meanings() {
    const meaningOf = (option) => option && JSON.stringify([this.phrase?.id, option.id, option.answer, option.place]);
    const digits = this.options.slice(0, 9).map((option, at) => [at + 1, meaningOf(option)]);
    return { ...Object.fromEntries(digits), result: this.mode === "search" && meaningOf(this.options[this.cursor]) };
  }

  pick(index) {
    const option = this.options[index];
    if (!option) return;
    if (this.mode === "find") return this.onFind(option.place);
    if (!this.isOpen) return;
    if (this.ticked) return mayTick(option) ? this.#tick(option) : announce("Only links can be among several. Esc cancels.");
    this.#answerWith([option], this.mode === "choose" ? index + 1 : null);
  }

  give(verdict) {
    if (this.isOpen) this.onAnswer({ verdict });
  }

  several() {
    if (!this.isOpen || this.mode === "find") return;
    if (this.ticked?.size) return this.confirmSeveral();
    this.ticked = this.ticked ? null : new Map();
    this.#list(this.options);
  }

  confirmSeveral() {
    if (this.ticked?.size) this.#answerWith([...this.ticked.values()], null);
  }

  startSearch() {
    if (this.isOpen) this.field.focus();
    else announce("Search is for a phrase that you can still answer.");
  }

  startSplit() {
    if (!this.isOpen || !this.phrase.maySplit) return;
    const { speech, start, end } = this.phrase;
    this.mode = "split";
    this.ticked = null;
    const halves = ([from, to]) => [textOf({ speech, start, end: from }), textOf({ speech, start: to, end })];
    this.#list(gapsIn(this.phrase).map((gap) => ({ id: gap.join(), gap, label: halves(gap).join("  |  ") })));
  }

  startFind() {
    this.reset();
    this.mode = "find";
    this.#list([]);
    this.finder.focus();
  }

  // `show` receives the URIs found here, and then those with Wikimedia's after them, so that no choice changes its number.
  async lookUp(text, show, isWanted) {
    const near = await this.#fetch(text);
    const asksWikipedia = near && this.urls.wider;
    if (asksWikipedia) this.#widerSearches.add(isWanted);
    show(near);
    if (!asksWikipedia) return;
    pause(WIDER_PAUSE_MS).then(async () => {
      const wider = isWanted() && (await this.#fetch(text, { wider: "" }));
      this.#widerSearches.delete(isWanted);
      show([...new Set([...near, ...(wider || [])])]);
    });
  }

  async #fetch(text, more) {
    try {
      const response = await fetch(`${this.urls.search}?${new URLSearchParams({ q: text, ...more })}`, { redirect: "error" });
      const found = await response.json();
      if (found.trouble) announce(found.trouble);
      Object.assign(entities, found.entities);
      if (found.titled) titled.set(text, found.titled);
      return found.results;
    } catch {
      if (!LOOKS_LIKE_URI.test(text)) return null;
      entities[text] ??= { label: text, description: "", source: "", verified: false };
      return [text];
    }
  }

  #answerWith(options, position) {
    const [{ answer, gap }] = options;
    if (answer && options.length === 1) return this.onAnswer({ ...answer, position });
    const uris = [...new Set(options.flatMap((option) => option.answer?.uris ?? [option.id]))];
    if (!gap) return this.onAnswer({ verdict: "link", uris, position });
    const gaps = options.map((option) => option.gap).sort((one, other) => one[0] - other[0]);
    const edges = [this.phrase.start, ...gaps.flat(), this.phrase.end];
    this.onAnswer({ verdict: "not-a-mention", parts: [...gaps, null].map((_, at) => edges.slice(2 * at, 2 * at + 2)) });
  }

  #tick(option) {
    this.ticked ??= new Map();
    if (!this.ticked.delete(option.id)) this.ticked.set(option.id, option);
    if (this.mode === "search") {
      const { ticked } = this;
      this.reset();
      this.ticked = ticked;
    }
    this.#list(this.mode === "choose" ? this.#candidates() : this.options);
  }

  #listCandidates() {
    this.#list(this.#candidates(), this.phrase?.isLookingUp ? "Searching…" : undefined);
  }

  #candidates() {
    if (!this.phrase) return [];
    const uris = new Set([...this.phrase.candidates, ...(this.phrase.chosen ?? []), ...(this.ticked?.keys() ?? [])]);
    const first = this.phrase.first ?? [];
    for (const { id } of first) uris.delete(id);
    const options = [...first, ...Array.from(uris, entityOption)];
    return options.map((option) => ({ ...option, isProposed: this.phrase.isProposed?.(option) }));
  }

  #typed() {
    const text = this.field.value.trim();
    const isWanted = () => this.query === query;
    const show = (uris) => {
      if (!isWanted()) return;
      if (this.mode === "split") this.ticked = null; // gaps are no entities
      const nothing = uris ? "Nothing found. You can paste a URL." : "Search needs the server. You can paste a URL.";
      const list = () => {
        Object.assign(this, { mode: text ? "search" : "choose", isSearching: false });
        const page = titled.get(text);
        const guess = uris && page && !uris.includes(page) ? [{ ...entityOption(page), by: GUESS, isGuess: true }] : [];
        this.#list(text ? [...(uris ?? []).map(entityOption), ...guess] : this.#candidates(), text ? nothing : undefined);
      };
      unasked(list, { isExpected: true });
    };
    const query = pause(TYPING_PAUSE_MS).then(() => (text && isWanted() ? this.lookUp(text, show, isWanted) : show([])));
    Object.assign(this, { query, cursor: 0, isSearching: Boolean(text) });
    this.#list(this.options, " ");
  }

  #find() {
    const found = occurrences(this.finder.value);
    const places = [...found.filter(this.isFree), ...found.filter((place) => !this.isFree(place))].slice(0, MOST_PLACES);
    this.cursor = 0;
    this.#list(places.map((place) => ({ place, context: inContext(place) })));
  }

  async #keyInField(event) {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && this.options.length) {
      event.preventDefault();
      this.cursor = (this.cursor + step + this.options.length) % this.options.length;
      this.#list(this.options);
    } else if (event.key === "Enter" && event.target.value.trim()) {
      if (event.repeat) return;
      // Enter may run ahead of the search only if the person knows the result: it was shown already, or they typed it whole.
      const { query } = this;
      const typed = event.target.value.trim();
      const seen = !isUnseen("result", event) && this.meanings.result;
      await query;
      if (this.query !== query || !this.options.length) return;
      const named = this.options.filter(({ label, isGuess }) => !isGuess && label?.toLowerCase() === typed.toLowerCase());
      const isTyped = LOOKS_LIKE_URI.test(typed) || (named.length === 1 && named[0] === this.options[this.cursor]);
      if (this.mode === "search" && !isTyped && seen !== this.meanings.result) return announce("Here are the results. Enter chooses.");
      this.pick(this.cursor);
      block("enter");
    }
  }

  #list(options, nothing = "No candidates. Search for it, or paste a URL.") {
    this.options = options;
    const isTyping = ["search", "find"].includes(this.mode);
    const rows = options.map((option, index) => this.#row(option, index, isTyping));
    const empty = { find: "Type the words as they stand in the scene.", split: "A single word cannot be split." };
    const hint = make("li", { className: "hint" }, empty[this.mode] ?? nothing);
    setChildren(byId("options"), rows.length || (!this.phrase && this.mode !== "find") ? rows : [hint]);
    byId("options").ariaBusy = this.isSearching || Boolean(this.phrase?.isLookingUp);
    setText(byId("searching"), this.isSearching ? "Searching…" : this.#waitsForWikipedia ? "Asking Wikipedia…" : "");
    byId("cancel").hidden = !this.isBusy && !this.isSearching && !this.phrase?.mayCancel;
    if (isTyping) rows[this.cursor]?.scrollIntoView({ block: "nearest" });
    byId("panel").dataset.mode = this.mode;
    byId("ways").hidden = !this.isOpen || this.mode === "find";
    byId("finding").hidden = this.mode !== "find";
    byId("split").hidden = !this.phrase?.maySplit || !gapsIn(this.phrase).length;
    byId("several").ariaPressed = Boolean(this.ticked);
    byId("confirm-several").hidden = !this.ticked?.size;
    setText(byId("several-count"), `Answer with ${this.ticked?.size}`);
  }

  #row(option, index, isTyping) {
    const isChosen = this.ticked ? this.ticked.has(option.id) : this.phrase?.chosen?.includes(option.id);
    const key = isTyping ? index === this.cursor && "↵" : index < 9 && String(index + 1);
    const body = make(
      "span",
      {},
      option.by && make("span", { className: "by" }, option.by),
      make("span", { className: option.context ? "" : "name" }, ...(option.context ?? [option.label])),
      (option.description || option.source) &&
        make("span", { className: "hint" }, [option.description, option.source].filter(Boolean).join(" · ")),
      option.address && make("span", { className: "hint address" }, option.address),
      option.isProposed && make("span", { className: "tag warn" }, "Proposed"),
      option.note && make("q", {}, option.note),
    );
    const disabled = !this.isOpen && !option.place;
    const choose = make("button", { className: "choose", disabled, onclick: () => this.pick(index) });
    choose.append(make(key ? "kbd" : "span", {}, key), body);
    const onclick = () => this.#tick(this.options[index]);
    const tick = this.isOpen && mayTick(option) && make("button", { className: "quiet", onclick }, isChosen && this.ticked ? "−" : "+");
    if (tick) tick.title = tick.ariaLabel = `Choose ${option.label} as one of several`;
    const out = option.href && make("a", { href: option.href, target: "_blank", rel: "noopener noreferrer" }, "↗");
    if (out) out.title = out.ariaLabel = `Open the page of ${option.label}`;
    const row = make("li", { className: [isChosen && "chosen", option.by && !option.isGuess && "side", option.isGuess && "guess"].filter(Boolean).join(" ") }, choose, tick, out);
    if (option.id) row.dataset.option = option.id;
    return row;
  }
}

// Links and the gaps of a split have an id. A side that is no link, and a place that was found, have none.
const mayTick = (option) => Boolean(option.id);

function entityOption(uri) {
  const { label = uri, description, source, verified, href } = entities[uri] ?? {};
  return { id: uri, label, description, href, address: href && addressOf(uri), source: [source, !verified && "unverified"].filter(Boolean).join(", ") };
}
