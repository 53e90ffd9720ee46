// "My devices": the list of them, my key, and notifications on this one.

import { ask } from "../net/channel.js";
import { chosenName } from "../net/person.js";
import { switchOff } from "../net/subscription.js";
import { isPushOn, pushSupport, switchPushOn } from "../screens/attention.js";
import { button, titled, toggle } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { confirmButton, openSheet } from "../ui/sheets.js";
import { formatDate, formatFacts, t } from "../ui/texts.js";
import { listDevices, openAddDevice } from "./add-device.js";
import { keyButton } from "./key.js";
import { askIfDone } from "./who.js";

/** @import {Connection} from "../net/connection.js" */
/** @import {Device} from "../types.js" */

const ID_SHOWN = 6;

/** @param {Connection} connection */
export function openMe(connection) {
  /** @type {Device[]} */
  let devices = [];
  const refresh = async () => {
    devices = await listDevices(connection);
  };
  attempt(refresh);
  const name = () => chosenName(connection.who);

  /** @param {Device} device */
  const drawDevice = ({ device, current, label, added, used, made_key }) => {
    // As in the terminal's list. Each device shows its own, so two of one kind can be told apart.
    const title = `${label ?? "?"} (${device
      .replace(/[^a-z0-9]/gi, "")
      .slice(0, ID_SHOWN)
      .toLowerCase()})`;
    const signOut = async () => {
      await ask(connection, "sign-out", { device });
      await refresh();
    };
    const question = [t("device.sign-out-sure", { device: title, name: name() })];
    if (made_key) question.push(t("device.key-ends"));
    const details = formatFacts(
      current ? t("device.this") : used && t("device.used", { when: formatDate(used) }),
      added && t("device.since", { when: formatDate(added) }),
    );
    return h(
      "li",
      { key: device },
      h(".entry", picture("device"), titled(title, details)),
      current
        ? name() && button("door", t("who.done"), askIfDone)
        : confirmButton("device.sign-out", "door", question, signOut),
    );
  };
  const setPush = (/** @type {boolean} */ on) => (on ? switchPushOn(connection) : switchOff(connection));
  const forget = () => ask(connection, "forget", {});

  openSheet({
    title: "me.title",
    body: () => [
      name() && h("h2", name()),
      pushSupport(connection) && toggle("bell", t("push.title"), isPushOn(connection), setPush),
      h("ul.devices", devices.map(drawDevice)),
      button("device", t("device.add"), () => openAddDevice(connection, refresh), { class: "go" }),
      name() && keyButton(),
      name() && confirmButton("me.forget", "bin", [t("me.forget-sure", { name: name() })], forget),
    ],
  });
}
