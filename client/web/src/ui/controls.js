// Buttons and fields. Each has a picture for those who cannot read, and words for those who cannot see.

import { isolated } from "./direction.js";
import { h } from "./dom.js";
import { picture } from "./pictures.js";
import { t } from "./texts.js";

/** @import {Child, Props} from "./dom.js" */

/**
 * @param {string | Child[]} icon A picture's name, or a drawing.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} props
 */
export function button(icon, label, onclick, props = {}) {
  const drawing = typeof icon === "string" ? picture(icon) : icon;
  return h("button.button", { type: "button", onclick, ...props }, drawing, h("span", label));
}

/** @type {typeof button} */
export function tile(icon, label, onclick, props = {}) {
  return button(icon, label, onclick, { ...props, class: ["tile", props.class].flat() });
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} props
 */
export function iconButton(icon, label, onclick, props = {}) {
  const own = { type: "button", "aria-label": label, title: label, onclick };
  return h("button.button.round", { ...own, ...props }, picture(icon));
}

/**
 * A choice of one among several, as radio buttons that look like cards.
 * @template T
 * @param {string} legend
 * @param {{value: T, label: string, drawing?: Child}[]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} choose
 * @param {string} [className] With `no-legend`, only a screen reader gets the legend.
 */
export function choice(legend, options, chosen, choose, className) {
  const cards = options.map(({ value, label, drawing }) =>
    h(
      "label.option",
      h("input", { type: "radio", name: legend, checked: value === chosen, onchange: () => choose(value) }),
      h("span.card", drawing, h("span", label), picture("yes", { class: "tick" })),
    ),
  );
  return h("fieldset.choice", { class: className }, h("legend", legend), h(".options", cards));
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {boolean} on
 * @param {(on: boolean) => unknown} set
 */
export function toggle(icon, label, on, set) {
  const input = h("input", { type: "checkbox", role: "switch", checked: on, onchange: () => set(!on) });
  return h("label.toggle", input, picture(icon), h("span", label), h("span.lever", picture("yes")));
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => unknown} set
 * @param {Props} props With `rows`, the field has several lines.
 */
export function field(label, value, set, props = {}) {
  const oninput = (/** @type {{target: HTMLInputElement}} */ event) => set(event.target.value);
  const plain = { autocomplete: "off", autocorrect: false, spellcheck: false, dir: props.rows ? undefined : "auto" };
  const input = h(props.rows ? "textarea" : "input", { ...plain, ...props, value, oninput });
  return h("label.field", h("span", label), input);
}

/**
 * @param {string} label
 * @param {[value: string, words: string][]} options
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function dropDown(label, options, chosen, choose) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ event) => choose(event.target.value);
  const entries = options.map(([value, words]) => h("option", { value }, words));
  return h("label.field", h("span", label), h("select", { value: chosen, onchange }, entries));
}

/**
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return submit();
  };
  return h("form", { onsubmit }, children);
}

/** @type {(icon: string, label: string, className?: string) => Child} The button that submits a `form`. */
export const submitButton = (icon, label, className) =>
  button(icon, label, () => {}, { type: "submit", class: className });

/** @type {(submit: () => unknown, input: Child, icon?: string, label?: string) => Child} One field, with its button beside it. */
export const inlineForm = (submit, input, icon = "yes", label = t("settings.save")) =>
  form(submit, h(".inline", input, submitButton(icon, label)));

/**
 * A handler that ignores its calls while one is under way. So another tap while a slow server answers makes no second room.
 * @template {unknown[]} A
 * @param {(...given: A) => Promise<unknown>} work
 */
export function oneAtATime(work) {
  let busy = false;
  return async (/** @type {A} */ ...given) => {
    if (busy) return;
    busy = true;
    await work(...given).finally(() => (busy = false));
  };
}

/**
 * A list item's main text, with details in small print below it.
 * @param {string} title
 * @param {string} details
 */
export const titled = (title, details) => h("span", h("strong", isolated(title)), h("small", details));

/**
 * A row of `count` small pictures, which shows a level to those who cannot read its name.
 * @param {string} name
 * @param {number} count
 */
export function pips(name, count) {
  const pictures = Array.from({ length: count }, (_, key) => picture(name, { key }));
  return h("span.pips", pictures);
}
