// The drawings in pictures/*.svg. Each use is a copy, so that style sheets can colour and move its parts.

import { h } from "./dom.js";

/** @import {Props, VNode} from "./dom.js" */

const FILES = ["beach", "park", "gestures", "icons"];

/** @type {Map<string, VNode>} */
const symbols = new Map();

export async function loadPictures() {
  for (const file of await Promise.all(FILES.map((name) => loadSvg(`pictures/${name}.svg`)))) {
    for (const symbol of file.querySelectorAll("symbol")) symbols.set(symbol.id, vnodeOf(symbol));
  }
}

/**
 * A picture is decoration to a screen reader: whatever holds it carries the words.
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

/**
 * Unlike DOMParser, this needs no exception to the policy that forbids turning strings into markup.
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
