// Everything that is not on the playing screen: what can be done now, with all but the common things behind "More".

import { GAMES, gameNamed, isUnderWay } from "../game-registry.js";
import { codeInAddress, isJustWatching, justWatch, navigate, openLink } from "../screens/address.js";
import { refreshWaiting, roomPushSwitch } from "../screens/attention.js";
import { beenHereButton, knockButton } from "../screens/seat-prompts.js";
import { button, iconButton, tile } from "../ui/controls.js";
import { h, reveal } from "../ui/dom.js";
import { dismissNotice } from "../ui/notices.js";
import { openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { openInvite } from "./invite.js";
import { keyOffer, meButton, openMe, openSettings } from "./settings.js";
import { openSwitch } from "./setup.js";

/** @import {Table} from "../net/table.js" */

/**
 * Whether a play link has just seated me without asking, as it does anyone who has a name.
 * @param {Table} table
 */
const hasJustCome = ({ me, host, primary, secondary }) =>
  me?.seat && !host && !secondary && primary.newcomer && !primary.actedAt;

/**
 * @param {Table} table
 * @param {() => import("../game-registry.js").Play} [play] The room can switch games while the menu is open.
 * @param {() => unknown} [openBigScreen]
 */
export function openMenu(table, play, openBigScreen) {
  // On a phone a notice would cover the menu's close button.
  dismissNotice();
  // The room may have been muted on another device.
  if (table.me) refreshWaiting(table.room);
  const isClub = table.view.game === "club";
  const atClub = Boolean(table.view.club);
  let showsAll = false;

  const common = () => [
    isJustWatching() && tile("play", t("menu.join-in"), () => openLink(codeInAddress())),
    hasJustCome(table) && !atClub && tile("eye", t("welcome.watch"), () => table.leave().then(justWatch)),
    table.decider && !isClub && !isUnderWay(table.view) && tile("swap", t("menu.switch"), () => openSwitch(table)),
    play?.().menu?.(),
    table.me && !atClub && tile("share", t("invite.title"), () => openInvite(table, "play")),
    tile("book", t("rules.title"), () => openRules(table)),
    meButton(tile),
    tile("home", t("home"), () => navigate()),
  ];
  const rest = () => [
    h(
      ".row.slim",
      !isClub &&
        !atClub &&
        button("people", t("people.title"), async () => (await import("./people.js")).openPeople(table)),
      button("clock", t("records.title"), async () => (await import("./records.js")).openRecords(table)),
      openBigScreen && button("television", t("big.title"), openBigScreen),
      button("sliders", t("settings.title"), openSettings),
      button("device", t("me.title"), () => openMe(table.primary.connection)),
      beenHereButton(table),
    ),
    roomPushSwitch(table),
    h(".row.slim.endings", play?.().endings?.()),
  ];
  openSheet({
    title: "menu.title",
    size: "growing",
    body: () => [
      knockButton(table, button, "reminder"),
      h(".tiles.common", common()),
      button("up", t("menu.more"), () => (showsAll = !showsAll), { class: "more", "aria-expanded": showsAll }),
      showsAll && h(".stack.rest", { ref: reveal }, rest()),
      table.view.phase !== "playing" && keyOffer(),
    ],
  });
}

/**
 * The playing screen shows this button only to a newcomer, or beside a broken rule.
 * @param {Table} table
 */
export const rulesButton = (table) => iconButton("book", t("rules.title"), () => openRules(table));

/** @param {Table} table */
async function openRules({ view }) {
  (await import("./rules.js")).openRules((view.game === "club" ? GAMES[0] : gameNamed(view.game)).name);
}
