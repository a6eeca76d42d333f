// Elements are built from text nodes only, so nothing that a user wrote can become mark-up.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Children that have not changed stay, so that a redraw takes no focus away and swallows no click.
export function setChildren(parent, nodes) {
  for (const [at, node] of nodes.entries()) {
    const old = parent.childNodes[at];
    if (!old) parent.append(node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  }
  while (parent.childNodes.length > nodes.length) parent.lastChild.remove();
}

export const setText = (element, text) => setChildren(element, text ? [new Text(text)] : []);
