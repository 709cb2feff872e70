// Keeps the slots filled: with what the server sent, or with the frame for the stop under a thumb.
// Whatever a frame does not cover is dimmed, so nothing stands beside a setting it was not made for.

import { chart, drawAhead } from "./chart.js";
import { button, options, toggle } from "./controls.js";
import { Frames } from "./frames.js";
import { slider } from "./slider.js";
import { Slots } from "./slots.js";
import { text } from "./text.js";
import { tree } from "./tree.js";
import { writing } from "./writing.js";

// The server lays a page out for one of these, so that a class shares a few layouts.
const WIDTHS = [1366, 1280, 1024, 768, 390];

// Two embeds on one page share their storage, so each is known by its place among the frames.
function placeInTab(frame) {
  if (frame.parent === frame) return "";
  return `${placeInTab(frame.parent)}.${Array.prototype.indexOf.call(frame.parent, frame)}`;
}

class Line {
  unheard = []; // events, until the server has taken them
  count = 0;
  isPressed = false; // a pointer or a key
  dragged; // the key and value of a thumb that is being held
  frames = new Frames(() => this.show());
  slots = new Slots({ text, tree, chart, button, options, switch: toggle, slider, writing }, this);

  receive(message, base, post) {
    const { digest, frame, heard, looks, screenWidth, token } = message;
    const atHand = [this.served, ...this.unheard.map((event) => event.kept)];
    const known = atHand.find((each) => each?.digest === digest);
    this.served = known ?? { digest, slots: JSON.parse(frame) };
    const sliders = partsOfKind("slider", this.served.slots);
    this.stops = Object.fromEntries(sliders.map(({ key, value }) => [key, value]));
    this.unheard = this.unheard.filter(({ number }) => number > heard);
    this.count = Math.max(this.count, heard);
    const isNewSession = token !== this.token;
    Object.assign(this, { post, token, screenWidth, plotly: new URL(message.plotly, base) });
    if (isNewSession && this.unheard.length) this.repeat(); // its first run can see no events
    for (const look of Object.entries(looks)) document.documentElement.classList.toggle(...look);
    this.frames.startFrom(this.served, this.stops, message, base);
    this.resume(message.resumeKey, isNewSession);
    this.reportWidth();
    this.show();
  }

  // The key stays in this tab, and is in no address. A visit with nothing of its own has none.
  resume(key, isNewSession) {
    try {
      const place = `resume${placeInTab(window)}`;
      const earlier = sessionStorage.getItem(place);
      if (isNewSession && earlier && earlier !== key) this.send("resume", earlier);
      else if (this.latest("resume")) return;
      else if (key) sessionStorage.setItem(place, key);
      else sessionStorage.removeItem(place);
    } catch {
      // A frame on another site may have no storage. A reload then starts afresh.
    }
  }

  reportWidth() {
    const width = WIDTHS.find((each) => each <= innerWidth) ?? WIDTHS.at(-1);
    const known = this.latest("screen_width")?.value ?? this.screenWidth ?? width;
    if (known !== width) this.send("screen_width", width);
  }

  send(key, value) {
    // Another page, or another step of the tour, is read from its top.
    if (/^(page$|tour_)/.test(key)) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
    this.unheard.push({ number: ++this.count, key, value, kept: this.frames.get(key, value) });
    this.repeat();
    this.show();
  }

  repeat() {
    this.post?.(this.unheard.map(({ kept, ...event }) => ({ ...event, frame: kept?.digest })));
  }

  // The server hears of a thumb only when it is let go, and only if it has moved.
  drag(key, value) {
    this.dragged = { key, value };
    if (this.isPressed) this.show();
    else this.release();
  }

  release() {
    const { key, value } = this.dragged ?? {};
    Object.assign(this, { dragged: undefined, isPressed: false });
    if (!key) return;
    if (value === (this.latest(key)?.value ?? this.stops[key])) this.show();
    else this.send(key, value);
  }

  moves() {
    return this.dragged ? [...this.unheard, this.dragged] : this.unheard;
  }

  // What the user has made of a control, if the server has yet to hear of it.
  latest(key) {
    return this.moves().findLast((event) => event.key === key);
  }

