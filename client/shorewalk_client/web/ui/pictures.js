// The drawings in the SVG files. Each use is a copy, so that style sheets can colour and move its parts.

import { GAMES } from "../game-registry.js";
import { h } from "./dom.js";

/** @import {Props, VNode} from "./dom.js" */

const SHARED_FILES = ["pictures/gestures.svg", "pictures/icons.svg"];
const CRESTS = 40;

/** @type {Map<string, VNode>} */
const symbols = new Map();

export async function loadPictures() {
  const addresses = [...SHARED_FILES, ...GAMES.map(({ name }) => `${name}/pictures.svg`)];
  for (const file of await Promise.all(addresses.map(loadSvg))) {
    for (const symbol of file.querySelectorAll("symbol")) symbols.set(symbol.id, vnodeOf(symbol));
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
 * Not `fetch` and `DOMParser`, which the content security policy's Trusted Types rule would refuse.
 * @param {string} address
 * @returns {Promise<Document>}
 */
function loadSvg(address) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("GET", address);
    request.onloadend = () => (request.responseXML ? resolve(request.responseXML) : reject(new Error(address)));
    request.send();
  });
}

/**
 * @param {Element} element
 * @returns {VNode}
 */
function vnodeOf(element) {
  const props = Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));
  return { tag: element.localName, props, children: [...element.children].map(vnodeOf) };
}
