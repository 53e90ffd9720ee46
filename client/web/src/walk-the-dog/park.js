// The picture of a park: the lawn with its clues, cats and tree, and the walkers, dogs and leashes on it.

import { cellPlace, lettersOf, sizeOf, spot } from "../ui/board.js";
import { fadeOut, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { figureOn, leashCells, PIECES, treeOf, WALKER_CLUES } from "./leash.js";

/** @import {Child} from "../ui/dom.js" */
/** @import {Piece, Pieces, Placement, Problem} from "./types.js" */
/** @typedef {{challenge: string, pieces?: Pieces, problems?: Problem[], phase?: string, unsent?: string[]}} Park */

// Within a cell that is 100 wide: how far hand and collar are from a figure's middle, and how high the leash runs.
const HAND = 26;
const HEIGHT = 66;
const COLLAR = 16;
const COLLAR_RISE = 8;
const ROUND_TRUNK = 17;

/**
 * What a letter of a challenge shows.
 * @param {string} letter
 */
export function letterPicture(letter) {
  const name = { C: "cat", T: "tree", D: "clue-dog", L: "clue-leash" }[letter] ?? "clue-walker";
  return letter !== "." && picture(name, { class: WALKER_CLUES[letter] });
}

/**
 * @param {Park} park
 * @param {Child[]} above
 */
export function drawPark({ challenge, pieces = {}, problems = [], phase, unsent = [] }, ...above) {
  const [columns, rows] = sizeOf(challenge);
  const letters = [...lettersOf(challenge)];
  const tooClose = problems.filter(({ rule }) => rule === "A").flatMap(({ cells }) => cells);
  const fixed = letters.map(([cell, letter]) => {
    // A clue is marked as covered once the right figure stands on it.
    const covered = figureOn(pieces, cell)?.figure === (letter === "D" ? "dog" : letter !== "L" && "walker");
    const classes = "CT".includes(letter)
      ? [letter === "T" && "tree", tooClose.includes(cell) && "upset"]
      : ["clue", covered && "covered"];
    return letter !== "." && spot(cell, { key: cell + letter, class: classes }, letterPicture(letter));
  });
  const placed = PIECES.map((piece) => {
    const placement = pieces[piece];
    if (!placement) return null;
    const state = { barking: tooClose.includes(placement.dog), unsent: unsent.includes(piece) };
    return drawPiece(challenge, piece, placement, "placed", state);
  });
  const plants = ["bush", "flowers", "pond", "flowers", "bush", "flowers"].map((name, key) => picture(name, { key }));
  return h(
    ".board.park",
    { class: phase === "over" && "solved", style: { "--columns": columns, "--rows": rows } },
    h(".scenery", plants),
    h(".lawn"),
    fixed,
    placed,
    problems.map((problem) => drawProblem(problem, challenge)),
    above,
  );
}

/**
 * A dog, with its walker and leash if it has them.
 * @param {string} challenge
 * @param {Piece} piece
 * @param {Placement} placement
 * @param {string} look A class: `placed`, `lifted`, `ghost` for a suggestion, or `ruled-out`.
 */
export function drawPiece(challenge, piece, { walker, dog }, look, { barking = false, unsent = false } = {}) {
  const beforeDog = walker && leashCells(walker, dog, treeOf(challenge))?.slice(-2)[0];
  const fromAbove = beforeDog && cellPlace(beforeDog)[1] < cellPlace(dog)[1];
  return h(
    ".park-piece",
    { key: `${look} ${piece}`, class: [piece, look, unsent && "unsent"], ref: look === "placed" ? fadeOut : undefined },
    walker && drawLeash(challenge, walker, dog),
    walker && spot(walker, { key: `walker ${walker}`, class: "figure walker" }, picture("walker")),
    spot(
      dog,
      { key: `dog ${dog}`, class: ["figure dog", barking && "upset", fromAbove && "led-from-above"] },
      picture("dog"),
    ),
    look === "ruled-out" && spot(dog, { key: "cross", class: "flaw" }, picture("close")),
  );
}

/**
 * @param {string} challenge
 * @param {string} walker
 * @param {string} dog
 */
function drawLeash(challenge, walker, dog) {
  const [columns, rows] = sizeOf(challenge);
  const d = leashPath(walker, dog, treeOf(challenge));
  const props = { key: `leash ${d}`, viewBox: `0 0 ${columns * 100} ${rows * 100}`, "aria-hidden": true };
  return h("svg.leash", props, ...["edge", "cord"].map((part) => h("path", { class: part, d, pathLength: 1 })));
}

/**
 * From the walker's hand to the dog's collar. At the tree the leash hugs the far side of the trunk.
 * @param {string} walker
 * @param {string} dog
 * @param {string | undefined} tree
 */
function leashPath(walker, dog, tree) {
  const centre = (/** @type {string} */ cell) => {
    const [column, row] = cellPlace(cell);
    return [column * 100 + 50, row * 100 + HEIGHT];
  };
  const [[x, y], [dogX, dogY]] = [centre(walker), centre(dog)];
  if (!tree || !leashCells(walker, dog, tree)?.includes(tree)) {
    const way = Math.sign(dogX - x);
    return `M${x + (way || 1) * HAND} ${y}L${dogX + (-way || 1) * COLLAR} ${dogY - COLLAR_RISE}`;
  }
  const [treeX, treeY] = centre(tree);
  const [inX, inY, outX, outY] = [treeX - x, treeY - y, dogX - treeX, dogY - treeY].map(Math.sign);
  const turn = inX * outY - inY * outX;
  const hand = `M${x + (inX || -outX || 1) * HAND} ${y}`;
  const collar = `L${dogX + (-outX || inX || 1) * COLLAR} ${dogY - COLLAR_RISE}`;
  if (!turn) return `${hand}L${treeX + Math.abs(inY) * ROUND_TRUNK} ${treeY + Math.abs(inX) * ROUND_TRUNK}${collar}`;
  const bend = `A${ROUND_TRUNK} ${ROUND_TRUNK} 0 0 ${Number(turn > 0)} ${treeX + inX * ROUND_TRUNK} ${treeY + inY * ROUND_TRUNK}`;
  return `${hand}L${treeX - outX * ROUND_TRUNK} ${treeY - outY * ROUND_TRUNK}${bend}${collar}`;
}

/**
 * A bark between two animals that stand too close, or else a cross on the cell that breaks a rule.
 * @param {Problem} problem
 * @param {string} challenge
 */
function drawProblem({ rule, cells }, challenge) {
  const key = `${rule} ${cells}`;
  if (rule !== "A") {
    // The wrong figure hides the clue that it stands on, so the clue is shown beside it.
    const wanted = rule === "clue" && h("span.asked", letterPicture(lettersOf(challenge).get(cells[0]) ?? "."));
    return spot(cells[0], { key, class: "flaw problem" }, picture("close"), wanted);
  }
  const [[x, y], [otherX, otherY]] = cells.map(cellPlace);
  const between = { "--x": (x + otherX) / 2, "--y": (y + otherY) / 2 };
  return spot(cells[0], { key, class: "barking problem", style: between }, picture("bark"));
}
