// Dialogs, one on top of another. Safari 15 has no <dialog>, and before 15.5 no `inert`, so the focus trap is our own.

import { button, iconButton } from "./controls.js";
import { h, redraw } from "./dom.js";
import { addLayer } from "./history.js";
import { picture } from "./pictures.js";
import { t } from "./texts.js";

/** @import {Child} from "./dom.js" */
/** @import {TextKey} from "./texts.js" */
/** @typedef {{title: TextKey, body: () => Child, footer?: () => Child, size?: "small" | "growing" | "wide" | "full"}} Sheet */

const TAB_STOPS = ":is(button, input, select, textarea, summary, a[href], [tabindex]):not(:disabled, [tabindex='-1'])";

/** @type {{sheet: Sheet, opener: Element | null, removeLayer: () => void}[]} */
const open = [];
/** @type {Element | null} */
let returnTo = null;

export const isSheetOpen = () => open.length > 0;

/** @param {Sheet} sheet */
export function openSheet(sheet) {
  // A sheet whose code is fetched on first use can be asked for again while that is on its way.
  if (open[open.length - 1]?.sheet.title === sheet.title) return;
  open.push({ sheet, opener: returnTo ?? document.activeElement, removeLayer: addLayer(closeSheet) });
  returnTo = null;
  redraw();
}

export function closeSheet() {
  const closed = open.pop();
  closed?.removeLayer();
  returnTo = closed?.opener ?? null;
  redraw();
}

export function closeSheets() {
  while (open.length) closeSheet();
}

/**
 * Ask before doing what cannot be undone.
 * @param {TextKey} title
 * @param {string} icon
 * @param {string} question
 * @param {() => unknown} onYes
 */
export function confirmFirst(title, icon, question, onYes) {
  const confirm = () => {
    closeSheet();
    return onYes();
  };
  openSheet({
    title,
    size: "small",
    body: () => h("p.question", picture(icon), question),
    footer: () => [button("close", t("no"), closeSheet), button("yes", t("yes"), confirm, { class: "danger" })],
  });
}

/** @type {(label: TextKey, icon: string, question: string[], onYes: () => unknown) => Child} */
export const confirmButton = (label, icon, question, onYes) =>
  button(icon, t(label), () => confirmFirst(label, icon, question.join(" "), onYes));

/** @param {HTMLElement | null} element */
const focus = (element) => element?.focus();

export function drawSheets() {
  return open.map(({ sheet }, depth) => {
    const classes = [sheet.size, sheet.footer && sheet.size !== "small" && "has-footer"];
    const title = `sheet-${depth}`;
    const dialog = { role: "dialog", "aria-modal": true, "aria-labelledby": title, tabindex: -1, class: classes };
    return h(
      ".backdrop",
      { key: `${depth} ${sheet.title}`, hidden: depth < open.length - 1, onkeydown },
      h(".shade", { onclick: closeSheet }),
      h(
        ".sheet",
        { ...dialog, ref: focus },
        h(
          ".sheet-top",
          h("h1", { id: title }, t(sheet.title)),
          iconButton(depth ? "back" : "close", t(depth ? "back" : "close"), closeSheet),
        ),
        h(".sheet-body", { tabindex: sheet.title === "rules.title" ? 0 : undefined }, sheet.body()),
        sheet.footer && h(".sheet-footer", sheet.footer()),
      ),
    );
  });
}

/**
 * After drawing: give the focus back to what opened a sheet, or to the board or the top sheet if its element has gone.
 * @param {Element | null} before What had the focus before.
 */
export function restoreFocus(before) {
  const lost = before && before !== document.body && (!before.isConnected || before.matches(":disabled"));
  if (returnTo instanceof HTMLElement && returnTo.isConnected && returnTo !== document.body) returnTo.focus();
  else if (returnTo || (lost && (document.activeElement === document.body || document.activeElement === before))) {
    const fallbacks = [".backdrop:not([hidden]) .sheet", "main .cell[tabindex='0']", "main"];
    const target = fallbacks.map((selector) => document.querySelector(selector)).find(Boolean);
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }
  returnTo = null;
}

/** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function onkeydown(event) {
  if (event.key === "Escape") closeSheet();
  if (event.key !== "Tab") return;
  const all = /** @type {HTMLElement[]} */ ([...event.currentTarget.querySelectorAll(TAB_STOPS)]);
  const stops = all.filter((stop) => stop.offsetParent && !stop.matches("[type=radio]:not(:checked)"));
  const [first, last] = [stops[0], stops[stops.length - 1]];
  const at = document.activeElement;
  if (event.shiftKey ? at === first || at?.matches(".sheet") : at === last) {
    event.preventDefault();
    (event.shiftKey ? last : first).focus();
  }
}
