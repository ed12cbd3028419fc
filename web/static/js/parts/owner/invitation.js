// The card's QR, for friends to scan off this screen.

import { ask } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { store, update } from "../../core/store.js";
import { t } from "../../core/text.js";
import { trial } from "./trials.js";

const STALE_MS = 10000; // a laptop may join the Wi-Fi after the cup has started

let [given, askedAt] = [null, -Infinity];

export function invitation() {
  if (performance.now() - askedAt > STALE_MS) {
    askedAt = performance.now();
    ask("/owner/invitation").then((answer) => {
      if (!answer.error) given = answer;
      update();
    });
  }
  if (!given) return null;
  const { qr, address, network, password } = given;
  const isAlone = /^(localhost|127\.|\[::1\])/.test(address);
  if (isAlone) return h("p.hint", t("owner.no_network"));
  return h(
    "div.invitation",
    h("img", { src: qr, alt: t("owner.qr") }),
    h(
      "div.stack",
      h("p.hint", network ? t("owner.wifi", { network, password: password || "—" }) : t("owner.same_network")),
      h("b", address),
      h("b", store.code),
      trial.senses?.system === "windows" && h("p.hint", t("owner.firewall")),
    ),
  );
}
