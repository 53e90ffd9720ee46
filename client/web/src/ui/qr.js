// A QR code (ISO/IEC 18004) in byte mode, at error correction level L, in versions 1 to 9.
// It is made here because a room's code must not travel in a URL to the server, where a proxy would log it.

/** For each version: its blocks, and each block's data and correction bytes. */
const VERSIONS = [
  [1, 19, 7],
  [1, 34, 10],
  [1, 55, 15],
  [1, 80, 20],
  [1, 108, 26],
  [2, 68, 18],
  [2, 78, 20],
  [2, 97, 24],
  [2, 116, 30],
];
// Level L with mask 0, the chequerboard, and their check bits. A reader accepts any mask.
const FORMAT = 0b111011111000100;

/**
 * The code's rows, with true for dark, or null where the text is longer than 230 bytes.
 * @param {string} text
 * @returns {boolean[][] | null}
 */
export function qrCode(text) {
  const bytes = [...new TextEncoder().encode(text)];
  const version = VERSIONS.findIndex(([blocks, data]) => blocks * data >= bytes.length + 2) + 1;
  if (!version) return null;
  const rows = fixedPatterns(version);
  const bits = codewords(bytes, version).flatMap((byte) => [7, 6, 5, 4, 3, 2, 1, 0].map((bit) => (byte >> bit) & 1));
  // The bits snake up and down in strips two modules wide, from the right, round the timing column.
  let next = 0;
  let upward = true;
  for (let right = rows.length - 1; right > 0; right -= right === 8 ? 3 : 2) {
    for (let step = 0; step < rows.length; step++) {
      const y = upward ? rows.length - 1 - step : step;
      for (const x of [right, right - 1]) rows[y][x] ??= Boolean(bits[next++]) !== ((x + y) % 2 === 0);
    }
    upward = !upward;
  }
  return rows;
}

/**
 * @param {number[]} bytes
 * @param {number} version
 */
function codewords(bytes, version) {
  const [count, size, corrections] = VERSIONS[version - 1];
  // Four bits name the mode, so every byte after them straddles two codewords.
  const message = [0b0100, bytes.length, ...bytes];
  const data = message.map((byte, at) => ((byte & 15) << 4) | ((message[at + 1] ?? 0) >> 4));
  for (let pad = 0; data.length < count * size; pad++) data.push(pad % 2 ? 0x11 : 0xec);
  const blocks = Array.from({ length: count }, (_, block) => data.slice(block * size, (block + 1) * size));
  const interleave = (/** @type {number[][]} */ lists) => lists[0].flatMap((_, at) => lists.map((list) => list[at]));
  return [...interleave(blocks), ...interleave(blocks.map((block) => reedSolomon(block, corrections)))];
}

/**
 * @param {number[]} data
 * @param {number} count
 */
function reedSolomon(data, count) {
  let generator = [1];
  for (let root = 1; generator.length <= count; root = times(root, 2)) {
    generator = [...generator, 0].map((factor, at, factors) => factor ^ times(factors[at - 1] ?? 0, root));
  }
  let rest = new Array(count).fill(0);
  for (const byte of data) {
    const lead = byte ^ rest[0];
    rest = [...rest.slice(1), 0].map((value, at) => value ^ times(generator[at + 1], lead));
  }
  return rest;
}

/**
 * Multiply in GF(256).
 * @param {number} a
 * @param {number} b
 * @returns {number}
 */
function times(a, b) {
  return b === 0 ? 0 : (b & 1 ? a : 0) ^ times(a & 0x80 ? (a << 1) ^ 0x11d : a << 1, b >> 1);
}

/**
 * Everything but the data, whose modules are left empty.
 * @param {number} version
 * @returns {boolean[][]}
 */
function fixedPatterns(version) {
  const size = 17 + 4 * version;
  const rows = Array.from({ length: size }, () => new Array(size));
  /** @type {(x: number, y: number, darkRings: boolean[]) => void} */
  const rings = (x, y, darkRings) => {
    for (let row = 0; row < size; row++) {
      for (let column = 0; column < size; column++) {
        const ring = Math.max(Math.abs(column - x), Math.abs(row - y));
        if (ring < darkRings.length) rows[row][column] = darkRings[ring];
      }
    }
  };
  for (let at = 0; at < size; at++) rows[6][at] = rows[at][6] = at % 2 === 0;
  const finder = [true, true, false, true, false];
  rings(3, 3, finder);
  rings(size - 4, 3, finder);
  rings(3, size - 4, finder);

  const far = size - 7;
  const centres = version < 2 ? [] : version < 7 ? [6, far] : [6, (6 + far) / 2, far];
  for (const x of centres) {
    for (const y of centres) {
      const onFinder = Math.min(x, y) === 6 && [6, far].includes(Math.max(x, y));
      if (!onFinder) rings(x, y, [true, false, true]);
    }
  }
  for (let bit = 0; bit < 15; bit++) {
    const dark = Boolean((FORMAT >> bit) & 1);
    rows[bit < 6 ? bit : bit < 8 ? bit + 1 : size - 15 + bit][8] = dark;
    rows[8][bit < 8 ? size - 1 - bit : bit === 8 ? 7 : 14 - bit] = dark;
  }
  rows[size - 8][8] = true;
  const versionBits = [0x07c94, 0x085bc, 0x09a99][version - 7];
  for (let bit = 0; versionBits && bit < 18; bit++) {
    const [near, edge] = [Math.floor(bit / 3), size - 11 + (bit % 3)];
    rows[near][edge] = rows[edge][near] = Boolean((versionBits >> bit) & 1);
  }
  return rows;
}
