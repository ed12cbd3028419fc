// Starts the page, and picks the screen.

import { isJoined } from "./core/api.js";
import { stayAwake } from "./core/awake.js";
import { h, redraw } from "./core/dom.js";
import { game, isLive } from "./core/game.js";
import { connect } from "./core/link.js";
import { settle } from "./core/settling.js";
import { onUpdate, recall, store, update } from "./core/store.js";
import { language, setLanguage } from "./core/text.js";
import { banners, bar } from "./parts/frame.js";
import { joinFromLink } from "./parts/join.js";
import { listenForKeys } from "./parts/keys.js";
import { drawSheet } from "./parts/sheet.js";
import { problemLine } from "./parts/widgets.js";
import { games } from "./screens/games.js";
import { help } from "./screens/help.js";
import { calibration, connecting, paused, race, resumed, welcome } from "./screens/interludes.js";
import { moment } from "./screens/moments.js";
import { firstScreen, ownerPage } from "./screens/owner.js";
import { play } from "./screens/play.js";
import { rounds } from "./screens/rounds.js";
import { chosenTable, leaveBlankForm, setup } from "./screens/setup.js";
import { summary } from "./screens/summary.js";
import { tableMode } from "./screens/table.js";

const AFTER_RACE_MS = 1200; // the slower fingers are still coming down
const PROBLEM_MS = 5000;

function screen() {
  const { view, screen: asked } = store;
  if (!view) return connecting();
  const past = /^games\/(\d{1,15})$/.exec(asked);
  if (past) return summary(Number(past[1]));
  if (asked === "games") return games();
  if (asked === "rounds" && game()) return rounds();
  if (asked === "help") return help(isLive() ? game() : chosenTable());
  if (asked === "setup/help") return help(chosenTable());
  if (asked === "owner") return ownerPage();
  if (asked === "start") return firstScreen();
  if (asked === "calibration") return calibration();
  if (asked === "setup" && isJoined()) return setup();
  if (game() && !isLive()) return summary(game().id);
  if (view.paused) return paused();
  if (!game()) return isJoined() ? setup() : welcome();
  if (view.resumed && isJoined()) return resumed();
  if (view.race) return race();
  return asked === "table" ? tableMode() : (moment() ?? play());
}

function draw() {
  drawSheet();
  const app = document.getElementById("app");
  app.dataset.state = store.view?.state;
  redraw(
    app,
    bar(),
    banners(),
    h("div.toast", !store.sheet && problemLine()),
    h("main", { class: store.staleSeconds > 0 && "stale", tabindex: 0 }, screen()),
  );
}

// Runs `effect` whenever what `read` returns has changed, and gives it what that was before.
function watch(read, effect) {
  let last = [];
  onUpdate(() => {
    const now = read();
    if (now.some((value, index) => value !== last[index])) effect(last);
    last = now;
  });
}

function later(delay, work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, delay);
  };
}

onUpdate(draw);
watch(
  () => [store.view, store.code, language()],
  () => {
    if (store.view) document.dispatchEvent(new CustomEvent("kinito:state", { detail: store.view }));
  },
);
watch(
  () => [store.view?.state, store.sheet, store.seenMoment, store.seenNotice],
  () => settle(),
);
watch(
  () => [Boolean(store.view?.race)],
  ([wasRacing]) => wasRacing && settle(AFTER_RACE_MS),
);
watch(
  () => [store.view && isLive() && game().id],
  ([before]) => before != null && isLive() && leaveBlankForm(),
);
watch(
  () => [document.querySelector("main > *"), !store.screen && game()?.turn],
  () => {
    document.querySelector("main").scrollTo(0, 0);
  },
);
watch(
  () => [store.problem],
  later(PROBLEM_MS, () => store.problem && !store.sheet && update({ problem: null })),
);

Promise.allSettled([setLanguage(recall("language")), joinFromLink()]).then(() => {
  update();
  connect();
  stayAwake();
  listenForKeys();
});
