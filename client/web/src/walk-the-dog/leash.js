// Where a leash can reach, so that the paw prints show at once.
// The server still checks every put.

import { cellName, cellPlace, lettersOf } from "../ui/board.js";

/** @import {Piece, Pieces, Placement} from "./types.js" */

export const SIDE = 5;
/** @type {Piece[]} */
export const PIECES = ["blue", "yellow", "red", "loose"];
/** Steps from walker to dog. */
export const LENGTHS = { blue: 1, yellow: 2, red: 3, loose: 0 };
/** @type {Record<string, Piece | undefined>} */
export const WALKER_CLUES = { B: "blue", Y: "yellow", R: "red" };

/**
 * @param {Placement | null | undefined} one
 * @param {Placement | null | undefined} other
 */
export const samePlace = (one, other) => one?.dog === other?.dog && one?.walker === other?.walker;

/** @param {string} challenge */
export const treeOf = (challenge) => [...lettersOf(challenge)].find(([, letter]) => letter === "T")?.[0];

/**
 * @param {string} from
 * @param {string} to
 */
function straight(from, to) {
  const [[x, y], [toX, toY]] = [cellPlace(from), cellPlace(to)];
  if (x !== toX && y !== toY) return null;
  const length = Math.abs(toX - x + toY - y) + 1;
  return Array.from({ length }, (_, step) => cellName(x + Math.sign(toX - x) * step, y + Math.sign(toY - y) * step));
}

/**
 * The cells from walker to dog, straight or with one turn round the tree.
 * @param {string} walker
 * @param {string} dog
 * @param {string | undefined} tree
 */
export function leashCells(walker, dog, tree) {
  const [first, second] = tree ? [straight(walker, tree), straight(tree, dog)] : [];
  return straight(walker, dog) ?? (first && second ? [...first, ...second.slice(1)] : null);
}

/**
 * The figure on a cell.
 * @param {Pieces} pieces
 * @param {string} cell
 * @returns {{piece: Piece, figure: keyof Placement} | undefined}
 */
export function figureOn(pieces, cell) {
  const piece = PIECES.find((each) => pieces[each]?.dog === cell || pieces[each]?.walker === cell);
  return piece && { piece, figure: pieces[piece]?.dog === cell ? "dog" : "walker" };
}

/**
 * The pieces whose leashes run across a cell.
 * @param {{challenge: string, pieces: Pieces}} park
 * @param {string} cell
 */
export function leashesOn({ challenge, pieces }, cell) {
  return PIECES.filter((piece) => {
    const { walker, dog } = pieces[piece] ?? {};
    return walker && dog && leashCells(walker, dog, treeOf(challenge))?.slice(1, -1).includes(cell);
  });
}

/**
 * The cells on which a figure of this piece could stand.
 * @param {{challenge: string, pieces: Pieces}} park
 * @param {Piece} piece
 */
export function freeCells({ challenge, pieces }, piece) {
  const free = [...lettersOf(challenge)].filter(
    ([cell, letter]) => !"CT".includes(letter) && (figureOn(pieces, cell)?.piece ?? piece) === piece,
  );
  return free.map(([cell]) => cell);
}

/**
 * The free cells that a taut leash reaches from its walker.
 * @param {{challenge: string, pieces: Pieces}} park
 * @param {Piece} piece
 * @param {string} walker
 */
export function reach(park, piece, walker) {
  const tree = treeOf(park.challenge);
  return freeCells(park, piece).filter((dog) => leashCells(walker, dog, tree)?.length === LENGTHS[piece] + 1);
}
