// On pages without a workbench: send what is left over, and say so if that fails.

import { make, plural } from "./dom.js";
import { DELIVERY_ERRORS, outbox, refused, send, waiting } from "./outbox.js";

const notices = make("div", { role: "status" });
document.querySelector("main").prepend(notices);
const hadWork = waiting().length > 0;

outbox.addEventListener("change", () => {
  if (hadWork && !waiting().length) return location.reload();
  const unsaved = waiting().flatMap((delivery) => delivery.answers).length;
  const notice = (...children) => make("p", { className: "notice warning" }, ...children);
  const pages = [...new Set(refused().map((delivery) => delivery.page))];
  notices.replaceChildren(
    ...pages.map((href) => notice("An answer of yours arrived but does not count. ", make("a", { href }, "See why"))),
  );
  if (unsaved && outbox.trouble) notices.append(notice(`${plural(unsaved, "answer")} not saved. ${DELIVERY_ERRORS[outbox.trouble]}`));
});
send();
