// "Who is playing?": the people on this device, adding one, and taking myself off.

import { connectionOf } from "../net/connection.js";
import { makeRoom, takeOff, waysBackOf } from "../net/people.js";
import {
  animalFor,
  chooseAnimal,
  chooseName,
  chosenName,
  cleanName,
  me,
  NAME_LENGTH,
  newId,
  nobody,
  otherPeople,
  people,
  personNamed,
  switchTo,
  tokenOf,
} from "../net/person.js";
import { isPageKept } from "../net/worker.js";
import { codeInAddress, skipWhoFor } from "../screens/address.js";
import { ANIMALS } from "../ui/animals.js";
import { button, field, form, oneAtATime, submitButton, tile } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { notify, notifyError } from "../ui/notices.js";
import { closeSheets, confirmFirst, openSheet } from "../ui/sheets.js";
import { t } from "../ui/texts.js";
import { animalChoice, drawAnimal } from "./animals.js";
import { keyButton, openKey } from "./key.js";

/** @import {Person, Who} from "../net/person.js" */
/** @typedef {(who: Who) => unknown} Pick */

/** Switching reloads the page, which with neither a network nor a copy would end on the browser's error page. */
function isOffline() {
  const offline = !isPageKept && (connectionOf().unreachable || !navigator.onLine);
  if (offline) notifyError(t("connection.offline"));
  return offline;
}

/**
 * Go to an address as this person, with no further question.
 * @param {Who} who
 * @param {string} hash
 */
export function playAs(who, hash = location.hash) {
  if (who !== me && isOffline()) return;
  skipWhoFor(hash);
  if (who !== me) switchTo(who, hash);
  else if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.replace(hash || "#");
}

/**
 * A new person on this device, unless it is full.
 * @param {string} name
 */
export async function addPerson(name, animal = freeAnimals()[0]) {
  if (!(await makeRoom())) return void notifyError(t("device.full"));
  const who = newId();
  tokenOf(who);
  chooseAnimal(who, animal);
  chooseName(who, name);
  return who;
}

const freeAnimals = () => ANIMALS.filter((animal) => people().every(({ who }) => animalFor(who) !== animal));

/**
 * Ask for a new person's name. A name that is on this device already picks that person instead.
 * @param {Pick} pick
 * @param {import("../ui/texts.js").TextKey} title
 * @param {import("../ui/texts.js").TextKey} label
 */
function openNewPerson(pick, title = "who.else", label = "name.mine") {
  const animals = freeAnimals();
  let [typed, animal] = ["", animals[0]];
  const submit = oneAtATime(async () => {
    const who = personNamed(cleanName(typed) || animal)?.who ?? (await addPerson(typed, animal));
    if (who) await pick(who);
  });
  const body = () =>
    form(
      submit,
      field(t(label), typed, (text) => (typed = text), { maxlength: NAME_LENGTH, placeholder: animal }),
      animalChoice(animals, animal, (chosen) => (animal = chosen)),
      submitButton("play", t("play"), "go huge"),
    );
  openSheet({ title, size: "small", body });
}

/**
 * @param {Person[]} listed
 * @param {Pick} pick
 * @param {(() => void) | null} openOther What "Someone else" does, if it is offered.
 */
export function drawPeople(listed, pick, openOther = () => openNewPerson(pick)) {
  const tiles = listed.map(({ who, name }) =>
    tile([drawAnimal(who)], name, () => pick(who), { key: who, translate: false }),
  );
  return h(".tiles.people", tiles, openOther && tile("people", t("who.else"), openOther));
}

/** In a room, whoever is picked comes into that room. */
export function openWho() {
  const hash = location.hash === "#owner" || !codeInAddress() ? "" : location.hash.replace(/&table=\w+/, "");
  /** @type {Pick} */
  const pick = (who) => (who === me ? closeSheets() : playAs(who, hash));
  const body = () => [
    drawPeople(people(), pick),
    chosenName() && [
      h("h2", { translate: false }, drawAnimal(me), ` ${chosenName()}`),
      h(".row", keyButton(), button("door", t("who.done"), askIfDone)),
    ],
  ];
  openSheet({ title: "who.title", body });
}

/** @param {import("../net/table.js").Table<any>} table */
export function openSecondPerson(table) {
  /** @type {Pick} */
  const pick = oneAtATime(async (who) => {
    if (who === me) return notifyError(t("device.already", { name: chosenName() }));
    await table.addSecondPerson(who);
    const { secondary } = table;
    if (secondary && table.member(secondary.player)?.seat === null) await table.act({ type: "sit" }, secondary);
    closeSheets();
  });
  if (!otherPeople().length) return openNewPerson(pick, "guest.title", "name.guest");
  const body = () => drawPeople(otherPeople(), pick, () => openNewPerson(pick, "who.else", "name.guest"));
  openSheet({ title: "guest.title", size: "small", body });
}

/** "I am done". Whoever would have no way back gets their key first. */
export const askIfDone = oneAtATime(async () => {
  const ways = !isOffline() && (await waysBackOf(me));
  if (!ways) return;
  const name = chosenName();
  if (!ways.hasKey && ways.devices.length < 2) {
    await openKey();
    return notify(t("who.key-first", { name }), "key");
  }
  confirmFirst("who.done", "door", t("who.done-sure", { name }), async () => {
    const connection = connectionOf();
    const { onSignedOut } = connection;
    // Someone who asked to be signed out needs no screen that says so.
    connection.onSignedOut = () => {};
    await takeOff(connection).finally(() => (connection.onSignedOut = onSignedOut));
    switchTo(nobody());
  });
});