  // A frame is for one slider's move, with all else as the server has it.
  frameFor({ key, value }) {
    const frame = this.moves().every((event) => event.key === key) && this.frames.get(key, value);
    const places = ({ slots }) => String(Object.keys(slots).filter(isInAnOpenBox));
    return frame && places(frame) === places(this.served) ? frame : undefined;
  }

  show() {
    if (!this.served) return;
    const thumbs = Object.keys(this.stops).map((key) => this.latest(key));
    const ahead = thumbs.find((thumb) => thumb && thumb.value !== this.stops[thumb.key]);
    const frame = ahead ? this.frameFor(ahead) : this.served;
    document.body.classList.toggle("ahead", Boolean(ahead));
    document.body.classList.toggle("outrun", !frame);
    document.body.toggleAttribute("data-unheard", this.unheard.length > 0);
    this.slots.fill((frame ?? this.served).slots);
    this.drawAheadSoon();
  }

  // One chart at a time, after a paint, so that the user's next move need not wait.
  drawAheadSoon() {
    cancelAnimationFrame(this.paint);
    this.paint = requestAnimationFrame(() => setTimeout(() => this.drawOneAhead()));
  }

  async drawOneAhead() {
    const charts = this.frames.nearest().flatMap(({ slots }) => partsOfKind("chart", slots));
    for (const key of new Set(charts.map((part) => part.key))) {
      const element = this.slots.elements.get(`chart ${key}`);
      const parts = charts.filter((part) => part.key === key && part.figure);
      const canDraw = element?.firstChild?.matches("[data-drawn]");
      if (canDraw && (await drawAhead(element, parts, this))) return this.drawAheadSoon();
    }
  }
}

// A slot is named after its box and its number there. A closed drawer has none on the page.
function isInAnOpenBox(key) {
  const boxOf = (name) => name.replace(/_\d+$/, "");
  return [...(window.slots ?? [])].some(([name, slot]) => slot.isConnected && boxOf(name) === boxOf(key));
}

function partsOfKind(kind, parts = []) {
  return Object.values(parts).flatMap((part) =>
    part.kind === kind ? [part] : partsOfKind(kind, part.parts),
  );
}

function loadStyle(name) {
  const link = document.head.appendChild(document.createElement("link"));
  Object.assign(link, { rel: "stylesheet", href: new URL(name, import.meta.url) });
  return new Promise((done) => Object.assign(link, { onload: done, onerror: done }));
}

const line = new Line();
const styled = Promise.all(["page.css", "controls.css", "tree.css"].map(loadStyle));

addEventListener("resize", () => line.reportWidth());
// A drawer at the foot of the page would open below the screen.
const reveal = ({ target }) => target.closest(".st-key-slice")?.scrollIntoView({ block: "nearest" });
document.addEventListener("toggle", (event) => event.target.open && reveal(event), true);
addEventListener("slot", () => line.show());
for (const kind of ["pointerdown", "keydown"]) {
  addEventListener(kind, () => Object.assign(line, { isPressed: true }), true);
}
for (const kind of ["pointerup", "pointercancel", "keyup"]) {
  addEventListener(kind, () => line.release(), true);
}
addEventListener("blur", () => line.release());

// Streamlit drops what is sent while the connection is down. It also keeps the last events sent,
// which a new session would take for new ones, so even an empty list must replace them.
const CONNECTION = "data-test-connection-state";
new MutationObserver(([{ target }]) => {
  if (target.getAttribute(CONNECTION) === "CONNECTED") line.repeat();
}).observe(document.body, { subtree: true, attributeFilter: [CONNECTION] });

// Streamlit gives screen readers a label's Markdown, with its backslashes.
new MutationObserver(() => {
  for (const field of document.querySelectorAll(".stElementContainer [aria-label*='\\\\']")) {
    const label = field.closest(".stElementContainer").querySelector("label p")?.textContent;
    if (label && label !== field.ariaLabel) field.ariaLabel = label;
  }
}).observe(document.body, { subtree: true, childList: true });

// A file that was asked for comes as a button of Streamlit's, which nobody sees.
new MutationObserver(() => {
  const save = document.querySelector("[class*=st-key-save_] button:enabled");
  const key = save?.closest(".stElementContainer").className.match(/save_\S+/)[0];
  if (!save || key === line.saved) return;
  line.saved = key;
  save.click();
  line.send("saved");
}).observe(document.body, { subtree: true, childList: true });

export const receive = (...given) => styled.then(() => line.receive(...given));
