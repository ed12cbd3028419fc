// The two screens for whoever looks after the cup: the owner's page, and a laptop's first screen.

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { isLive, isWorking } from "../core/game.js";
import { facts, go, store, update } from "../core/store.js";
import { has, language, setLanguage, t } from "../core/text.js";
import { calibrateButton, cancelCalibrationButton, isCalibrating, mustWaitForRound } from "../parts/calibrating.js";
import { joinSheet } from "../parts/join.js";
import { keysHint } from "../parts/keys.js";
import { checkup } from "../parts/owner/checkup.js";
import { downloadButton } from "../parts/owner/downloads.js";
import { invitation } from "../parts/owner/invitation.js";
import { microphone } from "../parts/owner/microphone.js";
import { command, trial } from "../parts/owner/trials.js";
import { sharpness, viewfinder } from "../parts/owner/viewfinder.js";
import { openSheet } from "../parts/sheet.js";
import { button, choices, section } from "../parts/widgets.js";

function page(key, camera, rest) {
  const title = h("h2.page-title", t(key));
  if (isJoined()) return h("div.page.workshop", { key }, title, h("div.stack", camera()), h("div.stack", rest()));
  const join = button(t("join.title"), () => openSheet(joinSheet), "primary");
  return h("div.page", title, h("p", t("owner.needs_code")), join);
}

const chirpButton = (key) => button(t(key), () => command("chirp"));

export const ownerPage = () =>
  page(
    "owner.title",
    () => section(t("check.camera"), viewfinder(), sharpness(), calibration()),
    () => [
      section(t("check.microphone"), microphone()),
      section(t("owner.checks"), chirpButton("owner.chirp"), checkup()),
      section(t("owner.card"), invitation(), downloadButton(t("owner.download_card"), "card.html")),
      trial.senses && h("p.hint", t("owner.version", { version: trial.senses.version })),
    ],
  );

function calibration() {
  const { step = "idle", reason } = store.view.calibration ?? {};
  const why = reason && [`calibration.${reason}`, `doubt.${reason}`].find(has);
  return h(
    "div.stack",
    step !== "idle" &&
      h(
        "div.outcome",
        { class: step === "done" && "good", role: "status" },
        h("p", h("b", t(`calibration.${step}`))),
        why && h("p.hint", t(why)),
      ),
    calibrateButton(),
    cancelCalibrationButton(),
    isWorking("camera") && !isCalibrating() && mustWaitForRound() && h("p.hint", t("calibrating.wait")),
  );
}

// A newcomer who reads no Spanish would not find them in the menu.
const languages = () =>
  choices(
    facts.languages.map((one) => [one, t(`language.${one}`)]),
    language(),
    (chosen) => setLanguage(chosen).finally(() => update()),
  );

export const firstScreen = () =>
  page(
    "start.title",
    () => [languages(), section(t("start.aim"), viewfinder())],
    () => [
      section(t("start.speak"), microphone()),
      section(
        t("start.play"),
        h("p", t("start.how")),
        keysHint(),
        button(t(isLive() ? "start.go_on" : "start.begin"), () => go(isLive() ? "" : "setup"), "primary big"),
        chirpButton("start.chirp"),
      ),
      section(t("start.phones"), invitation()),
    ],
  );
