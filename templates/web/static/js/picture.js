// Camera pictures in a .picture frame.
//
// The stream is read here and not left to an <img>, which keeps its last picture, with the move
// drawn on it, and says nothing when its stream dies.

import { show } from "./dom.js";
import { readPictures } from "./mjpeg.js";
import { repeat } from "./views.js";

const STALE_MS = 1900;
const SNAPSHOT_PATIENCE_MS = 5000;
const SNAPSHOT_PAUSE_MS = 250;
const SNAPSHOTS_BEFORE_RETRY = 40;

/** Plays the overlay video. Returns the function that stops it. */
export function playVideo(frame) {
  const screen = new Screen(frame);
  let snapshotsDue = 0;
  // Single pictures stand in when the stream is refused, stalls, or cannot be fetched by this browser.
  return screen.run(async () => {
    if (snapshotsDue-- > 0) return screen.fetchOne("/snapshot.jpg");
    snapshotsDue = SNAPSHOTS_BEFORE_RETRY;
    return screen.fetchStream("/stream.mjpg?multipart=0");
  });
}

/** Plays the picture with nothing drawn on it, which needs no stream. Returns the function that stops it. */
export function playPlain(frame) {
  const screen = new Screen(frame);
  return screen.run(() => screen.fetchOne("/snapshot.jpg?overlay=0"));
}

class Screen {
  constructor(frame) {
    this.image = frame.querySelector("img");
    this.image.onload = () => {
      frame.style.setProperty("--aspect", this.image.naturalWidth / this.image.naturalHeight);
      show(this.image, true);
    };
  }

  run(fetchMore) {
    const stop = repeat(() => fetchMore().catch(() => {}), SNAPSHOT_PAUSE_MS);
    return () => {
      stop();
      clearTimeout(this.patience);
      this.connection.abort();
      this.clear();
    };
  }

  async fetchOne(path) {
    const response = await this.open(path, SNAPSHOT_PATIENCE_MS);
    if (response.ok) this.paint(await response.blob());
  }

  async fetchStream(path) {
    const response = await this.open(path, SNAPSHOT_PATIENCE_MS);
    if (!response.ok) return;
    await readPictures(response.body, (jpeg) => {
      this.abortAfter(STALE_MS);
      this.paint(jpeg);
    });
  }

  open(path, patienceMs) {
    this.connection = new AbortController();
    this.abortAfter(patienceMs);
    return fetch(path, { cache: "no-store", signal: this.connection.signal });
  }

  abortAfter(ms) {
    clearTimeout(this.patience);
    this.patience = setTimeout(() => this.connection.abort(), ms);
  }

  paint(jpeg) {
    if (!this.image.complete) return; // a slow phone skips pictures
    URL.revokeObjectURL(this.image.src);
    this.image.src = URL.createObjectURL(jpeg);
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.clear(), STALE_MS);
  }

  clear() {
    clearTimeout(this.expiry);
    show(this.image, false);
    const address = this.image.src;
    this.image.removeAttribute("src");
    URL.revokeObjectURL(address);
  }
}
