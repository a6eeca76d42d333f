// The order in which the workbench offers candidates. It learns from the annotator's own answers, and from nobody else's.

import { answers, state } from "./own_answers.js";
import { entities } from "./panel.js";
import { mentionOf, wordsOf } from "./text.js";

// Whether these words call a person by something else than their name. Who that is differs from debate to debate.
export function isOffice(words, uri) {
  const { type, label = "" } = entities[uri] ?? {};
  const tokens = (name) => name.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").match(/\p{L}+/gu) ?? [];
  const [given, ...surnames] = label.split(" (")[0].split(/[\s-]+/).filter((word) => /^\p{Lu}/u.test(word));
  const names = tokens((surnames.length ? surnames : [given]).join(" ")).filter((word, at, all) => word.length > 3 || at === all.length - 1);
  return type === "person" && !tokens(words).some((word) => names.includes(word));
}

// One's own earlier choices for these words come first. A person from another debate gives way to a namesake in this one.
export function candidatesOf(phrase, mention, lookedUp) {
  const words = wordsOf(mention);
  const offered = [...(phrase.candidates ?? []), ...lookedUp];
  const leads = (choice) => choice.leads || (!isOffice(words, choice.uri) && entities[phrase.candidates?.[0]]?.type !== "person");
  const inScene = [...answers].filter(([id, last]) => id !== phrase.id && last.uris.length && wordsOf(mentionOf(last)) === words);
  const earlier = state.earlier.filter((choice) => choice.text.toLowerCase() === words).reverse();
  const leading = [...inScene.reverse().flatMap(([, last]) => last.uris), ...earlier.filter(leads).map(({ uri }) => uri)];
  const own = answers.get(phrase.id)?.uris ?? [];
  return [...new Set([...(phrase.answer ? [] : own), ...leading, ...offered, ...earlier.map(({ uri }) => uri), ...own])];
}
