// Answers wait here until the server has committed them. They survive a reload, a closed browser and a new login.
// Each has a key of its own, so the server stores it once however often, and from however many windows, it is sent.

export const user = document.querySelector("meta[name=browser-key]").content;
const PREFIX = `tellers:${user}:`;
const RETRY_MS = 2000;
const TIMEOUT_MS = 15000;

const unstored = new Map(); // what the browser refused to keep: sent all the same, but lost with this page
const fromHere = new Set(); // the ids of the deliveries that this page posted
let followsLink = false;
let sending = null;
let retry = null;

export const outbox = Object.assign(new EventTarget(), { trouble: null });

export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

function stored() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  const deliveries = keys.filter((key) => !unstored.has(key)).map((key) => JSON.parse(localStorage.getItem(key)));
  return [...deliveries.filter(Boolean), ...unstored.values()].sort((one, other) => one.order - other.order);
}

function keep(delivery) {
  try {
    localStorage.setItem(delivery.id, JSON.stringify(delivery));
    unstored.delete(delivery.id);
  } catch {
    unstored.set(delivery.id, delivery);
  }
}

function discard(delivery) {
  localStorage.removeItem(delivery.id);
  unstored.delete(delivery.id);
}

export const waiting = (url) => stored().filter((delivery) => !delivery.refused && (!url || delivery.url === url));

// Answers that arrived but do not count. They stay until their author has been told.
export const refused = (url) => stored().filter((delivery) => delivery.refused && (!url || delivery.url === url));

// Returns whether a submission of the scene was still waiting.
export function withdrawSubmission(url) {
  const submissions = waiting(url).filter(({ submit }) => submit);
  submissions.forEach(discard);
  return submissions.length > 0;
}

// Take answers off the list of those that their author must be told about.
export function dismiss(url, isDone) {
  for (const delivery of refused(url)) {
    const left = delivery.answers.filter((answer) => delivery.refused[answer.key] && !isDone(answer));
    if (!left.length) discard(delivery);
    else if (left.length < delivery.answers.length) keep({ ...delivery, answers: left });
  }
}

export function post(url, content) {
  const order = Math.max(Date.now(), ...stored().map((delivery) => delivery.order + 1));
  const id = PREFIX + newKey();
  fromHere.add(id);
  keep({ id, order, url, page: location.pathname, answers: [], ...content });
  send();
}

export function send() {
  clearTimeout(retry);
  sending ??= deliverAll().finally(() => {
    sending = null;
    if (waiting().length) retry = setTimeout(send, outbox.trouble ? RETRY_MS : 0);
    outbox.dispatchEvent(new Event("change"));
  });
  return sending;
}

async function deliverAll() {
  const blocked = new Set(); // the deliveries of one scene go in order, or not at all
  let trouble = null;
  for (let delivery; (delivery = waiting().find(({ url }) => !blocked.has(url))); ) {
    const problem = await deliver(delivery);
    if (problem) blocked.add(delivery.url);
    trouble ??= problem;
  }
  outbox.trouble = trouble;
}

async function deliver(delivery) {
  let reply;
  try {
    const response = await fetch(delivery.url, {
      method: "POST",
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": document.cookie.match(/tellers_csrf=(\w+)/)?.[1],
        "X-Tellers-Page": "annotation", // a release asks who gave the answers that come without this
      },
      body: JSON.stringify({ user, answers: delivery.answers, submit: Boolean(delivery.submit) }),
    });
    if (response.type === "opaqueredirect" || response.status === 403) return "login";
    if (response.status === 404) return "forbidden";
    if (response.status === 400) reply = { refused: Object.fromEntries(delivery.answers.map(({ key }) => [key, "invalid"])) };
    else if (response.ok) reply = await response.json();
    else return "offline";
  } catch {
    return "offline";
  }
  if (Object.keys(reply.refused).length) {
    keep({ ...delivery, refused: reply.refused });
    // Submitting could freeze the scene before its annotator has seen what went wrong.
    withdrawSubmission(delivery.url);
  } else discard(delivery);
  outbox.dispatchEvent(new CustomEvent("delivered", { detail: { delivery, reply } }));
  return null;
}

export const DELIVERY_ERRORS = {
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
