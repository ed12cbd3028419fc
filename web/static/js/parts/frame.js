// What surrounds every screen: the bar, and the banners that say when something is amiss.

import { isJoined } from "../core/api.js";
import { h } from "../core/dom.js";
import { can, game, hasNumberedSeats, isLive } from "../core/game.js";
import { go, recall, remember, store, update } from "../core/store.js";
import { has, t } from "../core/text.js";
import { act } from "./actions.js";
import { calibrateButton, isCalibrating } from "./calibrating.js";
import { icon } from "./icons.js";
import { joinSheet } from "./join.js";
import { menuSheet } from "./menu.js";
import { openNames } from "./names.js";
import { news } from "./news.js";
import { trialBanner } from "./owner/trials.js";
import { openSheet } from "./sheet.js";
import { voiceSwitch } from "./voice_switch.js";
import { button, iconButton } from "./widgets.js";

const MENDED_BY_CALIBRATING = ["dirty_window", "bad_calibration"];

// A banner that has been read shrinks to a mark in the bar, so that a broken part does not cost the screen all night.
let folded = recall("folded", "sessionStorage") ?? [];

function fold(keys) {
  remember("folded", (folded = keys), "sessionStorage");
  update();
}

const namesKey = () => `names ${game()?.id}`;

function troubles() {
  return Object.entries(store.view?.health ?? {})
    .filter(([, { status }]) => status === "down" || status === "warning")
    .map(([part, { status, reason }]) => ({
      key: `${part} ${reason}`,
      text: t(has(`health.${reason}`) ? `health.${reason}` : `health.${part}`),
      status,
      reason,
    }));
}

export function bar() {
  const playing = ["", "table"].includes(store.screen) && isLive();
  const detail = [playing && t("play.round", { n: game().round }), store.view?.simulated && t("app.simulated")];
  return h(
    "header.bar",
    store.screen && iconButton("back", t("app.back"), () => go(store.screen === "setup/help" ? "setup" : "")),
    h("div.brand", h("h1", "KINITO"), h("p.clipped", detail.filter(Boolean).join(" · "))),
    store.view?.recording && h("p.recording", { role: "status" }, t("banner.recording")),
    troubles().some(({ key }) => folded.includes(key)) &&
      iconButton("warning", t("banner.troubles"), () => fold([]), { class: "amber" }),
    (playing || (store.screen === "rounds" && game())) &&
      isJoined() &&
      iconButton("undo", t("app.undo"), () => act("undo"), { class: "undo", disabled: !can("undo") }),
    !["help", "setup/help", "table"].includes(store.screen) &&
      store.view &&
      iconButton("help", t("help.title"), () => go(store.screen === "setup" ? "setup/help" : "help")),
    playing && voiceSwitch(),
    store.view && iconButton("menu", t("menu.title"), () => openSheet(menuSheet)),
  );
}

const banner = (key, kind, text, ...buttons) =>
  h("div.banner", { key, class: kind }, kind && icon("warning"), h("p", text), ...buttons);

// A part that mends and then fails again is news again.
function unfoldMended() {
  const current = [...troubles().map(({ key }) => key), namesKey()];
  const kept = folded.filter((key) => current.includes(key));
  if (store.view && kept.length < folded.length) fold(kept);
}

export function banners() {
  unfoldMended();
  const close = (key) => iconButton("close", t("app.close"), () => fold([...folded, key]));
  const seconds = store.staleSeconds;
  const age = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const unnamed = isLive() && hasNumberedSeats() && !store.screen && isJoined() && namesKey();
  return h(
    "section.banners",
    { "aria-label": t("banner.troubles"), "aria-live": "polite" },
    seconds > 0 &&
      banner("stale", "down", [
        t("banner.stale"),
        " ",
        store.view && h("span", { "aria-hidden": true }, t("banner.age", { age })),
      ]),
    troubles()
      .filter(({ key }) => !folded.includes(key))
      .map(({ key, text, status, reason }) =>
        banner(key, status, text, MENDED_BY_CALIBRATING.includes(reason) && calibrateButton(), close(key)),
      ),
    news().map((item) =>
      banner(
        item.key,
        item.kind,
        item.text,
        item.answer,
        item.close && iconButton("close", t("app.close"), item.close),
      ),
    ),
    trialBanner(),
    isCalibrating() &&
      !["calibration", "owner"].includes(store.screen) &&
      banner(
        "calibrating",
        "warning",
        t(`calibration.${store.view.calibration.step}`),
        button(t("calibration.title"), () => go("calibration")),
      ),
    isLive() &&
      store.screen === "setup" &&
      !store.view.resumed &&
      banner(
        "live",
        "warning",
        t(store.view.race ? "setup.race_running" : "setup.game_running"),
        button(t("setup.see_game"), () => go("")),
      ),
    game() &&
      !isJoined() &&
      banner(
        "watching",
        "",
        t("banner.watching"),
        button(t("join.submit"), () => openSheet(joinSheet)),
      ),
    unnamed &&
      !folded.includes(unnamed) &&
      banner("names", "", t("banner.numbered"), button(t("banner.put_names"), openNames), close(unnamed)),
  );
}
