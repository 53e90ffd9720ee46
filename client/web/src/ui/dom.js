// The page is drawn anew from its state after every event, and Preact applies only the differences. So focus and running
// animations survive. A string is always set as text: nothing here parses markup.

import { createElement, Fragment, isValidElement } from "preact";

/** @typedef {Record<string, any>} Props */
/** @typedef {import("preact").VNode<Props>} VNode */
/** @typedef {VNode | string | false | null | undefined | Child[]} Child */

const LEAVING_MS = 700;

/** @type {{draw: () => void, failed: (error: unknown) => void}} */
let hooks = { draw() {}, failed() {} };
let redrawScheduled = false;

/**
 * Describe an element, as in `h("button.big", {onclick}, "Play")`. The props may be left out. They are Preact's, but
 * `class` may be a list, and each handler is followed by a redraw. A `ref` is called with a new element, and with null
 * when that goes. It must be the same function in every drawing, or each redraw calls it again.
 * @param {string} selector
 * @param {(Props | Child)[]} rest
 * @returns {VNode}
 */
export function h(selector, ...rest) {
  const hasProps = rest[0]?.constructor === Object && !isValidElement(rest[0]);
  const [given, ...children] = /** @type {[Props, ...Child[]]} */ (hasProps ? rest : [{}, ...rest]);
  const [tag, ...classes] = selector.split(".");
  /** @type {Props} */
  const props = { ...given, class: [...classes, given.class].flat().filter(Boolean).join(" ") || undefined };
  for (const [name, handler] of Object.entries(given)) {
    if (name.startsWith("on")) props[name] = (/** @type {Event} */ event) => attempt(() => handler(event));
  }
  // A browser that translates the page swaps text nodes for its own, so Preact would go on changing nodes that are gone.
  // Setting `textContent` replaces whatever is there.
  if (children.length === 1 && typeof children[0] === "string") props.textContent = children[0];
  else props.children = children.map(keyed);
  return createElement(tag || "div", props);
}

/**
 * Group several children into one node. Preact skips a group that is the same object as in the last drawing.
 * @param {Child[]} children
 * @returns {VNode}
 */
export const group = (children) => createElement(Fragment, null, children.map(keyed));

/**
 * Give a child without a key its position as the key. Otherwise Preact might turn one button into its neighbour, under
 * a finger or the focus. A text beside other children gets an element of its own, which has no style.
 * @param {Child} child
 * @param {number} position
 */
function keyed(child, position) {
  if (!child) return null;
  const node = typeof child === "string" ? h("plain-text", child) : Array.isArray(child) ? group(child) : child;
  node.key ??= `#${position}`;
  return node;
}

/** @type {(element: Element | null | undefined) => void} A `ref` that brings its element into view. */
export const reveal = (element) => element?.scrollIntoView({ block: "nearest" });

/** @type {(element: Element) => () => void} A `ref`. When its element goes, a copy with the class `leaving` stays for a moment. */
export const fadeOut = (element) => () => {
  const copy = /** @type {Element} */ (element.cloneNode(true));
  copy.classList.add("leaving");
  element.before(copy);
  setTimeout(() => copy.remove(), LEAVING_MS);
};

/** @param {typeof hooks} given How to draw the whole page, and how to report what an event handler threw. */
export function startDrawing(given) {
  hooks = given;
  redraw();
}

export function redraw() {
  if (redrawScheduled) return;
  redrawScheduled = true;
  queueMicrotask(() => {
    redrawScheduled = false;
    hooks.draw();
  });
}

/**
 * Run a function, sync or async, that changes the state. Redraw, and report what it throws.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    const result = work();
    redraw();
    await result;
  } catch (error) {
    hooks.failed(error);
  }
  redraw();
}
