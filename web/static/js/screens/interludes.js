// What stands in for the game: no game yet, an old one, the race, a pause, a calibration.

import { h } from "../core/dom.js";
import { game, present, seated } from "../core/game.js";
import { go, store } from "../core/store.js";
import { has, list, t } from "../core/text.js";
import { act } from "../parts/actions.js";
import { calibrateButton, CALIBRATION_STEPS, cancelCalibrationButton } from "../parts/calibrating.js";
import { icon } from "../parts/icons.js";
import { joinSheet } from "../parts/join.js";
import { openSheet } from "../parts/sheet.js";
import { button, dice, fitted, playerButtons } from "../parts/widgets.js";
import { sameAgainButton } from "./setup.js";

const poster = (kind, title, ...children) =>
  h("section.poster", { key: kind, class: kind }, fitted("h2", title), ...children);

export const connecting = () =>
  poster("welcome", "KINITO", dice([2, 1]), h("p", { role: "status" }, t("app.connecting")));

export const welcome = () =>
  poster(
    "welcome",
    "KINITO",
    dice([2, 1]),
    h("p", t("app.no_game")),
    button(t("join.title"), () => openSheet(joinSheet), "primary big"),
  );

export function resumed() {
  return poster(
    "resumed",
    t("resumed.title"),
    h("p", t("resumed.found", { round: game().round, names: list(seated().map(({ name }) => name)) })),
    store.view.race_off && h("p", t("race.off_restart")),
    h(
      "div.row",
      button(t("resumed.keep"), () => act("keep_playing"), "primary big"),
      button(t("resumed.new"), () => go("setup"), "big"),
    ),
    sameAgainButton(),
  );
}

export function race() {
  const { race: signal, false_starts } = store.view;
  const barred = Object.fromEntries(false_starts.map((id) => [id, t("race.false_start")]));
  return poster(
    `race ${signal}`,
    t(`race.${signal}`),
    h("p", { role: "status" }, t(`race.${signal}_how`)),
    playerButtons(present(), ({ id }) => act("race_tap", { player: id }), { barred }),
  );
}

export function paused() {
  return poster(
    "paused",
    t("pause.title"),
    icon("pause"),
    h("p", t("pause.why")),
    button(t("pause.go_on"), () => act("pause", { on: false }), "primary big"),
    calibrateButton(),
  );
}

export function calibration() {
  const { step = "idle", reason } = store.view.calibration ?? {};
  const reached = CALIBRATION_STEPS.indexOf(step);
  const why = reason && [`calibration.${reason}`, `doubt.${reason}`].find(has);
  return poster(
    "calibration",
    t("calibration.title"),
    reached >= 0 && h("p.hint", t("calibration.step", { n: reached + 1, all: CALIBRATION_STEPS.length })),
    h("p.instruction", { role: "status" }, t(`calibration.${step}`)),
    why && h("p.problem", icon("warning"), t(why)),
    step !== "done" && calibrateButton("primary"),
    cancelCalibrationButton(),
    button(t("app.back"), () => go(""), step === "done" ? "primary" : ""),
  );
}
