// No key or click may act on something that was not on the screen when the person decided.
// What their own key brings up they expect, so it takes the next key at once. What arrives by itself takes none for a moment.

const REPLACED_MS = 1000; // the person may have decided on what stood there before
const APPEARED_MS = 250; // nobody reads and reacts faster
const DOUBLE_TAP_MS = 300;
const TYPING_MS = 2000;
const FINGER_PX = 30;

const panel = document.getElementById("panel");
const blockedUntil = new Map(); // by key, or by button
let meanings = () => ({});
let lastTap = null;
let typedAt = -Infinity;
let timer = null;

// `describe` gives, for each key, a text that differs whenever the key would do something else.
export function watchKeys(describe) {
  meanings = describe;
}

function snapshot() {
  const keys = meanings();
  const buttons = Array.from(panel.querySelectorAll("button"), (button) => {
    const { top, left, height } = button.getBoundingClientRect();
    return [button, height && `${top} ${left} ${keys.phrase} ${button.textContent}`];
  });
  return new Map([...Object.entries(keys), ...buttons]);
}

// Make a change that the person did not cause: a poll, a reply, search results.
export function unasked(change, { isExpected = false } = {}) {
  const before = snapshot();
  change();
  for (const [target, meaning] of snapshot()) {
    const was = before.get(target);
    const isReplaced = was || typeof target !== "string"; // a new button may stand where another stood
    if (meaning && meaning !== was) block(target, isReplaced && !isExpected ? REPLACED_MS : APPEARED_MS);
  }
}

export function block(target, milliseconds = APPEARED_MS) {
  const now = performance.now();
  for (const [other, until] of blockedUntil) if (until < now) blockedUntil.delete(other);
  blockedUntil.set(target, Math.max(now + milliseconds, blockedUntil.get(target) ?? 0));
  panel.dataset.changing = "";
  clearTimeout(timer);
  timer = setTimeout(() => delete panel.dataset.changing, Math.max(...blockedUntil.values()) - now + 1);
}

// By the time of the key or click itself, which a busy browser may hand over much later.
export const isUnseen = (target, { timeStamp }) => timeStamp < blockedUntil.get(target);

// Typing that was meant for a field must not run as commands, if the field did not open or has gone meanwhile.
export function expectTyping({ timeStamp }) {
  typedAt = timeStamp;
}

// Call it for every key. A pause, a click, or a key that is no part of a word ends the typing.
export function isStrayTyping(event, isInField) {
  if (["Shift", "CapsLock", "AltGraph"].includes(event.key)) return false;
  const isLetter = (event.key.length === 1 && !event.ctrlKey && !event.metaKey) || ["Backspace", "Delete", "Dead"].includes(event.key);
  const isStray = !isInField && (isLetter || event.key === "Enter") && event.timeStamp - typedAt < TYPING_MS;
  typedAt = isLetter && (isInField || isStray) ? event.timeStamp : -Infinity;
  return isStray;
}

addEventListener("pointerdown", () => (typedAt = -Infinity));

// Safari counts no taps, so a double tap is known by its time and place.
export function isSecondClick({ detail, timeStamp, clientX, clientY }, isTouch) {
  const first = lastTap;
  lastTap = isTouch ? { timeStamp, clientX, clientY } : null;
  const isNear = isTouch && first && Math.hypot(clientX - first.clientX, clientY - first.clientY) < FINGER_PX;
  return detail > 1 || Boolean(isNear && timeStamp - first.timeStamp < DOUBLE_TAP_MS);
}
