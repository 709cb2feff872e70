// Shows the frame for the value under a slider's thumb, before the server has heard of the move.
// Whatever the frame does not cover is dimmed, so nothing stands beside a setting it was not made for.

const NEAR = 2; // stops on each side whose frames are fetched unasked
const FAR = 20; // and once the user reaches for the slider
const QUIET_MS = 400;

const isIdle = () => document.querySelector("[data-test-script-state=notRunning]");
const inputOf = (name) => document.querySelector(`[class*="st-key-${name}"] input[type=range]`);
const boxOf = (name) => inputOf(name)?.closest(".stElementContainer");
const parts = () => [...(window.liveParts ?? [])];

function thumbOf(name) {
  const input = inputOf(name);
  return input && Math.round((input.value - input.min) / input.step);
}

class Live {
  sliders = {}; // by link name: count, position as served, basis, and frames by position
  held; // the slider that the user last moved, until the server has caught up
  otherActionAt = 0; // of an action that may have changed the page, until the server has answered
  idleTicks = 0; // since the page's last run; its widgets take their new values a moment after it ends

  constructor() {
    for (const kind of ["pointerdown", "pointerup", "keydown", "popstate", "drop"]) {
      addEventListener(kind, (event) => this.noteAction(event), { capture: true });
    }
    const moves = { subtree: true, attributeFilter: ["aria-valuetext"] };
    new MutationObserver(() => this.show()).observe(document.body, moves);
    setInterval(() => this.askForFrames(), 100);
  }

  update({ run, sliders, frames }, trigger) {
    this.trigger = trigger;
    this.askedAt = 0;
    if (run !== this.run) {
      for (const [name, slider] of Object.entries(sliders)) {
        const before = this.sliders[name];
        slider.frames = !this.otherActionAt && before?.basis === slider.basis ? before.frames : new Map();
      }
      Object.assign(this, { run, sliders, otherActionAt: 0, idleTicks: 0 });
      if (!this.isDragging && thumbOf(this.held) === sliders[this.held]?.position) this.held = undefined;
    }
    for (const [name, position, frame] of frames) this.sliders[name]?.frames.set(position, frame);
    requestAnimationFrame(() => this.show()); // once this run's other components have their data
  }

  noteAction({ type, target, key }) {
    if (key === "Tab" || key === "Shift") return;
    const name = Object.keys(this.sliders).find((each) => target.nodeType && boxOf(each)?.contains(target));
    if (type === "pointerup" && this.isDragging) this.isDragging = false;
    else if (name) Object.assign(this, { held: name, isDragging: type === "pointerdown" });
    else this.otherActionAt = performance.now();
  }

  show() {
    const slider = this.sliders[this.held];
    const thumb = slider && thumbOf(this.held);
    const isAhead = Boolean(slider) && thumb !== slider.position;
    const frame = isAhead && !this.otherActionAt ? slider.frames.get(thumb) : undefined;
    // Once the server has caught up, every part is put back, as one whose data is unchanged is not redrawn.
    if (!isAhead && !document.body.classList.contains("ahead")) return;
    document.body.classList.toggle("ahead", isAhead);
    window.liveFrame = frame;
    for (const [key, part] of parts()) {
      part.element.closest(".stElementContainer")?.toggleAttribute("data-live", Boolean(frame?.[key]));
      if (frame?.[key] || !isAhead) part.show(frame?.[key] ?? part.served);
    }
  }

  isAsking(now) {
    return this.askedAt && now - this.askedAt < 5000; // after that the request counts as lost
  }

  // A request carries the value of every widget, so none may be in flight between us and the server.
  askForFrames() {
    const now = performance.now();
    if (!window.liveParts?.has("live")) this.sliders = {}; // the page ended in an error
    this.idleTicks = isIdle() || (this.askedAt && !this.otherActionAt) ? this.idleTicks + 1 : 0;
    if (this.idleTicks < 2) return;
    if (!this.trigger || !isIdle() || now - this.otherActionAt < QUIET_MS || this.isAsking(now)) return;
    if (this.otherActionAt) {
      this.otherActionAt = 0; // it started no run
      this.show();
    }
    const wanted = Object.entries(this.sliders).flatMap(([name, { count, position, frames }]) => {
      if (!inputOf(name)) return [];
      const reach = boxOf(name).matches(":hover, :focus-within") ? FAR : NEAR;
      const nearestFirst = Array.from({ length: 2 * reach + 1 }, (_, i) => thumbOf(name) + (i % 2 ? i + 1 : -i) / 2);
      const isMissing = (at) => at >= 0 && at < count && at !== position && !frames.has(at);
      return nearestFirst.filter(isMissing).map((at) => [name, at]);
    });
    document.body.toggleAttribute("data-fetching-frames", wanted.length > 0);
    if (!wanted.length || document.hidden) return;
    this.askedAt = now;
    this.trigger("want", { frames: wanted, at: now });
  }
}

export default function ({ data, setTriggerValue }) {
  window.live ??= new Live();
  window.live.update(data, setTriggerValue);
}
