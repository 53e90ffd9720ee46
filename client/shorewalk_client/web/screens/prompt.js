// The two cards of the playing screen: what is going on, and what needs an answer.

import { h } from "../ui/dom.js";
import { speak, speakOnChange } from "../ui/speech.js";

/** @import {Child} from "../ui/dom.js" */

/**
 * @param {Child} drawing
 * @param {string} words
 * @param {{small?: string | false, advice?: string | false, highlighted?: boolean, long?: boolean, more?: Child}} extras `advice` is for a newcomer.
 */
export function status(drawing, words, { small, advice, highlighted, long, more } = {}) {
  // Only what asks something of the player is spoken, and advice only once.
  speakOnChange("status", highlighted || long ? words : "");
  if (advice) speakOnChange("advice", advice);
  // A long text may scroll, and the keyboard can scroll only an element that takes the focus.
  const text = h(
    "p",
    { tabindex: long && 0 },
    h("strong", words),
    small && h("small", small),
    advice && h("small", advice),
  );
  return h(".status", { class: [highlighted && "highlighted", long && "long"] }, drawing, text, more);
}

/**
 * @param {string} name Its key: a new prompt gets new elements, so a tap begun on one never answers another.
 * @param {Child} drawing
 * @param {string} words
 * @param {Child[]} buttons
 */
export function prompt(name, drawing, words, ...buttons) {
  const mounted = () => speak(words);
  const question = h("p", drawing, h("span", words));
  return h(".prompt", { key: name, role: "group", "aria-label": words, mounted }, question, h(".answers", buttons));
}
