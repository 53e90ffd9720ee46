// The two cards of the playing screen: what is going on, and what needs an answer.

import { h } from "../ui/dom.js";
import { withNamesCut } from "../ui/names.js";
import { speak, speakOnChange } from "../ui/speech.js";

/** @import {Child} from "../ui/dom.js" */

/**
 * @param {Child} drawing
 * @param {string} words
 * @param {{small?: string | false, advice?: string | false, highlighted?: boolean, long?: boolean, more?: Child, room?: import("../types.js").View}} extras
 *   `advice` is for a newcomer, and `room` has the members whom the words may name.
 */
export function status(drawing, words, { small, advice, highlighted, long, more, room } = {}) {
  // Only what asks something of the player is spoken, and advice only once.
  speakOnChange("status", highlighted || long ? words : "");
  if (advice) speakOnChange("advice", advice);
  const cut = (/** @type {string} */ sentence) => (room ? withNamesCut(sentence, room) : sentence);
  // A long text may scroll, and the keyboard can scroll only an element that takes the focus.
  const text = h(
    "p",
    { tabindex: long && 0 },
    h("strong", cut(words)),
    small && h("small", cut(small)),
    advice && h("small", advice),
  );
  return h(".status", { class: [highlighted && "highlighted", long && "long"] }, drawing, text, more);
}

/** @param {Element | null} element */
const readAloud = (element) => element && speak(element.textContent ?? "");

/**
 * @param {string} name The prompt's key. A new prompt gets new elements, so a tap begun on one never answers another.
 * @param {Child} drawing
 * @param {Child} words
 * @param {Child[]} buttons
 */
export function prompt(name, drawing, words, ...buttons) {
  const question = h("p", drawing, h("span", { id: "question", ref: readAloud }, words));
  return h(".prompt", { key: name, role: "group", "aria-labelledby": "question" }, question, h(".answers", buttons));
}
