// Trying the camera and the microphone: keeps `trial` fresh while a screen shows it, and tells every phone.

import { ask, isJoined } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { game, isLive } from "../../core/game.js";
import { onUpdate, store, update } from "../../core/store.js";
import { has, language, reasonText, t } from "../../core/text.js";
import { icon } from "../icons.js";
import { button } from "../widgets.js";

const SCREENS = ["owner", "start"];
const BETWEEN_LOOKS_MS = 200;

export const trial = {
  senses: null,
  isOpen: false, // this page has opened the picture
  picture: null,
  heardBefore: 0, // the number of the last thing understood before this trial
};

export const areDiceInPlay = () => isLive() && game().phase !== "between_rounds";
export const isListening = () => trial.isOpen || Boolean(store.view.owner?.listening);

// Whether it was done.
export async function command(name) {
  const { error } = await ask(`/owner/${name}`, { method: "POST" });
  update({ problem: error ? refusalText(error) : null });
  return !error;
}

export const refusalText = (code) => (has(`owner.${code}`) ? t(`owner.${code}`) : reasonText(code));

function forgetHeard() {
  trial.heardBefore = trial.senses?.microphone.understood?.number ?? 0;
}

export async function openPicture() {
  forgetHeard();
  trial.isOpen = await command("open_picture");
  update();
}

export function listen() {
  forgetHeard();
  command("listen");
}

export function endTrials() {
  Object.assign(trial, { isOpen: false, picture: null });
  command("end_trials");
}

// What the doctor found, and under it any driver's own message.
export const findingText = ({ words, detail }) => [
  h("span", words[language()]),
  detail && h("small", { lang: "en" }, detail),
];

export function faultLine(fault) {
  if (fault.outcome === "skipped") return h("p.hint", findingText(fault));
  return h("p.problem.fault", { role: "status" }, icon("warning"), h("span.stack", findingText(fault)));
}

export function trialBanner() {
  const { picture, listening } = store.view?.owner ?? {};
  if (!picture && !listening) return null;
  if (SCREENS.includes(store.screen) && isJoined() && (trial.isOpen || !picture)) return null;
  return h(
    "div.banner.warning",
    { key: "trial" },
    icon("warning"),
    h("p", t(picture ? "owner.picture_banner" : "owner.listening_banner")),
    isJoined() && button(t("owner.end"), endTrials),
  );
}

const isWatched = () => SCREENS.includes(store.screen) && Boolean(store.view) && isJoined() && !document.hidden;

async function look() {
  const senses = await ask("/owner/senses");
  if (!senses.error) trial.senses = senses;
  if (areDiceInPlay()) trial.isOpen = false;
  const { picture = null, error } = trial.isOpen ? await ask("/owner/picture") : {};
  if (error && error !== "offline") trial.isOpen = false;
  trial.picture = trial.isOpen ? picture : null;
  update();
}

let isWatching = false;

async function watch() {
  if (isWatching || !isWatched()) return;
  isWatching = true;
  await look();
  forgetHeard();
  // An open picture stops the game, so during one it takes a tap.
  const isWelcome = store.screen === "start" ? !areDiceInPlay() : !isLive();
  if (isWelcome && store.view.health.camera.status !== "off" && isWatched()) await openPicture();
  while (isWatched()) {
    await look();
    await new Promise((resolve) => setTimeout(resolve, BETWEEN_LOOKS_MS));
  }
  if (isListening()) endTrials();
  isWatching = false;
}

onUpdate(watch);
document.addEventListener("visibilitychange", watch);
