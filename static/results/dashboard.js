// The figure answers the pointer and the focus, and the list of systems can be put in another order.

const plot = document.querySelector(".plot");
const list = document.querySelector("#order");

function point({ target }) {
  const system = target.closest("[data-system]")?.dataset.system;
  for (const mark of plot.querySelectorAll("[data-system]")) {
    mark.classList.toggle("faded", Boolean(system) && mark.dataset.system !== system);
  }
  const tip = plot.querySelector(".tip");
  const mark = target.closest(".plot svg a");
  tip.hidden = !mark;
  if (!mark) return;
  const [box, frame] = [mark.getBoundingClientRect(), plot.getBoundingClientRect()];
  tip.textContent = mark.getAttribute("aria-label");
  tip.style.left = `${Math.max(box.x + box.width / 2 - frame.x, tip.offsetWidth / 2)}px`;
  tip.style.top = `${box.y - frame.y}px`;
}

let latest;

async function tryOrder() {
  const order = Array.from(list.querySelectorAll(":checked"), (box) => box.value).join(",");
  const [page, source] = [location.href, list.dataset.address].map((address) => new URL(address, location.href));
  for (const url of [page, source]) url.searchParams.set("order", order);
  history.replaceState(null, "", page);

  const request = (latest = fetch(source).then((response) => response.text()));
  const html = await request.catch(() => "");
  if (request !== latest) return;
  const tried = new DOMParser().parseFromString(html, "text/html").querySelector("#tried");
  // Logged out, or the server is away: the page itself will say which, and stale figures must not stay.
  if (!tried) return location.reload();
  document.querySelector("#tried").replaceWith(tried);
  const pointer = document.querySelector("#pointer");
  pointer.toggleAttribute("hidden", !tried.dataset.at);
  if (tried.dataset.at) pointer.setAttribute("transform", `translate(${tried.dataset.at})`);
}

// Its neighbour moves, so that the item keeps the focus and the pointer.
function move(item, step) {
  if (step < 0 && item.previousElementSibling) item.after(item.previousElementSibling);
  if (step > 0 && item.nextElementSibling) item.before(item.nextElementSibling);
}

// To move a system is to ask what it does there.
function settle(item) {
  item.querySelector("input").checked = true;
  tryOrder();
}

function drag(event) {
  const item = event.target.closest("li");
  if (!item || event.button || event.target.closest("input, button")) return;
  const start = Array.from(list.children).indexOf(item);
  const middle = (other) => other.getBoundingClientRect().top + other.offsetHeight / 2;
  item.setPointerCapture(event.pointerId);
  item.classList.add("dragged");
  item.onpointermove = ({ clientY }) => {
    while (item.previousElementSibling && clientY <= middle(item.previousElementSibling)) move(item, -1);
    while (item.nextElementSibling && clientY >= middle(item.nextElementSibling)) move(item, 1);
  };
  item.onlostpointercapture = () => {
    item.onpointermove = null;
    item.classList.remove("dragged");
    if (list.children[start] !== item) settle(item);
  };
}

if (plot) {
  for (const type of ["pointerover", "focusin"]) document.addEventListener(type, point);
}

if (list) {
  list.addEventListener("pointerdown", drag);
  list.addEventListener("change", ({ target }) => {
    if (list.querySelector(":checked")) tryOrder();
    else target.checked = true; // an order needs a system
  });
  list.addEventListener("click", ({ target }) => {
    if (!target.dataset.step) return;
    move(target.closest("li"), Number(target.dataset.step));
    settle(target.closest("li"));
  });
  list.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    move(event.target.closest("li"), step);
    settle(event.target.closest("li"));
  });
}
