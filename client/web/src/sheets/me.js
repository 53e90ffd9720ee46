// Who I am on this device: the other people on it, notifications, and the list of my devices.

import { ask } from "../net/channel.js";
import { chosenName, people, slotOf, switchTo } from "../net/person.js";
import { switchOff } from "../net/subscription.js";
import { isPushOn, pushSupport, switchPushOn } from "../screens/attention.js";
import { button, titled, toggle } from "../ui/controls.js";
import { attempt, h } from "../ui/dom.js";
import { picture } from "../ui/pictures.js";
import { confirmButton, openSheet } from "../ui/sheets.js";
import { formatDate, formatFacts, t } from "../ui/texts.js";
import { listDevices, openAddDevice } from "./add-device.js";

/** @import {Connection} from "../net/connection.js" */
/** @import {Device} from "../types.js" */

/** A button for each other person on this device. */
export const switchButtons = () =>
  people()
    .filter(([slot]) => slot !== slotOf("owner"))
    .map(([slot, , name]) =>
      button("swap", t("me.switch", { name }), () => switchTo(slot), { key: slot, class: "named" }),
    );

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
  const drawDevice = ({ device, current, label, added }) => {
    const signOut = async () => {
      await ask(connection, "sign-out", { device });
      await refresh();
    };
    const question = t("device.sign-out-sure", { device: label ?? "?", name: name() });
    const details = formatFacts(current && t("device.this"), added && formatDate(added));
    return h(
      "li",
      { key: device },
      h(".entry", picture("device"), titled(label ?? "?", details)),
      devices.length > 1 && confirmButton("device.sign-out", "door", [question], signOut),
    );
  };
  const setPush = (/** @type {boolean} */ on) => (on ? switchPushOn(connection) : switchOff(connection));
  const forget = () => ask(connection, "forget", {});

  openSheet({
    title: "me.title",
    body: () => [
      name() && h("h2", name()),
      switchButtons(),
      pushSupport(connection) && toggle("bell", t("push.title"), isPushOn(connection), setPush),
      h("ul.devices", devices.map(drawDevice)),
      button("device", t("device.add"), () => openAddDevice(connection, refresh), { class: "go" }),
      name() && confirmButton("me.forget", "bin", [t("me.forget-sure", { name: name() })], forget),
    ],
  });
}
