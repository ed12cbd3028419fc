// A move hands the screen to the next player, whose buttons come up under the finger that made it. So the button that
// was tapped stays on top of them for a while, as a receipt that takes any repeated tap.

import { h, redraw } from "../core/dom.js";
import { game } from "../core/game.js";
import { onUpdate, store } from "../core/store.js";
import { icon } from "./icons.js";

const [REPEAT_MS, NEXT_PLAYER_MS] = [1500, 3000];
const FINGER = 20; // how far from the first tap a second one may fall, in pixels
const FRESH_MS = 500; // anything later was not done by that tap

const cover = h("div.receipt", { "aria-hidden": true, hidden: true, onpointerdown: () => keep(REPEAT_MS) });
document.body.append(cover);

let tapped = null; // the latest tap: { box, label, at, turn }
let kept = null;
let timer = 0;

const overlap = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
const isCovered = (button) => Boolean(kept) && overlap(kept.box, button.getBoundingClientRect());

function spotOf(button, { clientX: x, clientY: y, detail: isPointer }) {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  if (!isPointer) return { left, right, top, bottom };
  return {
    left: Math.max(0, Math.min(left, x - FINGER)),
    right: Math.min(innerWidth, Math.max(right, x + FINGER)),
    top: Math.min(top, y - FINGER),
    bottom: Math.min(innerHeight, Math.max(bottom, y + FINGER)),
  };
}

function onClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  // A key that is pressed again goes straight to the button that has the focus.
  if (!event.detail && button.matches(".play button") && isCovered(button)) return event.stopPropagation();
  tapped = { box: spotOf(button, event), label: button.innerText, at: performance.now(), turn: game()?.turn };
}

function draw() {
  const buttons = kept && !store.sheet ? [...document.querySelectorAll(".play button:enabled")] : [];
  cover.hidden = !buttons.some(isCovered);
  if (cover.hidden) return;
  const { left, right, top, bottom } = kept.box;
  cover.style.cssText = `left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;
  redraw(cover, icon(kept.isDone ? "check" : "close"), h("span.clipped", kept.label));
}

function drop() {
  kept = null;
  draw();
}

// Somebody who goes on tapping has not looked yet, so each tap starts the wait again.
function keep(milliseconds) {
  kept.until = Math.max(kept.until, performance.now() + milliseconds);
  clearTimeout(timer);
  timer = setTimeout(drop, kept.until - performance.now());
}

// Call it while handling a tap, and call what it returns once the game has moved.
export function receiptForTap() {
  const tap = tapped && performance.now() - tapped.at < FRESH_MS && tapped;
  return (isDone = true) => {
    if (!tap) return;
    kept = { ...tap, isDone, until: 0 };
    keep(tap.turn === game()?.turn ? REPEAT_MS : NEXT_PLAYER_MS);
    draw();
  };
}

document.addEventListener("click", onClick, { capture: true });
addEventListener("resize", drop);
onUpdate(() => queueMicrotask(draw)); // once the screen has been drawn
