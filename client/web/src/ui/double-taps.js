// The second half of a double tap does nothing, whatever it lands on: the first may have put another button there. The
// same holds for a mouse, for Space, and for a doubled or held Enter.
// A control that is meant to be pressed in quick succession says so with `data-repeats`.

// The longest gap within a double tap, from the end of one press to the start of the next.
const DOUBLE_MS = 400;
// This is less than the smallest cell, so that quick taps on neighbours all count.
const NEAR_PIXELS = 20;
// If the first tap replaced its control, a second tap nearby cannot have been aimed at the new one.
const NEAR_ON_A_NEW_SCREEN_PIXELS = 44;
const CONTROLS = "button, a, input, select, textarea, label";
const REPEATING = "[data-repeats], .field :is(input, textarea)";

/** @typedef {{control: Element, x?: number, y?: number}} Press A key press has no coordinates. */

/** @type {Press | null} */
let current = null;
/** @type {(Press & {at: number}) | null} The last press that counted. */
let last = null;
let ignoring = false;

/** Whether the press under way is to be ignored. Clicks are blocked here, so only pointerdown handlers need to ask. */
export const isSecondTap = () => ignoring;

export function ignoreDoubleTaps() {
  const capture = { capture: true };
  addEventListener("pointerdown", (event) => begin(event, { x: event.clientX, y: event.clientY }), capture);
  addEventListener("pointercancel", forget, capture);
  addEventListener("keydown", onkeydown, capture);
  // A list drops down, and a field takes the focus, on mousedown and not on click.
  addEventListener("mousedown", (event) => ignoring && event.preventDefault(), capture);
  addEventListener("click", onclick, capture);
}

function forget() {
  current = last = null;
  ignoring = false;
}

/**
 * @param {Event} event
 * @param {{x?: number, y?: number}} place
 */
function begin(event, place, held = false) {
  const target = /** @type {Element} */ (event.target);
  current = { control: target.closest(CONTROLS) ?? target, ...place };
  const repeating = current.control === last?.control && current.control.matches(REPEATING);
  const quick = last !== null && event.timeStamp - last.at < DOUBLE_MS && isSamePlace(last, current);
  ignoring = !repeating && (held || quick);
}

/**
 * @param {Press} before
 * @param {Press} press
 */
function isSamePlace({ control, x, y = 0 }, press) {
  if (x === undefined || press.x === undefined) return x === press.x;
  const gone = !control.isConnected || control.closest("[inert], [hidden]");
  const distance = Math.hypot(press.x - x, (press.y ?? 0) - y);
  return control === press.control || distance < (gone ? NEAR_ON_A_NEW_SCREEN_PIXELS : NEAR_PIXELS);
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  const { key, repeat } = event;
  // A held Space clicks only once, as it comes up.
  if (key === "Enter" || (key === " " && !repeat)) begin(event, {}, repeat);
  else if (key === "Escape" && repeat) event.stopPropagation();
  else if (key !== " ") forget();
}

/** @param {MouseEvent} event */
function onclick(event) {
  if (ignoring) {
    event.preventDefault();
    event.stopPropagation();
  } else if (current) last = { ...current, at: event.timeStamp };
  // A screen reader clicks with no press before it.
  current = null;
  ignoring = false;
}
