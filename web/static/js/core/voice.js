// Plays the announcer's lines. The cup makes the sound, so it knows this phone's voice when its microphone hears it.

import { onUpdate, store, update } from "./store.js";
import { language } from "./text.js";

const LATEST_MS = 1000; // the cup listens for a copy only so long, and a late line is old news
const AGAIN_MS = 150;
const HISS = 0.0004; // too faint to hear

let audio = null; // while the voice is on
let playing = null;
let lastLine = null;

export const canSpeak = "AudioContext" in window;
export const isSpeaking = () => Boolean(audio);

// Browsers allow it only from a tap.
export function switchVoice(on) {
  hush();
  audio?.close();
  audio = on ? new AudioContext() : null;
  // Otherwise an iPhone's silent switch mutes it.
  if ("audioSession" in navigator) Object.assign(navigator.audioSession, { type: on ? "playback" : "auto" });
  if (on) {
    blip();
    keepAwake();
  }
  update();
}

// Shows that the volume is up, and some phones open their output only for a sound begun by the tap itself.
function blip() {
  const tone = new OscillatorNode(audio, { frequency: 880 });
  tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.08);
}

// A Bluetooth speaker falls asleep on pure silence, and then loses the start of the next line.
function keepAwake() {
  const buffer = new AudioBuffer({ length: audio.sampleRate, sampleRate: audio.sampleRate });
  buffer.copyToChannel(
    Float32Array.from({ length: buffer.length }, () => HISS * (2 * Math.random() - 1)),
    0,
  );
  const hiss = new AudioBufferSourceNode(audio, { buffer, loop: true });
  hiss.connect(audio.destination);
  hiss.start();
}

function hush() {
  playing?.stop();
  playing = null;
}

async function say(line) {
  const [asked, output, chosen] = [Date.now(), audio, language()];
  output.resume().catch(() => {}); // after a call or a locked screen
  const response = await fetch(`/announcer/${chosen}/${line.id}.wav`);
  // Somebody is still speaking.
  if (response.status === 202) return void setTimeout(() => start(line), AGAIN_MS);
  if (response.status !== 200) return;
  const buffer = await output.decodeAudioData(await response.arrayBuffer());
  const isWanted = output === audio && line.id === lastLine && !store.view.quiet;
  if (!isWanted || output.state !== "running" || Date.now() - asked > LATEST_MS) return;
  playing = new AudioBufferSourceNode(output, { buffer });
  playing.connect(output.destination);
  playing.start();
  document.documentElement.dataset.said = line.text[chosen];
}

// A line that does not arrive is one line missed: the page says when the cup is out of reach.
function start(line) {
  if (audio && line.id === lastLine) say(line).catch(() => {});
}

onUpdate(() => {
  const line = store.view?.quiet ? null : store.view?.line;
  if ((line?.id ?? null) === lastLine) return;
  lastLine = line?.id ?? null;
  hush();
  if (line) start(line);
});
