// Keeps the slots filled: with what the server sent, or with the frame for the stop under a thumb.
// Whatever a frame does not cover is dimmed, so nothing stands beside a setting it was not made for.

import { chart } from "./chart.js";
import { button, options, slider, toggle } from "./controls.js";
import { Frames } from "./frames.js";
import { Slots } from "./slots.js";
import { text } from "./text.js";
import { tree } from "./tree.js";

const styles = ["page.css", "controls.css", "tree.css"].map((name) => {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL(name, import.meta.url) });
  return new Promise((done) => document.head.appendChild(link).addEventListener("load", done));
});

class Line {
  unheard = []; // events, until the server has taken them
  count = 0;
  dragged; // the key and value of a thumb that is being held
  frames = new Frames(() => this.show());
  slots = new Slots({ text, tree, chart, button, options, switch: toggle, slider }, this);

  receive(message, base, post) {
    const { digest, frame } = message;
    const known = [this.served, ...this.unheard.map((event) => event.kept)].find((each) => each?.digest === digest);
    this.served = known ?? { digest, slots: JSON.parse(frame) };
    this.unheard = this.unheard.filter(({ number }) => number > message.heard);
    this.count = Math.max(this.count, message.heard);
    Object.assign(this, { post, plotly: new URL(message.plotly, base) });
    document.documentElement.classList.toggle("projected", message.isProjected);
    this.frames.startFrom(this.served, message, base);
    this.show();
  }

  send(key, value) {
    const kept = this.frames.get(key, value);
    this.unheard.push({ number: ++this.count, key, value, frame: kept?.digest, kept });
    this.dragged = undefined;
    this.post(this.unheard.map(({ kept, ...event }) => event));
    this.show();
  }

  drag(key, value) {
    this.dragged = value === undefined ? undefined : { key, value };
    this.show();
  }

  // What the user has made of a control, if the server has yet to hear of it.
  latest(key) {
    return [...this.unheard, this.dragged].findLast((event) => event?.key === key);
  }

  show() {
    if (!this.served) return;
    const moved = [...this.unheard, this.dragged].findLast((event) => this.slots.kindOf(event?.key) === "slider");
    const isAhead = Boolean(moved) && moved.value !== sliderIn(this.served.slots, moved.key)?.value;
    const frame = isAhead ? (moved.kept ?? this.frames.get(moved.key, moved.value)) : undefined;
    const fits = frame && String(Object.keys(frame.slots)) === String(Object.keys(this.served.slots));
    document.body.classList.toggle("ahead", isAhead);
    document.body.classList.toggle("outrun", isAhead && !fits);
    document.body.toggleAttribute("data-unheard", this.unheard.length > 0);
    this.slots.fill((fits ? frame : this.served).slots);
  }
}

function sliderIn(parts, key) {
  for (const part of Object.values(parts)) {
    const found = part.parts ? sliderIn(part.parts, key) : part.key === key && part;
    if (found) return found;
  }
}

const line = new Line();
const styled = Promise.all(styles);
addEventListener("slot", () => line.show());

// A file that was asked for comes as a button of Streamlit's, which nobody sees.
new MutationObserver(() => {
  const save = document.querySelector("[class*=st-key-save_] button");
  const key = save?.closest(".stElementContainer").className.match(/save_\d+/)[0];
  if (!save || save.disabled || key === line.saved) return;
  line.saved = key;
  save.click();
  line.send("saved");
}).observe(document.body, { subtree: true, childList: true });

export const receive = (...given) => styled.then(() => line.receive(...given));
