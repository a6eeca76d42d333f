// Answers wait here until the server has committed them. They survive a reload, a closed browser and a new login.
// Each has a key of its own, so the server stores it once however often, and from however many windows, it is sent.

const user = document.querySelector("meta[name=browser-key]").content;
const PREFIX = `tellers:${user}:`;
const RETRY_MS = 2000;
const TIMEOUT_MS = 15000;

const unstored = new Map(); // what the browser refused to keep: sent all the same, but lost with this page
const fromHere = new Set(); // the ids of the parcels that this page posted
let followsLink = false;
let sending = null;
let retry = null;

export const outbox = Object.assign(new EventTarget(), { trouble: null });

export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

function stored() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const parcels = keys.filter((key) => !unstored.has(key)).map((key) => JSON.parse(localStorage.getItem(key)));
  return [...parcels.filter(Boolean), ...unstored.values()].sort((one, other) => one.order - other.order);
}

function keep(parcel) {
  try {
    localStorage.setItem(parcel.id, JSON.stringify(parcel));
    unstored.delete(parcel.id);
  } catch {
    unstored.set(parcel.id, parcel);
  }
}

export function discard(parcel) {
  localStorage.removeItem(parcel.id);
  unstored.delete(parcel.id);
}

export const waiting = (url) => stored().filter((parcel) => !parcel.refused && (!url || parcel.url === url));

// Answers that arrived but do not count. They stay until their author has been told.
export const refused = (url) => stored().filter((parcel) => parcel.refused && (!url || parcel.url === url));

export function post(url, content) {
  const order = Math.max(Date.now(), ...stored().map((parcel) => parcel.order + 1));
  const id = PREFIX + newKey();
  fromHere.add(id);
  keep({ id, order, url, page: location.pathname, answers: [], ...content });
  send();
}

export function send() {
  clearTimeout(retry);
  sending ??= drain().finally(() => {
    sending = null;
    if (waiting().length) retry = setTimeout(send, outbox.trouble ? RETRY_MS : 0);
    outbox.dispatchEvent(new Event("change"));
  });
  return sending;
}

async function drain() {
  const blocked = new Set(); // the parcels of one scene go in order, or not at all
  let trouble = null;
  for (let parcel; (parcel = waiting().find(({ url }) => !blocked.has(url))); ) {
    const problem = await deliver(parcel);
    if (problem) blocked.add(parcel.url);
    trouble ??= problem;
  }
  outbox.trouble = trouble;
}

async function deliver(parcel) {
  let reply;
  try {
    const response = await fetch(parcel.url, {
      method: "POST",
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: { "Content-Type": "application/json", "X-CSRFToken": document.cookie.match(/tellers_csrf=(\w+)/)?.[1] },
      body: JSON.stringify({ user, answers: parcel.answers, submit: Boolean(parcel.submit) }),
    });
    if (response.type === "opaqueredirect" || response.status === 403) return "login";
    if (response.status === 404) return "forbidden";
    if (response.status === 400) reply = { refused: Object.fromEntries(parcel.answers.map(({ key }) => [key, "invalid"])) };
    else if (response.ok) reply = await response.json();
    else return "offline";
  } catch {
    return "offline";
  }
  if (Object.keys(reply.refused).length) {
    keep({ ...parcel, refused: reply.refused });
    // Submitting could freeze the scene before its annotator has seen what went wrong.
    waiting(parcel.url).filter(({ submit }) => submit).forEach(discard);
  } else discard(parcel);
  outbox.dispatchEvent(new CustomEvent("delivered", { detail: { parcel, reply } }));
  return null;
}

export const TROUBLES = {
  offline: "The server cannot be reached. They wait in this browser and go out by themselves.",
  login: "You are logged out. They wait in this browser and go out when you have logged in again.",
  forbidden: "You no longer have a seat in their project. They wait in this browser in case you get it back.",
};

addEventListener("online", send);
addEventListener("storage", () => outbox.dispatchEvent(new Event("change")));

// A private window forgets what it stored when it closes, and a page cannot tell that it is in one.
// A link within Tellers keeps the window, so it needs no warning.
addEventListener("click", ({ target }) => {
  followsLink = target.closest?.("a[href]")?.origin === location.origin;
  setTimeout(() => (followsLink = false), 500);
});
addEventListener("beforeunload", (event) => {
  const isStuck = outbox.trouble === "offline" || outbox.trouble === "login";
  const isUnsent = waiting().some(({ id }) => isStuck || fromHere.has(id));
  if (unstored.size || (isUnsent && !followsLink)) event.preventDefault();
});
