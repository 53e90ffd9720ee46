// A small virtual DOM. The page is redrawn from its state after every event, and only the differences are applied.
// So focus and running animations survive. A string is always set as text: nothing here parses markup.

/** @typedef {Record<string, any>} Props */
/** @typedef {{tag: string, props: Props, children: Child[]}} VNode */
/** @typedef {VNode | string | false | null | undefined | Child[]} Child */

const SVG = "http://www.w3.org/2000/svg";
const LEAVING_MS = 700;
// The browser changes these properties itself on a tap, so every redraw sets them again from the state.
const INPUT_STATE = ["checked", "selected"];

/** @type {WeakMap<Node, {id: string, vnode: VNode | string}>} */
const drawn = new WeakMap();
/** @type {WeakMap<Element, string>} The text that was last drawn directly in an element. */
const wording = new WeakMap();
/** @type {{draw: () => void, failed: (error: unknown) => void}} */
let hooks = { draw() {}, failed() {} };
let redrawScheduled = false;

/**
 * Describe an element, as in `h("button.big", {onclick}, "Play")`. The props may be left out.
 * These are not attributes: `key` keeps an element's identity, `style` holds CSS properties, `mounted` is called with
 * a new element, and `fadesOut` keeps a removed one in place for a moment, with the class `leaving`.
 * @param {string} selector
 * @param {(Props | Child)[]} rest
 * @returns {VNode}
 */
export function h(selector, ...rest) {
  const hasProps = rest[0]?.constructor === Object && !("tag" in Object(rest[0]));
  const [props, ...children] = /** @type {[Props, ...Child[]]} */ (hasProps ? rest : [{}, ...rest]);
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props.class].flat().filter(Boolean).join(" ");
  return { tag: tag || "div", props: { ...props, class: names || undefined }, children };
}

/** @param {typeof hooks} given How to draw the whole page, and how to report what an event handler threw. */
export function startDrawing(given) {
  hooks = given;
  redraw();
}

/**
 * For `mounted`: bring something into view as it appears.
 * @param {Element} element
 */
export const reveal = (element) => element.scrollIntoView({ block: "nearest" });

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

/**
 * Make an element's children match these.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const wanted = identify(children, "", new Map());
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  /** @type {ChildNode[]} */
  const foreign = [];
  for (const node of [...parent.childNodes]) {
    const id = drawn.get(node)?.id;
    if (id === undefined) foreign.push(node);
    else if (wanted.has(id)) kept.set(id, node);
    else discard(node);
  }
  const translated = keepTranslation(parent, wanted, kept, foreign);
  let next = parent.firstChild;
  for (const [id, vnode] of wanted) {
    if (translated && typeof vnode === "string") continue;
    while (next && !drawn.has(next)) next = next.nextSibling;
    const node = kept.get(id) ?? create(parent, vnode);
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
    update(node, id, vnode);
  }
}

/**
 * A browser that translates the page swaps text nodes for nodes of its own. Those stay for as long as the element
 * is to say the same, and are removed once it is not. Returns whether they stay.
 * @param {Element} parent
 * @param {Map<string, VNode | string>} wanted
 * @param {Map<string, ChildNode>} kept
 * @param {ChildNode[]} foreign The children that were not drawn here.
 */
function keepTranslation(parent, wanted, kept, foreign) {
  const before = wording.get(parent);
  const now = [...wanted].flatMap(([id, vnode]) => (typeof vnode === "string" ? [id, vnode] : [])).join("\n");
  if (now !== (before ?? "")) wording.set(parent, now);
  if (!before || !foreign.length) return false;
  if (now === before && [...wanted].every(([id, vnode]) => typeof vnode === "string" || kept.has(id))) return true;
  for (const node of foreign) node.remove();
  return false;
}

/**
 * Give each child an id, from its key or else its position. A `false` or `null` child still takes up a position.
 * @param {Child[]} children
 * @param {string} path
 * @param {Map<string, VNode | string>} found
 */
function identify(children, path, found) {
  children.forEach((child, place) => {
    if (Array.isArray(child)) identify(child, `${path}${place}.`, found);
    else if (child && typeof child === "string") found.set(`${path}${place}`, child);
    else if (child && typeof child === "object") found.set(`${child.tag} ${path}${child.props.key ?? place}`, child);
  });
  return found;
}

/**
 * @param {Element} parent
 * @param {VNode | string} vnode
 * @returns {ChildNode}
 */
function create(parent, vnode) {
  if (typeof vnode === "string") return document.createTextNode("");
  if (vnode.tag === "svg" || parent.namespaceURI === SVG) return document.createElementNS(SVG, vnode.tag);
  return document.createElement(vnode.tag);
}

/** @param {ChildNode} node */
function discard(node) {
  const fadesOut = propsOf(node).fadesOut;
  drawn.delete(node);
  if (fadesOut && node instanceof Element) {
    node.classList.add("leaving");
    setTimeout(() => node.remove(), LEAVING_MS);
  } else node.remove();
}

/**
 * @param {Node} node
 * @returns {Props}
 */
function propsOf(node) {
  const vnode = drawn.get(node)?.vnode;
  return typeof vnode === "object" ? vnode.props : {};
}

/**
 * @param {Node} node
 * @param {string} id
 * @param {VNode | string} vnode
 */
function update(node, id, vnode) {
  const before = drawn.get(node)?.vnode;
  if (before === vnode) return;
  const old = propsOf(node);
  drawn.set(node, { id, vnode });
  if (typeof vnode === "string") {
    node.nodeValue = vnode;
    return;
  }
  const element = /** @type {HTMLElement} */ (node);
  for (const name of Object.keys({ ...old, ...vnode.props })) {
    if (old[name] !== vnode.props[name] || INPUT_STATE.includes(name))
      setProp(element, name, vnode.props[name], old[name]);
  }
  patch(element, vnode.children);
  if (!before) vnode.props.mounted?.(element);
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {any} value
 * @param {any} old
 */
function setProp(element, name, value, old) {
  if (name === "key" || name === "mounted" || name === "fadesOut") return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), handle);
  else if (name === "style") {
    // The content security policy forbids a style attribute, but allows `setProperty`.
    for (const property of Object.keys({ ...old, ...value })) {
      if (old?.[property] !== value?.[property]) element.style.setProperty(property, value?.[property] ?? "");
    }
  } else if (INPUT_STATE.includes(name) || (name === "value" && element.localName !== "option")) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
  } else if (value === undefined || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
}

/** @param {Event} event */
function handle(event) {
  const handler = propsOf(/** @type {Node} */ (event.currentTarget))[`on${event.type}`];
  if (handler) attempt(() => handler(event));
}
