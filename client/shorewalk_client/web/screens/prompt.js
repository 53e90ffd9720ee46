// The two cards of the playing screen: what is going on, and what needs an answer.

import { h } from "../ui/dom.js";

/** @import {Child} from "../ui/dom.js" */

/**
 * @param {Child} drawing
 * @param {string} words
 * @param {{small?: string | false, lively?: boolean, wordy?: boolean, more?: Child}} extras
 */
export function status(drawing, words, { small, lively, wordy, more } = {}) {
  // Many words may have to scroll, and a keyboard can only scroll what it can reach.
  const text = h("p", { tabindex: wordy && 0 }, h("strong", {}, words), small && h("small", {}, small));
  return h(".status", { class: [lively && "lively", wordy && "wordy"] }, drawing, text, more);
}

/**
 * @param {string} name Tells one prompt from the next, so that a tap meant for one never answers another.
 * @param {Child} drawing
 * @param {string} words
 * @param {Child[]} buttons
 */
export function prompt(name, drawing, words, ...buttons) {
  const question = h("p", {}, drawing, h("span", {}, words));
  return h(".prompt", { key: name, role: "group", "aria-label": words }, question, h(".answers", {}, buttons));
}
