// The list in which one choice answers all open phrases with the same words, in this scene and in the others.

import { byId, make, plural, setChildren, setText } from "./dom.js";

const list = byId("twins");

export class SameWords {
  rows = null; // while the list is shown. It does not change under the reader's eyes.
  cursor = 0;

  constructor(onChange) {
    list.addEventListener("change", ({ target }) => {
      this.cursor = Number(target.value);
      this.rows[this.cursor].isTicked = target.checked;
      onChange();
    });
  }

  get ticked() {
    return this.rows?.filter((row) => row.isTicked) ?? [];
  }

  // Each row has its phrase's `id`, `context`, `where`, `isTicked`, and perhaps a `doubt`.
  open(rows) {
    Object.assign(this, { rows, cursor: 0 });
    const items = rows.map(({ id, context, where, doubt, isTicked }, at) => {
      const box = make("input", { type: "checkbox", value: at, checked: isTicked });
      box.dataset.twin = id;
      const hint = make("span", { className: "hint" }, [where, doubt].filter(Boolean).join(" · "));
      return make("li", {}, make("label", {}, box, make("span", {}, ...context, hint)));
    });
    setChildren(list, []);
    list.append(...items);
    list.scrollTop = 0;
  }

  close() {
    this.rows = null;
  }

  move(by) {
    if (!this.rows) return;
    this.cursor = (this.cursor + by + this.rows.length) % this.rows.length;
    this.draw();
    list.children[this.cursor].scrollIntoView({ block: "nearest" });
    if (list.contains(document.activeElement)) list.children[this.cursor].querySelector("input").focus(); // Space goes to the focus
  }

  toggle() {
    if (this.rows) list.children[this.cursor].querySelector("input").click();
  }

  draw() {
    byId("same-words").hidden = !this.rows;
    if (!this.rows) return setChildren(list, []);
    setText(byId("twins-count"), `Your choice answers this phrase and ${plural(this.ticked.length, "other")}.`);
    for (const [at, item] of Array.from(list.children).entries()) item.classList.toggle("cursor", at === this.cursor);
  }
}
