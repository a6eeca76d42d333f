// What every page can ask for in its mark-up.

// Loading afresh would cancel a link or form that is on its way. A download also counts as leaving, hence the limit.
const LEAVING_MS = 10_000;
let leftAt = -Infinity;
if (document.querySelector("[data-live]")) addEventListener("beforeunload", () => (leftAt = Date.now()));

// While the page has an element with data-live, fetch the page again and swap that element in.
// Once the server leaves the attribute out, the work is over and the whole page is loaded afresh.
// So it is when the attribute's value changes, as it does when work that was waiting begins.
async function follow() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  try {
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const next = page.querySelector("[data-live]");
    const isSameStage = next?.dataset.live === live.dataset.live;
    if (!isSameStage && Date.now() - leftAt > LEAVING_MS) return location.replace(response.url);
    if (isSameStage && next.innerHTML !== live.innerHTML) live.replaceWith(next);
  } catch {
    // The server is away for a moment.
  }
  setTimeout(follow, 700);
}
setTimeout(follow, 300);

document.addEventListener("click", async ({ target }) => {
  const copy = target.closest("[data-copy]");
  if (copy) {
    await navigator.clipboard.writeText(copy.dataset.copy);
    copy.textContent = "Copied";
  }
});

// The second click of a double click would act twice, or find a one-time link used and drop the login that the first got.
const DOUBLE_CLICK_MS = 1000;
const pressed = new WeakMap();
document.addEventListener("submit", (event) => {
  const button = event.submitter ?? event.target;
  const isRepeat = event.target.getAttribute("method") === "post" && Date.now() - pressed.get(button) < DOUBLE_CLICK_MS;
  const question = button.dataset.confirm;
  if (isRepeat || (question && !confirm(question))) event.preventDefault();
  else pressed.set(button, Date.now());
});
