// A person's key as a card: their animal and name, the QR code of its link, and the code to type.

import { animalOf } from "./animals.js";
import { h } from "./dom.js";
import { qrCode } from "./qr.js";
import { t } from "./texts.js";

/** @typedef {{player: string, name: string, code: string, animal?: string | null}} Card */

/**
 * @param {Card} card
 * @param {string} address The server's, with which the link begins.
 */
export function drawCard(card, address = new URL(".", location.href).href) {
  const qr = qrCode(`${address}#${card.code}`);
  return h(
    ".key-card",
    { key: card.player, translate: false },
    qr && h("svg", { viewBox: qr.viewBox, role: "img", "aria-label": t("invite.qr") }, h("path", { d: qr.d })),
    h("p", h("span.animal", { "aria-hidden": true }, animalOf(card)), h("strong", card.name)),
    h("code", card.code),
    h("small", address),
  );
}
