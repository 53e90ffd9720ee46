// The picture of a beach: sand with a hollow for each cell, the creatures on it, and the sea below.

import { cellName, cellPlace, lettersOf, sizeOf, spot } from "../ui/board.js";
import { fadeOut, h } from "../ui/dom.js";
import { drawShore, picture } from "../ui/pictures.js";

/** @import {Child} from "../ui/dom.js" */
/** @import {Creature, FourShoreOptions, FourShoreView} from "./types.js" */
/** @typedef {Pick<FourShoreView, "area" | "moves"> & Partial<FourShoreView>} Beach What a picture needs of a view. */

/** @type {Creature[]} */
export const CREATURES = ["starfish", "crab"];
const MOST_SWIMMERS = 15;

/** @param {Creature} creature */
export const other = (creature) => (creature === "crab" ? "starfish" : "crab");

/**
 * The creature that made a move. Moves are counted from 0.
 * @param {Beach} beach
 * @param {number} move
 */
export const moverOf = ({ first = "starfish" }, move) => (move % 2 ? other(first) : first);

/** @param {FourShoreOptions} options */
export const hasWaves = (options = {}) => options.rules !== "windless" && options.waves !== false;

/**
 * @param {Beach} beach
 * @param {number} animateFrom The first move that is drawn with an animation.
 * @param {Child[]} above
 */
export function drawBeach(beach, animateFrom = Infinity, ...above) {
  const { area, moves, line = [] } = beach;
  const [columns, rows] = sizeOf(area);
  const sand = [...lettersOf(area)].filter(([, letter]) => letter === ".").map(([cell]) => cell);
  const waves = hasWaves(beach.options);

  const pieces = moves.map((cell, move) => {
    const creature = moverOf(beach, move);
    const classes = [
      move >= animateFrom && "arriving",
      line.includes(cell) && "in-line",
      move === moves.length - 1 && "last",
      beach.unsent?.includes(cell) && "unsent",
    ];
    const props = { key: `${beach.round} ${cell} ${creature}`, class: ["piece", ...classes], ref: fadeOut };
    const style = { "--order": line.indexOf(cell) };
    return spot(cell, { ...props, style, "data-creature": creature }, h(".carried", picture(creature)));
  });
  const surges = moves.map(
    (cell, move) =>
      waves &&
      move >= Math.max(animateFrom, moves.length - 2) &&
      spot(cell, { key: `${beach.round} ${cell}`, class: "surge" }, h(".water", picture("surge"))),
  );
  const supply = Math.ceil(sand.length / 2);
  const swimmers = CREATURES.map((creature) => {
    const played = moves.filter((_, move) => moverOf(beach, move) === creature).length;
    const length = Math.min(MOST_SWIMMERS, supply - played);
    const shoal = Array.from({ length }, (_, nth) =>
      h("i", { style: { "--nth": nth, "--rank": nth % 3 } }, picture(creature)),
    );
    return h(".shoal", { class: [creature, beach.turn === creature && "eager"] }, shoal);
  });

  return h(
    ".board.beach",
    {
      class: [waves ? "waves" : "windless", line.length > 0 && "won", beach.options?.line_loses && "line-loses"],
      style: { "--columns": columns, "--rows": rows },
    },
    h(".scenery", picture("castle"), picture("bucket"), picture("shell"), picture("shell", { key: "second" })),
    sand.map((cell) => spot(cell, { class: "hollow" })),
    area.includes("#") && drawSticks(sand, columns, rows),
    drawShore(),
    surges,
    h(".swimmers", { style: { "--places": Math.min(MOST_SWIMMERS, supply) - 1 } }, swimmers),
    drawLine(line, columns, rows),
    pieces,
    above,
  );
}

/**
 * A beach with only its hollows and creatures, which is cheap enough for a list to draw many.
 * @param {Beach} beach
 */
export function drawSmallBeach(beach) {
  const [columns, rows] = sizeOf(beach.area);
  const spots = [...lettersOf(beach.area)].map(([cell, letter]) => {
    const move = beach.moves.indexOf(cell);
    return move < 0 ? letter === "." && spot(cell, { class: "hollow" }) : spot(cell, {}, picture(moverOf(beach, move)));
  });
  return h(".board", { style: { "--columns": columns, "--rows": rows } }, spots);
}

/**
 * Driftwood along the edge of an area that the players have marked out.
 * @param {string[]} sand
 * @param {number} columns
 * @param {number} rows
 */
function drawSticks(sand, columns, rows) {
  const inside = new Set(sand);
  const d = sand
    .map(cellPlace)
    .flatMap(([x, y]) => [
      inside.has(cellName(x - 1, y)) ? "" : `M${x - 0.02} ${y + 0.08}l.03 .84`,
      inside.has(cellName(x + 1, y)) ? "" : `M${x + 1.02} ${y + 0.08}l-.03 .84`,
      inside.has(cellName(x, y - 1)) ? "" : `M${x + 0.08} ${y + 0.01}l.84 -.03`,
      inside.has(cellName(x, y + 1)) ? "" : `M${x + 0.08} ${y + 1.02}l.84 -.03`,
    ]);
  const strokes = ["bark", "wood"].map((part) => h("path", { class: part, d: d.join("") }));
  return h("svg.sticks", { viewBox: `0 0 ${columns} ${rows}`, "aria-hidden": true }, strokes);
}

/**
 * A ribbon under each straight run in the winning cells. One move can complete several.
 * @param {string[]} line
 * @param {number} columns
 * @param {number} rows
 */
function drawLine(line, columns, rows) {
  if (!line.length) return null;
  const places = line.map(cellPlace);
  const holds = (/** @type {number} */ x, /** @type {number} */ y) => places.some(([a, b]) => a === x && b === y);
  const d = places.flatMap(([x, y]) =>
    [
      [1, 0],
      [0, 1],
      [1, 1],
      [1, -1],
    ].map(([dx, dy]) =>
      holds(x + dx, y + dy) && holds(x - dx, y - dy) ? `M${x - dx} ${y - dy}l${2 * dx} ${2 * dy}` : "",
    ),
  );
  const strokes = ["edge", "band"].map((part) => h("path", { class: part, d: d.join("") }));
  return h("svg.ribbon", { viewBox: `-.5 -.5 ${columns} ${rows}`, "aria-hidden": true }, strokes);
}
