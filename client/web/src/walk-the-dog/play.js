// Solving Walk the Dog: the park to touch, the tray of pieces, partners' hands, and hints.

import { progressOf } from "../net/progress.js";
import { isFirstTime } from "../screens/first-time.js";
import { hintAway } from "../screens/hint-away.js";
import { status } from "../screens/prompt.js";
import { openInvite } from "../sheets/invite.js";
import { rulesButton } from "../sheets/menu.js";
import { openSwitch } from "../sheets/setup.js";
import { confetti, coordinates, Grid, lettersOf, spot, stage } from "../ui/board.js";
import { button, iconButton, oneAtATime, pips, tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { drawName } from "../ui/names.js";
import { announce } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheets } from "../ui/sheets.js";
import { nameOf, t } from "../ui/texts.js";
import { Hand } from "./hand.js";
import { drawHint, hintPages } from "./hints.js";
import { LENGTHS, PIECES, SIDE } from "./leash.js";
import { lesson } from "./lesson.js";
import { drawPark, drawPiece } from "./park.js";
import { nextAfter } from "./progress.js";
import { cellWords, challengeWords, clearedWords, problemWords } from "./words.js";

/** @import {Piece} from "./types.js" */

/**
 * @param {import("./words.js").Table} table
 * @param {import("../game-registry.js").Pointer} pointer
 * @returns {import("../game-registry.js").Play}
 */
