// Picking pieces up and putting them down, by taps, by keys or by dragging.
// A leashed piece takes two steps: the walker stands first, and paw prints then show where the dog can go.

import { cellName, cellPlace, cellUnder, focusCell, lettersOf } from "../ui/board.js";
import { announce, dismissRefusal, notifyError } from "../ui/notices.js";
import { sound } from "../ui/sounds.js";
import { t } from "../ui/texts.js";
import { figureOn, freeCells, reach, samePlace, WALKER_CLUES } from "./leash.js";

/** @import {Piece, Placement} from "./types.js" */
/** @typedef {{piece: Piece, figure: keyof Placement, from: string | null}} Grip What is dragged, and from which cell, if any. */

// A press that moves less than this is a tap, not a drag.
const DRAG_PIXELS = 10;

const firstFigure = (/** @type {Piece} */ piece) => (piece === "loose" ? "dog" : "walker");

export class Hand {
  /** @type {Piece | null} */
  piece = null;
  /** @type {string | null} Where the held piece's walker stands, while its dog has no place yet. */
  walker = null;
  /** @type {(Grip & {x: number, y: number, pointer: number, moving: boolean, over: string | null}) | null} */
  drag = null;

  #table;
  #shownHint;
  #justDragged = false;

  /**
   * @param {import("./words.js").Table} table
   * @param {() => import("./types.js").PuzzleHint | null} shownHint
   */
  constructor(table, shownHint) {
    this.#shownHint = shownHint;
    this.#table = table;
  }

