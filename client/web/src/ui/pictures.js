// The drawings in the SVG files. Each use is a copy, so that style sheets can colour and move its parts.

import { h } from "./dom.js";

/** @import {Props, VNode} from "./dom.js" */

const CRESTS = 40;

/** @type {Map<string, VNode>} */
const symbols = new Map();

/** @param {Document} file */
export function addPictures(file) {
  for (const symbol of file.querySelectorAll("symbol")) symbols.set(symbol.id, vnodeOf(symbol));
}

/** @param {string} name */
export const hasPicture = (name) => symbols.has(name);

/**
 * A picture is hidden from screen readers, so the element around it needs a label.
 * @param {string} name
 * @param {Props} props
 */
export function picture(name, props = {}) {
  const symbol = symbols.get(name);
  if (!symbol) throw new Error(`There is no picture "${name}".`);
  const classes = [symbol.props.class, `is-${name}`, props.class].flat();
  const own = { key: name, viewBox: symbol.props.viewBox, "aria-hidden": true };
  return h("svg.picture", { ...own, ...props, class: classes }, symbol.children);
}

/** The water's edge, and the sea beyond it. */
export function drawShore() {
  const d = `M0 12${"q25 -14 50 0t50 0".repeat(CRESTS)}V60H0Z`;
  const crest = (/** @type {string} */ layer) =>
    h(
      ".crest",
      { class: layer },
      h("svg", { viewBox: `0 0 ${CRESTS * 100} 60`, "aria-hidden": true }, h("path", { d })),
    );
  return h(
    ".sea",
    ["wet", "foam", "shallow", "open", "deep"].map(crest),
    picture("fish"),
    picture("fish", { key: "second" }),
  );
}

/**
 * @param {Element} element
 * @returns {VNode}
 */
function vnodeOf(element) {
  const props = Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
  return { tag: element.localName, props, children: [...element.children].map(vnodeOf) };
}
