// A link's QR code. It is made here because a room's code must not travel in a URL to the server, where a proxy would log it.

import { correction, generate } from "lean-qr";
import { toSvgPath } from "lean-qr/extras/svg";
import { h } from "./dom.js";
import { t } from "./texts.js";

const QUIET_ZONE = 4;
// What the largest code holds at medium error correction.
const MOST_BYTES = 2331;

/** @type {Map<string, {d: string, viewBox: string}>} Links are drawn again after every event, and a code takes milliseconds to make. */
const made = new Map();

/**
 * The code as an SVG path, or null if the link is too long for one.
 * @param {string} link
 */
export function qrCode(link) {
  const { href } = new URL(link);
  if (href.length > MOST_BYTES) return null;
  if (!made.has(link)) {
    const code = generate(href, { minCorrectionLevel: correction.M });
    const side = code.size + 2 * QUIET_ZONE;
    made.set(link, { d: toSvgPath(code), viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}` });
  }
  return made.get(link);
}

/** @param {string} link */
export function drawQr(link) {
  const qr = qrCode(link);
  return qr && h("svg", { viewBox: qr.viewBox, role: "img", "aria-label": t("invite.qr") }, h("path", { d: qr.d }));
}
