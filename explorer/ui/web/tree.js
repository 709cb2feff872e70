// Shows the server's picture of a tree, and reports which node is picked.
// `update(data)` is all that it takes to show another tree.

import { spokenDetails, writeDetails } from "./tree_details.js";
import { isEscapeForTree, neighbour } from "./tree_keys.js";
import { Zoom } from "./tree_zoom.js";

const FRAME = `
  <div class="note"></div>
  <div class="viewport"><svg role="tree"></svg></div>
  <div class="message" role="status"></div>
  <div class="footer">
    <div class="tools">
      <button data-do="clear" title="Clear the selection (Escape)">Clear</button>
      <button data-do="unfold"></button>
      <button data-do="out" title="Zoom out" aria-label="Zoom out">−</button>
      <button data-do="in" title="Zoom in" aria-label="Zoom in">+</button>
      <button data-do="fit" title="Fit the whole tree in the frame">Fit</button>
      <button data-do="full" title="Full screen" aria-label="Full screen">
        <svg viewBox="0 0 12 12" width="11"><path d="M1 4V1h3M8 1h3v3M11 8v3H8M4 11H1V8"/></svg>
      </button>
    </div>
    <div class="details" aria-live="polite"></div>
  </div>`;

class TreeView {
  boxes = new Map(); // by node index

  constructor(parent) {
    this.frame = parent.appendChild(document.createElement("div"));
    this.frame.className = "tree";
    this.frame.innerHTML = FRAME;
    this.frame.view = this;
    for (const part of ["note", "viewport", "tools", "details", "message"]) {
      this[part] = this.frame.querySelector(`.${part}`);
    }
    this.svg = this.viewport.firstChild;
    this.zoom = new Zoom(this.viewport, () => this.offerZoom());
    this.listen();
  }

  update(data, trigger) {
    const before = this.data;
    Object.assign(this, { data, trigger });
    this.frame.style.setProperty("--height", data.height);
    this.svg.setAttribute("aria-label", data.label);
    this.message.textContent = data.message ?? "";
    this.note.textContent = data.picture?.note ?? "";
    this.tools.hidden = !data.picture;
    Object.assign(this.button("unfold"), { textContent: data.unfold, hidden: !data.unfold });

    const isNew = data.picture?.svg !== before?.picture?.svg;
    if (isNew) this.draw(data.picture?.tree === before?.picture?.tree);
    for (const [index, box] of this.boxes) box.classList.toggle("differs", index in data.marked);
    this.select(data.selected);
    if (isNew || data.selected !== before?.selected) this.reveal();
  }

  draw(isSameTree) {
    const { picture } = this.data;
    const focused = this.indexAt(document.activeElement);
    const anchor = isSameTree ? this.opening : undefined;
    const anchoredAt = this.boxes.get(anchor)?.getBoundingClientRect();
    this.svg.innerHTML = picture?.svg ?? "";
    this.frame.dataset.drawn = +(this.frame.dataset.drawn ?? 0) + 1;
    const boxes = this.svg.querySelectorAll("g[id^=n]");
    this.boxes = new Map(Array.from(boxes, (box) => [+box.id.slice(1), box]));
    this.opening = undefined;
    if (!picture) return;
    for (const [index, box] of this.boxes) {
      box.setAttribute("role", "treeitem");
      box.setAttribute("aria-label", spokenDetails(picture.nodes[index]));
      box.setAttribute("aria-level", picture.nodes[index].path.length + 1);
      box.setAttribute("tabindex", -1);
      box.classList.toggle("folded", picture.nodes[index].folded);
    }
    this.svg.setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
    if (anchoredAt || (isSameTree && this.zoom.chosen)) this.zoom.setScale(this.zoom.scale);
    else this.fillFrame();
    if (anchoredAt) this.keepInPlace(anchor, anchoredAt);
    this.offerZoom();
    if (focused !== undefined) (this.boxes.get(focused) ?? this.boxes.get(0)).focus({ preventScroll: true });
  }

  // Never by shrinking the text.
  fillFrame() {
    const largest = document.fullscreenElement ? 2.5 : this.data.smallest * 1.45;
    this.zoom.setScale(Math.min(Math.max(this.zoom.fittingScale(), this.data.smallest), largest));
    this.zoom.chosen = false;
    this.offerZoom();
  }

  offerZoom() {
    const isWhole = this.zoom.fittingScale() > this.data.smallest - 0.01 && !this.zoom.chosen;
    for (const action of ["out", "in", "fit"]) this.button(action).hidden = isWhole;
    const needsRoom = !isWhole || this.data.unfold || document.fullscreenElement;
    // Most iframes have no full screen, nor has an iPhone.
    this.button("full").hidden = !(needsRoom && document.fullscreenEnabled);
  }

