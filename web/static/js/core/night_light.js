// Keeps table mode lit on plain http, where there is no wake lock: browsers stay awake for a video.
// Chromium wants it large, and WebKit wants it unmuted, with a sound track, and never ending or looping by itself.

import { canStayAwake } from "./awake.js";
import { h } from "./dom.js";
import { onUpdate, store, update } from "./store.js";

const REWIND_SECONDS = 2;

const video = h("video.night-light", {
  playsinline: true,
  disableremoteplayback: true,
  "aria-hidden": true,
  onplaying: () => update(),
  onpause: () => update(),
  ontimeupdate: () => video.currentTime > REWIND_SECONDS && (video.currentTime = 0),
});

const isWanted = () => store.screen === "table" && !document.hidden;

export const needsTap = () => Boolean(video.src) && !video.error && video.paused;

function light() {
  if (!isWanted() || !video.src) return video.remove();
  // So that an iPhone's music goes on beside the video's silence. A phone that announces has chosen otherwise.
  const session = navigator["audioSession"];
  if (session?.type === "auto") session.type = "ambient";
  if (!video.isConnected) document.body.append(video);
  if (video.paused) video.play().catch(() => {}); // until the page has been tapped
}

// As a blob, because Safari plays a file only from a server that sends it in ranges.
async function load() {
  video.src = URL.createObjectURL(await (await fetch("/static/night-light.mp4")).blob());
  onUpdate(light);
  document.addEventListener("click", light);
  document.addEventListener("touchend", light); // iOS sends no click from plain content
  document.addEventListener("visibilitychange", light);
  update();
}

if (!canStayAwake) load().catch(() => {});
