// The drawings in the SVG files. Each use is a copy, so that style sheets can colour and move its parts.

import { group, h } from "./dom.js";

/** @import {Props, VNode} from "./dom.js" */

const CRESTS = 40;

/** @type {Map<string, {viewBox: string | null, class: string | null, parts: VNode}>} */
const symbols = new Map();

/** @param {Document} file */
export function addPictures(file) {
  for (const symbol of file.querySelectorAll("symbol")) {
    const parts = group(partsOf(symbol));
    symbols.set(symbol.id, { viewBox: symbol.getAttribute("viewBox"), class: symbol.getAttribute("class"), parts });
  }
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
  const classes = [symbol.class, `is-${name}`, props.class].flat();
  const own = { key: name, viewBox: symbol.viewBox, "aria-hidden": true };
  return h("svg.picture", { ...own, ...props, class: classes }, symbol.parts);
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
 * @returns {VNode[]}
 */
function partsOf(element) {
  return [...element.children].map((part) => {
    const props = Object.fromEntries([...part.attributes].map(({ name, value }) => [name, value]));
    return h(part.localName, props, ...partsOf(part));
  });
}