export function play(table, pointer) {
  const grid = new Grid();
  /** The whole room has the hint, but each screen reads it at its own pace. */
  let reading = { of: "", page: 0 };
  const away = hintAway(table, ({ pieces }) => pieces);
  const shownHint = () => (hint().page ? table.view.hint : null);
  const hand = new Hand(table, shownHint);
  const pointedAt = lesson(table, hand);
  const solving = () => table.seated.length > 0 && table.view.phase === "playing" && !table.view.club?.closed;
  const act = (/** @type {import("./types.js").Action} */ action) => {
    hand.letGo();
    return table.act(action, table.seated[0] ?? table.primary);
  };
  // A piece held in the last round would otherwise stay in my hand on everyone's screen.
  if (table.presence.holding[table.primary.player]) table.signal({ type: "hold", piece: null });

  /** The hint's pages, and the one in view. A new stage of the hint opens at its new pages. */
  function hint() {
    const pages = hintPages(table.view);
    const of = JSON.stringify(table.view.hint);
    if (reading.of !== of) reading = { of, page: table.view.hint?.stage === 2 ? 1 : pages.length - 1 };
    return { pages, page: away.get() ? undefined : pages[reading.page] };
  }

  /** If the hint was put away, show it again before asking for its next stage. */
  function askHint() {
    if (!away.get()) return act({ type: "hint" });
    hand.letGo();
    away.set(false);
    announce(hint().pages[reading.page].words);
  }

  function turnPage() {
    reading.page = (reading.page + 1) % hint().pages.length;
    announce(hint().pages[reading.page].words);
  }

  /**
   * The partners who hold a piece.
   * @param {Piece} piece
   */
  const holders = (piece) =>
    Object.entries(table.presence.holding)
      .filter(([player, held]) => held === piece && player !== table.primary.player)
      .map(([player]) => nameOf(table.member(player)));

  /** @param {Piece} piece */
  const drawHolders = (piece) =>
    holders(piece).length > 0 && h("span.holder", picture("wave"), h("span.tag", holders(piece).join(", ")));

  /** @param {Parameters<Hand["press"]>[1]} where */
  const dragging = (where) => ({
    onpointerdown: (/** @type {PointerEvent} */ event) => solving() && hand.press(event, where),
    onpointermove: (/** @type {PointerEvent} */ event) => hand.move(event),
    onpointerup: (/** @type {PointerEvent} */ event) => hand.release(event),
    // Otherwise a quick drag counts as a fling, and the browser swallows the tap that follows it.
    ontouchmove: (/** @type {Event} */ event) => hand.drag?.moving && event.preventDefault(),
    onpointercancel: (/** @type {PointerEvent} */ event) => hand.release(event),
  });

  /** @param {string} cell */
  function cellProps(cell) {
    /** @param {MouseEvent} event */
    const onclick = (event) =>
      hand.isTap(event) && ((solving() && !pointer.armed && hand.tapCell(cell)) || pointer.point(cell));
    /** @param {KeyboardEvent} event */
    const onkeydown = ({ key }) => {
      if (key === "Escape") hand.letGo();
      return solving() && (key === "Delete" || key === "Backspace") && hand.remove(cell);
    };
    const label = cellWords(table.view, cell) + (hand.paws.includes(cell) ? `, ${t("park.paw")}` : "");
    return { "aria-label": label, onclick, onkeydown, ...dragging({ cell }) };
  }

  /** What my own hand adds to the park. */
  function drawHand() {
    const { piece, walker, drag, paws } = hand;
    if (!piece) return null;
    const { challenge, pieces } = table.view;
    const aimed = walker && drag?.over && paws.includes(drag.over) && { walker, dog: drag.over };
    const placement = pieces[piece];
    const letters = lettersOf(challenge);
    return [
      placement && drawPiece(challenge, piece, placement, "lifted"),
      aimed && drawPiece(challenge, piece, aimed, "ghost"),
      walker && spot(walker, { class: ["figure draft", piece] }, picture("walker")),
      paws.map((cell) => spot(cell, { class: ["paw", piece, letters.get(cell) !== "." && "on-clue"] }, picture("paw"))),
      drag?.over && spot(drag.over, { key: "over", class: "over" }),
    ];
  }

  /** Who put each piece, and whose hand is on it. */
  function drawPartners() {
    const { pieces, put_by, members } = table.view;
    const together = members.filter((member) => member.seat).length > 1;
    return PIECES.map((piece) => {
      const placement = pieces[piece];
      const by = together && table.member(put_by[piece]);
      const label = drawHolders(piece) || (by && h("span.tag", drawName(nameOf(by))));
      return placement && spot(placement.dog, { key: piece, class: "put-by", "aria-hidden": true }, label);
    });
  }

  function board() {
    const { view } = table;
    if (!solving()) hand.letGo();
    const { page } = hint();
    const { piece, drag } = hand;
    const taught = !page && !drag?.moving && pointedAt()?.cell;
    const style = drag && { left: `${drag.x}px`, top: `${drag.y}px` };
    return stage(
      drawPark(
        piece ? { ...view, pieces: { ...view.pieces, [piece]: null } } : view,
        page && drawHint(page, view.challenge),
        drawHand(),
        drawPartners(),
        taught && spot(taught, { key: `nudge ${taught}`, class: "nudge" }, picture("finger")),
        pointer.draw(),
        coordinates(SIDE, SIDE),
        grid.draw(t("park.label"), SIDE, SIDE, cellProps, { class: piece && "playable" }),
      ),
      drag?.moving && h(".dragged", { class: drag.piece, style }, picture(drag.figure)),
      view.phase === "over" && confetti(),
    );
  }

  function drawStatus() {
    const { view } = table;
    const pointing = pointedAt();
    const { page, pages } = hint();
    const small = challengeWords(view);
    if (view.phase === "over") {
      return status(picture("dog", { class: "loose hop" }), t("park.solved"), {
        small,
        highlighted: true,
        more: picture("cup"),
      });
    }
    if (page) {
      const label = `${t("hint.next")} (${reading.page + 1}/${pages.length})`;
      const more = h(
        ".hint-buttons",
        iconButton("close", t("hint.away"), () => away.set(true)),
        pages.length > 1 && iconButton("next", label, turnPage, { "data-repeats": true }),
      );
      return status(picture("bulb"), page.words, { highlighted: true, long: true, more });
    }
    if (hand.piece) {
      const figure = hand.piece === "loose" || hand.walker ? "dog" : "walker";
      return status(picture(figure, { class: [hand.piece, "hop"] }), hand.instruction, { highlighted: true });
    }
    const more = solving() && (view.problems.length > 0 || isFirstTime("walk-the-dog")) && rulesButton(table);
    if (view.problems.length)
      return status(picture("bark"), problemWords(view.problems[0], view), { long: true, more });
    const cleared = clearedWords(table);
    if (cleared) return status(picture("undo"), cleared.who, { small: cleared.remedy, highlighted: true, room: view });
    const advice = Boolean(pointing) && t("park.pick");
    return status(picture("dog", { class: "loose" }), t("park.goal"), { small, advice, more });
  }

  function players() {
    const seated = table.view.members.filter((member) => member.seat);
    if (seated.length < 2) return null;
    const here = seated.filter(({ player }) => !table.isAway(player));
    return h("p.pill", picture("people"), h("span.name", here.map(nameOf).join(" · ")));
  }

  function tray() {
    if (table.view.phase === "over") return null;
    const taught = !shownHint() && pointedAt()?.slot;
    const slots = PIECES.map((piece) => {
      const placed = Boolean(table.view.pieces[piece]);
      const name = t(`piece.${piece}`);
      const onclick = (/** @type {MouseEvent} */ event) =>
        hand.isTap(event) && hand.tapTray(piece, event.detail ? null : grid.at);
      const props = {
        type: "button",
        class: [piece, placed && "empty", shownHint()?.piece === piece && "wanted", taught === piece && "taught"],
        "aria-label": placed ? t("hint.lift", { piece: name }) : [name, ...holders(piece)].join(", "),
        "aria-pressed": placed ? undefined : hand.piece === piece,
        disabled: !solving(),
        onclick,
        ...dragging({ piece }),
      };
      const figures = [LENGTHS[piece] > 0 && picture("walker"), picture("dog")];
      const nudge = taught === piece && h("span.nudge", picture("finger"));
      return h(
        "button.slot",
        props,
        h("span.figures", figures),
        pips("paw", LENGTHS[piece]),
        placed && picture("undo"),
        !placed && drawHolders(piece),
        nudge,
      );
    });
    return h(".tray", { role: "group", "aria-label": t("park.tray") }, slots);
  }

  /** After a booklet's challenge comes the next unsolved one, and after any other a fresh one of the same level. */
  const playNext = oneAtATime(async () => {
    // The version is read before the wait, so that the server refuses the switch if a partner has been quicker.
    const { view, version, decider } = table;
    const people = view.number ? table.channels.map(({ connection }) => progressOf(connection)) : [];
    await Promise.all(people.map((each) => each.refresh()));
    const number = view.number && nextAfter(view.number, people);
    const options = number ? { number } : { level: view.level ?? "starter" };
    await table.act({ type: "switch", game: "walk-the-dog", options }, decider, version);
  });

  function tools() {
    const { phase, club } = table.view;
    if (phase === "over") {
      return (
        table.decider && [
          button("play", t("park.next"), playNext, { class: "go lead" }),
          iconButton("swap", t("menu.switch"), () => openSwitch(table)),
        ]
      );
    }
    if (!solving()) return table.me && !club && button("chair", t("people.sit"), () => table.act({ type: "sit" }));
    return [
      iconButton("undo", t("tool.undo"), () => act({ type: "undo" }), { class: clearedWords(table) && "yellow" }),
      club?.hints !== false && iconButton("bulb", t("tool.hint"), askHint),
      table.view.members.length === 1 &&
        !club &&
        iconButton("letter", t("invite.title"), () => openInvite(table, "play")),
    ];
  }

  function menu() {
    const reset = () => {
      closeSheets();
      return act({ type: "reset" });
    };
    const isBegun = Object.values(table.view.pieces).some(Boolean);
    return isBegun && table.seated.length > 0 && (table.decider || solving()) && tile("again", t("tool.reset"), reset);
  }

  return { status: drawStatus, players, board, prompt: tray, tools, menu };
}
