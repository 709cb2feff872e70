// Fetches and keeps frames: what the slots would hold at other stops of a slider.
// If the host blocks the route there are none, and a slider answers on release.

const AT_ONCE = 2;

// The other half of `difference` in frames.py.
function patched(old, patch) {
  if (!patch) return old ?? null;
  if (patch.items) return patch.items.map((item, i) => patched(old[i], item));
  if (!patch.keys) return patch.value;
  const entries = Object.entries(patch.keys).map(([key, item]) => [key, patched(old[key], item)]);
  return Object.fromEntries(entries);
}

export class Frames {
  kept = new Map(); // by slider, basis and stop; null if there is none to be had
  fetching = new Set();
  wanted = [];
  bases = {};

  constructor(onArrival) {
    this.onArrival = onArrival;
  }

  // What was served is also the frame for each slider's present stop.
  startFrom(served, stops, { bases, token }, base) {
    Object.assign(this, { served, bases, token, route: new URL("api/frame", base) });
    const current = Object.values(bases);
    for (const [name, frame] of this.kept) {
      if (!frame || !current.includes(name.split(" ")[1])) this.kept.delete(name);
    }
    for (const slider in bases) this.kept.set(this.name(slider, stops[slider]), served);
    this.wanted = [];
  }

  name(slider, stop) {
    return `${slider} ${this.bases[slider]} ${stop}`;
  }

  get(slider, stop) {
    return (slider in this.bases && this.kept.get(this.name(slider, stop))) || undefined;
  }

  // `stops` come nearest the thumb first.
  want(slider, stops) {
    this.wanted = stops.map((stop) => [slider, stop]);
    this.fetchMore();
  }

  // Those at hand for the thumb's own stop and the one on each side.
  nearest() {
    return this.wanted.slice(0, 3).flatMap((each) => this.get(...each) ?? []);
  }

  fetchMore() {
    for (const [slider, stop] of this.wanted) {
      const name = this.name(slider, stop);
      const isMissing = slider in this.bases && !this.kept.has(name) && !this.fetching.has(name);
      if (isMissing && this.fetching.size < AT_ONCE) this.fetch(name, slider, stop);
    }
    document.body.toggleAttribute("data-fetching-frames", this.fetching.size > 0);
  }

  async fetch(name, slider, stop) {
    const { served, token } = this;
    const basis = this.bases[slider];
    const query = new URLSearchParams({ token, slider, stop, basis, has: served.digest });
    this.fetching.add(name);
    const frame = await fetch(`${this.route}?${query}`)
      .then((response) => response.json())
      .then(({ digest, patch }) => ({ digest, slots: patched(served.slots, patch) }))
      .catch(() => null);
    if (!this.kept.has(name)) this.kept.set(name, frame); // it may have been served meanwhile
    this.fetching.delete(name);
    this.onArrival();
    this.fetchMore();
  }
}
