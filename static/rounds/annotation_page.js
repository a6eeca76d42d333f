// What the workbench and the consensus page share: keys, dialogs, sending answers, and saying whether they are saved.

import { byId, make, plural } from "./dom.js";
import { DELIVERY_ERRORS, discard, newKey, outbox, post, refused, send, waiting } from "./outbox.js";
import { describe, entities } from "./panel.js";
import { selection, showWholeDebate, textOf } from "./text.js";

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
};

export const pendingAnswers = () => waiting(urls.answers).flatMap((delivery) => delivery.answers);

// Write the answers to the outbox before anything on the screen changes.
export function queueAnswers(answers) {
  const keyed = answers.map((answer) => ({ uris: [], parts: [], ...answer, key: newKey() }));
  const named = keyed.flatMap(({ uris }) => uris).map((uri) => [uri, entities[uri]]);
  post(urls.answers, { answers: keyed, entities: Object.fromEntries(named) });
  return keyed;
}

export function announce(message) {
  byId("announcement").textContent = message;
}

// `page` has `actions`, `load(state)`, `draw()`, `giveAgain(answers)` and `add(place)`.
export function start(page, panel) {
  const showDialog = (id) => () => byId(id).showModal();
  const actions = {
    search: () => panel.startSearch(),
    several: () => panel.several(),
    "confirm-several": () => panel.confirmSeveral(),
    split: () => panel.startSplit(),
    nil: () => panel.give("nil"),
    "not-a-mention": () => panel.give("not-a-mention"),
    add: () => (selection() ? page.add(selection()) : panel.startFind()),
    help: showDialog("help"),
    guidelines: showDialog("guidelines"),
    ...page.actions,
  };
  listenForKeys(actions, panel);
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button && event.detail && !button.closest("dialog")) button.blur(); // or Enter would press it again
    actions[button?.dataset.action]?.();
  });
  document.addEventListener("selectionchange", () => {
    const place = selection();
    byId("add-label").textContent = place ? `Add “${textOf(place).slice(0, 40)}” as a mention` : "Add a missed mention";
    byId("add").classList.toggle("primary", Boolean(place));
  });
  byId("add").addEventListener("pointerdown", (event) => event.preventDefault()); // keeps the selection

  for (const delivery of [...waiting(urls.answers), ...refused(urls.answers)]) Object.assign(entities, delivery.entities);
  page.load(initialState, pendingAnswers());
  showSaving(page);
  requestAnimationFrame(() => setTimeout(showWholeDebate, 50));
  return syncWithServer(page);
}

function listenForKeys(actions, panel) {
  document.addEventListener("keydown", (event) => {
    if (document.querySelector("dialog[open]")) {
      if (["?", "g"].includes(event.key)) document.querySelector("dialog[open]").close();
      return;
    }
    if (event.target.matches("input:not([type=checkbox]), textarea") && event.key !== "Escape") return;
    if (event.key === "Enter" && event.target.matches("button, a, summary")) return;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const name = isShortcut ? key === "z" && !event.shiftKey && !event.altKey && "undo" : KEYS[key];
    // By position, because the top row of an AZERTY keyboard types & é " unless Shift is held.
    const digit = !name && !isShortcut && (key.match(/^[1-9]$/) ?? event.code.match(/(?<=^Digit)[1-9]$/))?.[0];
    if (!digit && !actions[name]) return;
    event.preventDefault();
    if (event.repeat && !["previous", "next"].includes(name)) return; // a held key must not answer a whole scene
    if (digit) panel.pick(Number(digit) - 1);
    else if (name === "enter" && panel.ticked) panel.confirmSeveral();
    else actions[name]();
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
        if (delivered === before && pending.length <= pendingAnswers().length) page.load(state, pendingAnswers());
        else isWanted = true;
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
  outbox.addEventListener("change", () => {
    page.draw();
    showSaving(page);
  });
  // Back, a reload just after a key, and other windows can all leave this page behind the server.
  for (const type of ["pageshow", "focus"]) addEventListener(type, () => send().then(refresh));
  return refresh;
}

export function showSaving(page) {
  const deliveries = waiting(urls.answers);
  const count = deliveries.flatMap((delivery) => delivery.answers).length;
  const status = byId("saving");
  const isStuck = deliveries.length > 0 && Boolean(outbox.trouble);
  status.textContent = !deliveries.length ? "Saved" : isStuck ? `${count || "Submission"} not saved` : "Saving…";
  status.className = `tag ${isStuck ? "bad" : deliveries.length ? "" : "good"}`;

  const notices = refused(urls.answers).map((delivery) => refusalNotice(delivery, page));
  if (isStuck) {
    const login = outbox.trouble === "login" && make("a", { href: urls.login }, "Log in");
    notices.push(notice(`${count ? plural(count, "answer") : "Your submission is"} not saved. ${DELIVERY_ERRORS[outbox.trouble]} `, login));
  }
  const text = (nodes) => Array.from(nodes, (node) => node.textContent).join();
  if (text(notices) !== text(byId("notices").children)) byId("notices").replaceChildren(...notices);
}

const notice = (...children) => make("p", { className: "notice warning" }, ...children);

function refusalNotice(delivery, page) {
  const answers = delivery.answers.filter(({ key }) => delivery.refused[key]);
  const reason = delivery.refused[answers[0].key];
  const button = (label, andThen) =>
    make("button", {
      textContent: label,
      onclick() {
        discard(delivery);
        andThen?.();
        showSaving(page);
      },
    });
  const again = () => page.giveAgain(answers);
  return notice(
    `“${textOf(answers[0])}” ${REFUSALS[reason]}, so your answer (${describe(answers[0])}) does not count. `,
    reason === "conflict" && button("Use mine", again),
    " ",
    button("Leave it"),
  );
}
