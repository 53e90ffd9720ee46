// A link's QR code. It is made here because a room's code must not travel in a URL to the server, where a proxy would log it.

import { correction, generate } from "lean-qr";
import { toSvgPath } from "lean-qr/extras/svg";

const QUIET_ZONE = 4;
// What the largest code holds at medium error correction.
const MOST_BYTES = 2331;

/** A link is drawn again after every event, and its code takes milliseconds to make. */
let last = { link: "", d: "", viewBox: "" };

/**
 * The code as an SVG path, or null if the link is too long for one.
 * @param {string} link
 */
export function qrCode(link) {
  const { href } = new URL(link);
  if (href.length > MOST_BYTES) return null;
  if (link !== last.link) {
    const code = generate(href, { minCorrectionLevel: correction.M });
    const side = code.size + 2 * QUIET_ZONE;
    last = { link, d: toSvgPath(code), viewBox: `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}` };
  }
  return last;
}
