// A link as a sheet shows it: QR code, code and text, and the buttons that pass it on.

import { button, field } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { copy } from "../ui/files.js";
import { t } from "../ui/texts.js";

/** @import {Connection} from "../net/connection.js" */
/** @typedef {string | null | undefined} Code Missing until the server has sent it. */

/** @type {typeof import("../ui/qr.js") | undefined} This module is loaded when the first link is shown. */
let qr;
const loadQr = () => qr || attempt(async () => (qr = await import("../ui/qr.js")));

/** @type {(connection: Connection, code: Code) => string} */
export const linkTo = (connection, code) => `${connection.address}#${code}`;

/**
 * @param {Connection} connection
 * @param {Code} code
 * @param {string} about
 */
export function drawLink(connection, code, about) {
  const link = linkTo(connection, code);
  const select = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
  return [
    h(
      ".invitation",
      h(".qr", { ref: loadQr }, code && qr?.drawQr(link), h("strong", { translate: false }, code)),
      h(
        ".stack",
        h("p", about),
        field(t("invite.link"), code ? link : "", () => {}, { readonly: true, onfocus: select }),
      ),
    ),
    drawOnlyHere(connection),
  ];
}

/** @param {Connection} connection */
export const drawOnlyHere = ({ address }) =>
  /^(localhost|127\.|\[::1\])/.test(new URL(address).hostname) && h("p.aside", t("invite.only-here"));

/**
 * @param {Connection} connection
 * @param {Code} code
 * @param {() => unknown} onPassedOn
 */
export function linkButtons(connection, code, onPassedOn = () => {}) {
  const url = linkTo(connection, code);
  // Closing the share sheet without sharing is no error.
  const share = () => navigator.share({ url }).then(onPassedOn, () => {});
  return [
    "share" in navigator && button("share", t("invite.share"), share, { disabled: !code }),
    button("copy", t("invite.copy"), () => copy(url).then(onPassedOn), { class: "go", disabled: !code }),
  ];
}
