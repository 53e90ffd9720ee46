// The house bots: a ladder of five characters, from the gentlest to the strongest.

import { progressOf } from "../net/progress.js";
import { button, pips, titled } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, openSheet } from "../ui/sheets.js";
import { robotName, t } from "../ui/texts.js";

/** @import {BotLevel, FourShoreView} from "./types.js" */
/** @import {Table} from "./words.js" */

/** @type {BotLevel[]} */
const LADDER = ["beginner", "easy", "medium", "hard", "perfect"];

/** @param {FourShoreView} view */
export const seatedRobot = (view) => view.members.find(({ seat, level }) => seat && level);

/**
 * @param {string} level
 * @param {import("../ui/dom.js").Props} [props]
 */
export const robotPicture = (level, props) =>
  picture(LADDER.some((known) => known === level) ? `robot-${level}` : "robot", props);

/**
 * @param {Table} table
 * @param {{type: "add-bot", level: BotLevel} | {type: "invite-bot", code: string}} action
 */
async function seatRobot(table, action) {
  const over = table.view.phase === "over";
  const seated = await table.act(action, table.host);
  // Whoever chooses a robot wants to play it, and not to look at the last game.
  if (over) await table.act({ type: "arrange" }, table.host, seated);
  closeSheets();
}

/** @type {(table: Table, level: BotLevel) => Promise<void>} */
const playRobot = (table, level) => seatRobot(table, { type: "add-bot", level });

/** @param {Table} table */
export function openRobots(table) {
  /** @type {() => import("../ui/dom.js").Child} */
  let drawStanding = () => null;
  attempt(async () => {
    const { standingBots } = await import("../sheets/standing-bots.js");
    drawStanding = standingBots(table, (action) => seatRobot(table, action));
  });
  const progress = progressOf((table.seated[0] ?? table.primary).connection);
  attempt(() => progress.refresh());
  /** @type {(level: BotLevel, rank: number) => import("../ui/dom.js").Child} */
  const rung = (level, rank) =>
    h(
      "button.entry",
      {
        type: "button",
        "aria-current": seatedRobot(table.view)?.level === level,
        style: { "--rank": rank },
        onclick: () => playRobot(table, level),
      },
      robotPicture(level),
      titled(robotName(level), t(`bot.${level}`)),
      progress.robots.includes(level) &&
        h("span.beaten", { role: "img", "aria-label": t("bot.beaten") }, picture("cup")),
      pips("starfish", rank + 1),
    );
  openSheet({
    title: "bot.title",
    size: "growing",
    body: () => [h(".stack.ladder", LADDER.map(rung)), drawStanding()],
  });
}

/**
 * After a game against a robot: the gentler one, the same one, or the stronger one. Only the host may change it.
 * @param {Table} table
 * @param {() => unknown} rematch
 */
export function nextRobots(table, rematch) {
  const robot = seatedRobot(table.view);
  if (!robot?.level || !table.host) return null;
  const rank = LADDER.indexOf(/** @type {BotLevel} */ (robot.level));
  const winner = table.view.result?.winner;
  /** @type {(step: number, way: "gentler" | "stronger", suggested: boolean) => import("../ui/dom.js").Child} */
  const neighbour = (step, way, suggested) => {
    const level = LADDER[rank + step];
    const props = { class: [way, suggested && "yellow"] };
    const drawing = level && [robotPicture(level, { class: suggested && "hop" }), picture("up")];
    return drawing && button(drawing, t(`bot.${way}`), () => playRobot(table, level), props);
  };
  return h(
    ".next-robots",
    neighbour(-1, "gentler", winner === robot.seat),
    button([robotPicture(robot.level)], t("tool.rematch"), rematch, { class: "go" }),
    neighbour(1, "stronger", Boolean(winner) && winner !== robot.seat),
  );
}
