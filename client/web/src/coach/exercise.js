// Playing one of the booklet's exercises. It is a table of 4 Shore, but has no opponent, score or rematch.

import { moverOf } from "../four-shore/beach.js";
import { drawFate } from "../four-shore/ending.js";
import { landing, touchableBeach } from "../four-shore/touch.js";
import { memberAt } from "../four-shore/words.js";
import { isStale } from "../net/errors.js";
import { progressOf, toDo } from "../net/progress.js";
import { status } from "../screens/prompt.js";
import { NUMBERS } from "../sheets/booklet.js";
import { openInvite } from "../sheets/invite.js";
import { confetti, stage } from "../ui/board.js";
import { button, iconButton, oneAtATime, tile } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { loadFolder } from "../ui/folders.js";
import { announce } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheets } from "../ui/sheets.js";
import { sound } from "../ui/sounds.js";
import { formatFacts, formatList, nameOf, t } from "../ui/texts.js";
import { openExercises } from "./booklet.js";
import { afterAMoment, drawBulbs, drawLines, drawLook, drawMark } from "./marks.js";

/** @import {Exercise, FourShoreView} from "./types.js" */
/** @import {Table} from "../four-shore/words.js" */

/** Load the coach's texts and styles, and then return this module's functions. */
export const prepare = () => loadFolder("coach").then(() => ({ play, announceChanges }));

const exerciseOf = (/** @type {FourShoreView} */ view) => /** @type {Exercise} */ (view.exercise);

/**
 * What the card at the top shows and says.
 * @param {FourShoreView} view
 * @returns {[picture: string, words: string]}
 */
function cardOf(view) {
  const { within, astray, solved } = exerciseOf(view);
  const { clue, hint } = view;
  if (solved) return ["cup", t("park.solved")];
  if (astray) return ["oops", t("coach.wrong")];
  if (hint) return ["bulb", t("beach.hint", { cell: hint.cell })];
  if (clue) return ["bulb", t(clue.why ? `clue.${clue.why}` : "clue.look")];
  return ["starfish", within > 1 ? t("exercise.goal", { count: within }) : t("coach.win")];
}

/**
 * @param {Table} table
 * @param {FourShoreView} before
 */
function announceChanges({ view }, before) {
  const [now, was] = [exerciseOf(view), exerciseOf(before)];
  const made = view.moves.slice(before.moves.length);
  for (const [nth, cell] of made.entries()) announce(`${t(moverOf(view, before.moves.length + nth))}: ${cell}.`);
  if (made.length) sound("wave");
  if (view.moves.length < before.moves.length) {
    sound("lift");
    announce(t("beach.taken-back"));
  }
  if (now.astray && !was.astray) sound("oops");
  if (now.solved && !was.solved) sound("cheer");
  if (cardOf(view)[1] !== cardOf(before)[1]) announce(cardOf(view)[1]);
  if (view.clue && !before.clue) announce(t("hint.look", { cells: formatList(view.clue.look) }));
}

/** @type {import("../game-registry.js").Game<FourShoreView, unknown>["play"]} */
function play(table, pointer) {
  const { number, within } = exerciseOf(table.view);
  const name = t("exercise.number", { number });
  const solver = () => table.channelAt("starfish");
  const canMove = () => {
    const { turn, legal } = table.view;
    return Boolean(solver() && turn === "starfish" && legal.length && !exerciseOf(table.view).astray);
  };
  announce(`${name}. ${cardOf(table.view)[1]}`);

  /** Take back a wrong move. A stale refusal is ignored, since the solver's other tab may have been quicker. */
  const takeBack = oneAtATime(() =>
    table
      .act({ type: "ask", what: "takeback" }, solver(), table.version)
      .catch((error) => isStale(error) || Promise.reject(error)),
  );
  const takeBackSoon = afterAMoment(() => solver() && attempt(takeBack));

  /** @param {string} cell */
  function tap(cell) {
    if (solver() && exerciseOf(table.view).astray && !pointer.armed) return takeBack();
    if (!canMove() || pointer.armed) return pointer.point(cell);
    const open = landing(table.view, cell);
    return open && table.act({ type: "place", cell: open }, solver());
  }
  const beach = touchableBeach(table.view.moves.length, tap);

  function board() {
    const { view } = table;
    const { astray, solved } = exerciseOf(view);
    const { clue, hint } = view;
    const clues =
      clue &&
      !view.unsent &&
      (clue.why ? drawLines(view, clue.lines ?? [], clue.why === "block") : drawLook(clue.look));
    const cross = astray ? drawMark(view.moves[astray - 1], false, takeBackSoon) : null;
    const drawn = beach(
      view,
      canMove() && !pointer.armed,
      clues,
      hint && drawBulbs([hint.cell]),
      cross,
      pointer.draw(),
    );
    return stage(drawn, solved && confetti(picture("starfish")));
  }

  function drawStatus() {
    const { view } = table;
    const [sign, words] = cardOf(view);
    const drawing = sign === "cup" ? drawFate(view.result, "starfish") : picture(sign, { class: "hop" });
    const small = formatFacts(name, !solver() && nameOf(memberAt(view, "starfish")));
    // Only a yellow card is read aloud.
    const highlighted = sign === "cup" || (Boolean(solver()) && (sign === "oops" || canMove()));
    return status(drawing, words, { small, highlighted, room: view });
  }

  /** The goal in pictures: a starfish for each move that is left, and then the cup. */
  function players() {
    const { moves, options } = table.view;
    const used = Math.ceil((moves.length - (options.opening?.length ?? 0)) / 2);
    const steps = Array.from({ length: within }, (_, nth) =>
      h("span.step", { class: nth < used && "used" }, picture("starfish")),
    );
    const label = t("coach.left", { count: Math.max(0, within - used) });
    return h("p.pill.goal", { role: "img", "aria-label": label }, steps, picture("next"), picture("cup"));
  }

  /** @type {import("../game-registry.js").Start} */
  const start = oneAtATime((options, _, by) =>
    table.act({ type: "switch", game: "four-shore", options }, by).then(closeSheets),
  );
  const openBooklet = () => {
    const others = table.channels.filter((channel) => channel !== solver());
    openExercises([solver() ?? [], others].flat(), start, table.view);
  };

  const playNext = oneAtATime(async () => {
    const by = solver() ?? table.primary;
    const progress = progressOf(by.connection);
    await progress.refresh();
    const [exercise] = toDo(NUMBERS, [...progress.exercises, number], number);
    await (exercise ? start({ exercise }, undefined, by) : openBooklet());
  });

  function tools() {
    const { view } = table;
    if (!memberAt(view, "starfish") && table.me)
      return button("chair", t("people.sit"), () => table.act({ type: "sit" }));
    if (!solver()) return null;
    if (view.result && !exerciseOf(view).astray) return button("play", t("coach.next"), playNext, { class: "go lead" });
    const hint = () => table.act({ type: "hint" }, solver());
    return [
      iconButton("bulb", t("tool.hint"), hint, { disabled: !canMove() || Boolean(view.hint) }),
      !view.members.some(({ seat }) => !seat) &&
        iconButton("letter", t("invite.title"), () => openInvite(table, "play")),
    ];
  }

  const menu = () => [
    table.decider && tile("book", t("exercise.title"), openBooklet),
    solver() && tile("again", t("tool.reset"), () => start({ exercise: number }, undefined, solver())),
  ];

  const mood = () => Boolean(exerciseOf(table.view).astray) && "astray";
  return { status: drawStatus, players, board, tools, menu, mood, myTurn: canMove };
}
