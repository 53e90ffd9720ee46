// A link as a sheet shows it: QR code, code and text, and the buttons that pass it on.

import { button, field } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { copy } from "../ui/files.js";
import { t } from "../ui/texts.js";

/** @import {Connection} from "../net/connection.js" */
/** @typedef {string | null | undefined} Code It is missing until the server has told it. */

const QUIET_ZONE = 4;

/** @type {typeof import("../ui/qr.js") | undefined} It is loaded when the first link is shown. */
let qr;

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
  const mounted = () => attempt(async () => (qr = await import("../ui/qr.js")));
  return [
    h(
      ".invitation",
      h(".qr", { mounted }, code && drawQr(link), h("strong", { translate: "no" }, code)),
      h(
        ".stack",
        h("p", about),
        field(t("invite.link"), code ? link : "", () => {}, { readonly: true, onfocus: select }),
      ),
    ),
    /^(localhost|127\.|\[::1\])/.test(new URL(link).hostname) && h("p.aside", t("invite.only-here")),
  ];
}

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

/** @param {string} url */
function drawQr(url) {
  const rows = qr?.qrCode(url);
  if (!rows) return null;
  const d = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return h("svg", { viewBox, role: "img", "aria-label": t("invite.qr") }, h("path", { d }));
}
