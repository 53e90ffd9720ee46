// Quiet sounds, synthesised in the browser: there are no sound files to fetch.

import { device } from "./storage.js";

const VOLUME = 0.12;

/**
 * Each note: when it starts and how long it lasts in seconds, its first and last pitch, and its timbre.
 * @satisfies {Record<string, [number, number, number, number, OscillatorType | "surf"][]>}
 */
const SOUNDS = {
  wave: [
    [0, 0.9, 400, 1600, "surf"],
    [0.5, 0.12, 520, 260, "sine"],
  ],
  plop: [[0, 0.12, 520, 260, "sine"]],
  lift: [[0, 0.1, 330, 560, "sine"]],
  chime: [
    [0, 0.25, 784, 784, "sine"],
    [0.12, 0.4, 1047, 1047, "sine"],
  ],
  oops: [[0, 0.25, 300, 200, "triangle"]],
  bark: [
    [0, 0.11, 480, 190, "sawtooth"],
    [0.18, 0.14, 520, 170, "sawtooth"],
  ],
  cheer: [
    [0.6, 0.3, 523, 523, "triangle"],
    [0.74, 0.3, 659, 659, "triangle"],
    [0.88, 0.3, 784, 784, "triangle"],
    [1.02, 0.8, 1047, 1047, "triangle"],
  ],
  // The tune falls, and then rises like a question.
  lost: [
    [0.7, 0.4, 440, 415, "sine"],
    [1.05, 0.6, 349, 330, "sine"],
    [1.7, 0.5, 392, 523, "sine"],
  ],
  even: [
    [0.6, 0.35, 587, 587, "triangle"],
    [1, 0.35, 587, 587, "triangle"],
  ],
};

/** @type {AudioContext | undefined} */
let audio;

export const isMuted = () => device.get("muted", false);

export function toggleMute() {
  device.set("muted", !isMuted());
  unlockSound();
}

/** A browser allows sound only after a touch or a key, so call this from the handler of one. */
export function unlockSound() {
  if (isMuted() || !window.AudioContext) return;
  audio ??= new AudioContext();
  // With no loudspeaker the game goes on in silence.
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/** @param {keyof typeof SOUNDS} name */
export function sound(name) {
  if (isMuted() || audio?.state !== "running") return;
  for (const [delay, length, from, to, timbre] of SOUNDS[name]) {
    const start = audio.currentTime + delay;
    const end = start + length;
    const filter = new BiquadFilterNode(audio, { frequency: 1400 });
    const source = timbre === "surf" ? noise(audio, length) : new OscillatorNode(audio, { type: timbre });
    const pitch = source instanceof OscillatorNode ? source.frequency : filter.frequency;
    pitch.setValueAtTime(from, start);
    pitch.exponentialRampToValueAtTime(to, end);
    const loudness = new GainNode(audio, { gain: 0 });
    loudness.gain.setValueAtTime(0, start);
    loudness.gain.linearRampToValueAtTime(VOLUME, start + (timbre === "surf" ? length / 3 : 0.01));
    loudness.gain.exponentialRampToValueAtTime(0.001, end);
    source.connect(filter).connect(loudness).connect(audio.destination);
    source.start(start);
    source.stop(end);
  }
}

/**
 * @param {AudioContext} context
 * @param {number} seconds
 */
function noise(context, seconds) {
  const buffer = context.createBuffer(1, context.sampleRate * seconds, context.sampleRate);
  const samples = buffer.getChannelData(0);
  samples.set(samples.map(() => Math.random() * 2 - 1));
  return new AudioBufferSourceNode(context, { buffer });
}
