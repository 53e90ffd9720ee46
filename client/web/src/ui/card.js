// A person's key as a card: their animal and name, the QR code of its link, and the code to type.

import { animalOf } from "./animals.js";
import { isolated } from "./direction.js";
import { h } from "./dom.js";
import { drawQr, qrCode } from "./qr.js";

/** @typedef {{player: string, name: string, code: string, animal?: string | null}} Card */

/**
 * @param {Card} card
 * @param {string} address The server's address, with which the link begins.
 */
export function drawCard(card, address) {
  return h(
    ".key-card",
    { key: card.player, translate: false },
    drawQr(`${address}#${card.code}`),
    h("p", h("span.animal", { "aria-hidden": true }, animalOf(card)), h("strong", isolated(card.name))),
    h("code", card.code),
    h("small", address),
  );
}

/**
 * A key's card as a PNG file, which a phone keeps among its photos.
 * @param {Card} card
 * @param {string} address
 * @returns {Promise<Blob>}
 */
export function cardPicture(card, address) {
  const [width, height, margin] = [600, 820, 30];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, width, height);
  Object.assign(pen, { fillStyle: "#000", textAlign: "center" });
  /** @type {(words: string, font: string, y: number) => void} */
  const write = (words, font, y) => Object.assign(pen, { font }).fillText(words, width / 2, y, width - 2 * margin);
  write(`${animalOf(card)} ${isolated(card.name)}`, "bold 60px sans-serif", 90);
  write(card.code, "bold 52px monospace", 730);
  write(address, "28px sans-serif", 785);
  const qr = qrCode(`${address}#${card.code}`);
  if (qr) {
    const [corner, , side] = qr.viewBox.split(" ").map(Number);
    const scale = Math.floor((width - 2 * margin) / side);
    pen.translate(Math.round((width - side * scale) / 2) - corner * scale, 130 - corner * scale);
    pen.scale(scale, scale);
    pen.fill(new Path2D(qr.d));
  }
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("No PNG")))),
  );
}