  // An opened stub stays under the pointer, as far as its new children stay in view.
  keepInPlace(index, before) {
    const after = this.boxes.get(index).getBoundingClientRect();
    this.viewport.scrollBy(after.x - before.x, after.y - before.y);
    for (const [at, box] of this.boxes) {
      if (this.data.picture.nodes[at].parent === index) this.zoom.reveal(box);
    }
    this.zoom.chosen = true;
  }

  reveal() {
    const box = this.boxes.get(this.selected ?? (this.zoom.chosen ? null : 0));
    if (box) this.zoom.reveal(box);
  }

  select(selected) {
    const nodes = this.data.picture?.nodes ?? {};
    this.selected = selected;
    for (const branch of this.svg.querySelectorAll(".way")) branch.classList.remove("way");
    for (const end of [selected, ...(this.data.also ?? [])]) {
      for (let at = end; at in nodes; at = nodes[at].parent) this.svg.getElementById(`b${at}`)?.classList.add("way");
    }
    const tabStop = this.boxes.has(selected) ? selected : 0;
    for (const [index, box] of this.boxes) {
      box.setAttribute("aria-selected", index === selected);
      box.setAttribute("tabindex", index === tabStop ? 0 : -1);
    }
    this.button("clear").hidden = !this.canClear();
    this.describe(selected);
  }

  describe(index) {
    const { hint, marked } = this.data;
    writeDetails(this.details, this.data.picture?.nodes[index], hint ?? "", marked?.[index]);
  }

  pick(index) {
    const { path, folded } = this.data.picture.nodes[index];
    if (this.data.pickable) this.select(index);
    else this.describe(index);
    if (folded) this.opening = index;
    if (folded || this.data.pickable) this.trigger({ path, folded });
  }

  canClear() {
    return Boolean(this.data.clearable && this.boxes.has(this.selected));
  }

  clear() {
    this.select(null);
    this.trigger({ path: null });
  }

  button(action) {
    return this.tools.querySelector(`[data-do=${action}]`);
  }

  indexAt(target) {
    const box = this.svg.contains(target) && target.closest("g[id]"); // a node, or the branch to it
    return box ? +box.id.slice(1) : undefined;
  }

  listen() {
    const actions = {
      clear: () => this.clear(),
      in: () => this.zoom.by(1.3),
      out: () => this.zoom.by(1 / 1.3),
      fit: () => this.zoom.fit(),
      unfold: () => {
        this.zoom.chosen = false;
        this.trigger({ unfold: this.data.unfold });
      },
      full: () => (document.fullscreenElement ? document.exitFullscreen() : this.frame.requestFullscreen()),
    };
    this.tools.onclick = ({ target }) => actions[target.closest("button")?.dataset.do]?.();
    this.frame.onfullscreenchange = () => this.fillFrame();
    new ResizeObserver(() => {
      if (!this.data?.picture || this.zoom.chosen) return;
      this.fillFrame();
      this.reveal();
    }).observe(this.viewport, { box: "border-box" });

    this.svg.onclick = ({ target }) => {
      const index = this.indexAt(target);
      if (index !== undefined) this.pick(index);
    };
    this.viewport.onmouseover = ({ target }) => {
      this.viewport.title = this.data.picture?.nodes[this.indexAt(target)]?.rule ?? "";
    };
    this.svg.onkeydown = (event) => this.onKey(event);
    this.viewport.addEventListener("focusout", () => this.describe(this.selected));

    const onEscape = (event) => {
      if (!this.frame.isConnected || !isEscapeForTree(event) || !this.canClear()) return;
      event.preventDefault(); // so that a second tree on the page does not report it again
      this.clear();
    };
    document.addEventListener("keydown", onEscape, true);
    this.frame.parentElement.discard = () => document.removeEventListener("keydown", onEscape, true);
  }

  onKey(event) {
    const index = this.indexAt(event.target);
    if (index === undefined || !/^(Arrow.*|Enter| )$/.test(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.key.startsWith("Arrow")) return this.pick(index);
    const next = neighbour(this.data.picture, [...this.boxes.keys()], index, event.key);
    const box = this.boxes.get(next);
    if (!box) return;
    box.focus({ preventScroll: true });
    this.zoom.reveal(box);
    this.describe(next);
  }
}

export function tree(element, data, line) {
  const view = element.firstChild?.view ?? new TreeView(element);
  view.update(data, (event) => line.send(data.key, event));
}
