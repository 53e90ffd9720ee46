// A club's members: who is here, challenging one, and what the host can do about them and the club.

import { GAMES } from "../game-registry.js";
import { NAME_LENGTH } from "../net/person.js";
import { sayIAm } from "../screens/seat-prompts.js";
import { hostControls } from "../sheets/people.js";
import { openSetup } from "../sheets/setup.js";
import { standingBots } from "../sheets/standing-bots.js";
import { button, field, inlineForm, titled, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify } from "../ui/notices.js";
import { picture } from "../ui/pictures.js";
import { closeSheets, confirmButton, openSheet } from "../ui/sheets.js";
import { formatFacts, nameOf, t } from "../ui/texts.js";
import { newCardButton } from "./cards.js";
import { goToTable } from "./places.js";
import { isMine, isOver, playersAt, runningTournament } from "./words.js";

/** @import {Action, Member} from "./types.js" */
/** @import {Club} from "./words.js" */

/** @type {(club: Club, member: Member) => import("../ui/dom.js").Child} */
function drawMember(club, member) {
  const { player, bot } = member;
  const around = !club.isAway(player);
  const playing = club.view.tables.some((listed) => playersAt(listed).includes(player) && !isOver(club.view, listed));
  const facts = [
    player === club.me?.player && t("people.you"),
    player === club.view.host && t("people.host"),
    bot ? t("people.bot") : t(around ? "people.here" : "people.away"),
    bot && !around && t("standing.asleep"),
    playing && t("club.playing"),
  ];
  const sign = picture(around ? (bot ? "robot" : "sun") : "moon");
  return [sign, titled(nameOf(member), formatFacts(...facts))];
}

/**
 * The members are listed in the order in which they joined, so that no name moves under a finger.
 * @param {Club} club
 */
export function drawMembers(club) {
  const { members } = club.view;
  const entries = members.map((member) => {
    const props = { type: "button", onclick: () => openMember(club, member) };
    const words = drawMember(club, member);
    return h("li", { key: member.player }, club.me ? h("button.entry", props, words) : h(".entry", words));
  });
  const here = members.filter(({ player }) => !club.isAway(player)).length;
  return h(
    "section.panel.stack",
    h("h2", `${t("people.title")} · ${here} / ${members.length}`),
    club.me && members.length > 1 && h("p.aside", t("club.tap-name")),
    h("ul.club-members", entries),
  );
}

/** @type {(club: Club, action: Action) => () => Promise<void>} */
const actAndClose = (club, action) => async () => {
  await club.act(action);
  closeSheets();
};

/**
 * @param {Club} club
 * @param {string} player
 */
function openChallenge(club, player) {
  /** @type {Parameters<typeof openSetup>[2]} */
  const begin = async (game, options) => {
    await club.act({ type: "challenge", player, game, options: { ...options } });
    // A new table takes me there by itself. But none comes if the two of us have this challenge already.
    const ours = club.view.tables.filter((each) => isMine(club, each) && playersAt(each).includes(player));
    const same = ours.filter((each) => each.kind === "challenge" && each.game === game && !isOver(club.view, each));
    if (same.length) goToTable(same[0].room);
  };
  openSetup(GAMES[0].name, club.primary, begin, club.view);
}

/**
 * @param {Club} club
 * @param {Member} opened
 */
function openMember(club, opened) {
  const { player } = opened;
  let typed = opened.shown ? "" : opened.name;
  const body = () => {
    const member = club.member(player);
    if (!member) return h("p", t("error.stale"));
    const name = nameOf(member);
    const isMe = player === club.me?.player;
    const rename = actAndClose(club, { type: "rename-member", player, name: typed });
    const props = { required: true, maxlength: NAME_LENGTH, placeholder: name };
    const input = field(t("club.rename"), typed, (text) => (typed = text), props);
    /** @type {(label: import("../ui/texts.js").TextKey, icon: string, question: string[], action: Action) => import("../ui/dom.js").Child} */
    const ask = (label, icon, question, action) => confirmButton(label, icon, question, actAndClose(club, action));
    const removal = [t("people.remove-sure", { name }), t("club.tables-go")];
    return [
      h(".entry", drawMember(club, member)),
      member.bot && club.isAway(player) && h("p.aside", t("standing.asleep-about", { name })),
      !isMe && button("play", t("club.challenge", { name }), () => openChallenge(club, player), { class: "go" }),
      club.host && inlineForm(rename, input),
      h(
        ".row.slim",
        (isMe || club.host) && entryButton(club, member),
        isMe && !club.host && ask("people.leave", "door", [t("people.leave-sure", { name })], { type: "leave" }),
        !isMe && !club.host && !member.bot && button("chair", t("claim.i-am", { name }), () => sayIAm(club, member)),
        !isMe &&
          club.host && [
            member.card && newCardButton(club, member),
            !member.bot &&
              ask("people.hand-over", "crown", [t("people.hand-over-sure", { name })], { type: "hand-over", player }),
            ask("people.remove", "door", removal, { type: "remove", player }),
          ],
      ),
    ];
  };
  openSheet({ title: "people.title", size: "small", body });
}

/**
 * The button that adds a member to the tournament, or withdraws them from it.
 * @param {Club} club
 * @param {Member} member
 */
function entryButton(club, member) {
  const { player } = member;
  const tournament = runningTournament(club.view);
  const row = tournament?.standings.find((each) => each.player === player);
  if (!tournament) return null;
  if (row && !row.withdrawn) {
    const question = [t("club.withdraw-sure", { name: nameOf(member) })];
    return confirmButton("club.withdraw", "flag", question, actAndClose(club, { type: "withdraw", player }));
  }
  const mayAdd = club.host && (row || tournament.system === "swiss") && tournament.round < tournament.rounds;
  return mayAdd && button("cup", t("club.add"), actAndClose(club, { type: "add-player", player }));
}

/** @param {Club} club */
export function openClubSettings(club) {
  let name = club.view.name ?? "";
  const rename = async () => {
    await club.act({ type: "configure", name });
    notify(t("settings.saved"), "yes");
  };
  const input = () => field(t("club.name"), name, (typed) => (name = typed), { maxlength: NAME_LENGTH });
  const openBots = () => openSheet({ title: "club.add-bot", size: "small", body: standingBots(club) });
  const body = () =>
    hostControls(
      club,
      inlineForm(rename, input()),
      h(".row.slim", button("robot", t("club.add-bot"), openBots)),
      toggle("bulb", t("setup.hints"), club.view.hints, (hints) => club.act({ type: "configure", hints })),
    );
  openSheet({ title: "club.title", body });
}