  /** The cells that the waiting dog can reach. */
  get paws() {
    return this.piece && this.walker ? reach(this.#table.view, this.piece, this.walker) : [];
  }

  /**
   * A drag ends in a click too, which is not a tap.
   * @param {MouseEvent} event
   */
  isTap(event) {
    return !(this.#justDragged && event.detail);
  }

  /**
   * @param {Piece} piece
   * @param {string | null} focus The cell that gets the focus, if the keyboard was used.
   */
  tapTray(piece, focus) {
    if (this.#table.view.pieces[piece]) return this.#lift(piece);
    if (this.piece === piece) return this.letGo();
    this.#hold(piece, null);
    if (focus) focusCell(focus);
  }

  /**
   * @param {string} cell
   * @returns {Promise<unknown> | boolean} False where the tap has nothing to do with a piece.
   */
  tapCell(cell) {
    const { pieces, challenge } = this.#table.view;
    const hint = this.#shownHint();
    const standing = figureOn(pieces, cell);
    const { piece, walker } = this;
    // A tap on a hint's ghost places the piece, for a child who cannot read the hint.
    if (!piece && !standing && hint?.piece && hint.placement && Object.values(hint.placement).includes(cell)) {
      return this.#put(hint.piece, hint.placement);
    }
    if (piece && walker && this.paws.includes(cell)) return this.#put(piece, { walker, dog: cell });
    if (cell === walker || (piece === "loose" && standing?.piece === piece)) this.letGo();
    else if (standing && standing.piece !== piece) this.#hold(standing.piece, pieces[standing.piece]?.walker ?? null);
    else if (piece) return this.#stand(piece, cell);
    else {
      const shown = WALKER_CLUES[lettersOf(challenge).get(cell) ?? ""];
      return shown ? this.#stand(shown, cell) : false;
    }
    return true;
  }

  /** Take the held piece, or the one on this cell, out of the park. */
  remove(/** @type {string} */ cell) {
    const piece = this.piece ?? figureOn(this.#table.view.pieces, cell)?.piece;
    return piece && this.#lift(piece);
  }

  letGo() {
    if (this.piece) this.#table.signal({ type: "hold", piece: null });
    this.piece = this.walker = this.drag = null;
  }

  /**
   * @param {PointerEvent} event
   * @param {{cell: string} | {piece: Piece}} where
   */
  press(event, where) {
    this.#justDragged = false;
    /** @type {Grip | undefined} */
    const grip =
      "cell" in where ? this.#gripOn(where.cell) : { ...where, figure: firstFigure(where.piece), from: null };
    if (!grip || event.button || !event.isPrimary) return;
    this.drag = { ...grip, x: event.clientX, y: event.clientY, pointer: event.pointerId, moving: false, over: null };
    /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { drag } = this;
    if (drag?.pointer !== event.pointerId) return;
    if (!drag.moving) {
      if (Math.hypot(event.clientX - drag.x, event.clientY - drag.y) < DRAG_PIXELS) return;
      const walker = (drag.piece === this.piece && this.walker) || this.#table.view.pieces[drag.piece]?.walker;
      this.#hold(drag.piece, (drag.figure === "dog" && walker) || null);
    }
    Object.assign(drag, { x: event.clientX, y: event.clientY, moving: true, over: cellUnder(event) });
  }

  /** @param {PointerEvent} event */
  release(event) {
    const { drag } = this;
    if (drag?.pointer !== event.pointerId) return;
    this.drag = null;
    if (!drag.moving) return;
    this.#justDragged = true;
    const cell = cellUnder(event);
    if (event.type === "pointercancel") return this.letGo();
    return cell ? this.#drop(drag, cell) : this.#lift(drag.piece);
  }

  /**
   * @param {Grip} grip
   * @param {string} cell
   */
  #drop({ piece, figure, from }, cell) {
    const { walker } = this;
    if (figure === "dog" && walker) {
      if (this.paws.includes(cell)) return this.#put(piece, { walker, dog: cell });
      return cell === walker || refuse("park.follow-paws");
    }
    // A walker who moves takes the dog along, where there is room for it.
    const placed = this.#table.view.pieces[piece];
    if (figure === "walker" && from && placed && freeCells(this.#table.view, piece).includes(cell)) {
      const [[x, y], [fromX, fromY], [dogX, dogY]] = [cell, from, placed.dog].map(cellPlace);
      const dog = cellName(dogX + x - fromX, dogY + y - fromY);
      if (reach(this.#table.view, piece, cell).includes(dog)) return this.#put(piece, { walker: cell, dog });
    }
    return this.#stand(piece, cell);
  }

  /**
   * What a drag from this cell moves. From a walker whose dog has no place yet, it moves the dog.
   * @param {string} cell
   * @returns {Grip | undefined}
   */
  #gripOn(cell) {
    if (this.piece && cell === this.walker) return { piece: this.piece, figure: "dog", from: cell };
    const standing = figureOn(this.#table.view.pieces, cell);
    return standing && { ...standing, from: cell };
  }

  /**
   * Set a piece's first figure on a cell: the loose dog, or a walker.
   * @param {Piece} piece
   * @param {string} cell
   */
  #stand(piece, cell) {
    const { view } = this.#table;
    if (!freeCells(view, piece).includes(cell)) return refuse("error.cell-taken");
    if (piece === "loose") return this.#put(piece, { dog: cell });
    if (!reach(view, piece, cell).length) return refuse("park.no-reach");
    this.#hold(piece, cell);
    return true;
  }

  /**
   * @param {Piece} piece
   * @param {string | null} walker
   */
  #hold(piece, walker) {
    if (this.piece !== piece) this.#table.signal({ type: "hold", piece });
    this.piece = piece;
    this.walker = walker;
    dismissRefusal();
    sound("lift");
    announce(`${t(`piece.${piece}`)}. ${this.instruction} ${this.paws.join(", ")}`);
  }

  get instruction() {
    return t(this.piece === "loose" || this.walker ? "park.where-dog" : "park.where-walker");
  }

  /**
   * @param {Piece} piece
   * @param {Placement} placement
   */
  #put(piece, placement) {
    const now = this.#table.view.pieces[piece];
    this.letGo();
    if (samePlace(now, placement)) return true;
    return this.#table.act({ type: "put", piece, ...placement }, this.#table.seated[0]);
  }

  /** @param {Piece} piece */
  #lift(piece) {
    this.letGo();
    return this.#table.view.pieces[piece] && this.#table.act({ type: "lift", piece }, this.#table.seated[0]);
  }
}

/** @param {import("../ui/texts.js").TextKey} why */
function refuse(why) {
  notifyError(t(why));
  return true;
}
