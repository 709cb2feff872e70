// Shows the server's SVG of a tree, with pan, zoom, full screen, and selection by mouse or keys.

const FRAME = `
  <div class="viewport"><svg role="tree"></svg></div>
  <div class="tools">
    <button data-do="in" title="Zoom in" aria-label="Zoom in">+</button>
    <button data-do="out" title="Zoom out" aria-label="Zoom out">−</button>
    <button data-do="fit" title="Fit the whole tree in the frame">Fit</button>
    <button data-do="unfold"></button>
    <button data-do="full" title="Full screen" aria-label="Full screen">
      <svg viewBox="0 0 12 12" width="11"><path d="M1 4V1h3M8 1h3v3M11 8v3H8M4 11H1V8"/></svg>
    </button>
  </div>
  <div class="details" hidden></div>
  <div class="message" role="status"></div>`;

class TreeView {
  constructor(parent) {
    this.frame = parent.appendChild(document.createElement("div"));
    this.frame.className = "tree";
    this.frame.innerHTML = FRAME;
    this.frame.view = this;
    for (const part of ["viewport", "tools", "details", "message"]) {
      this[part] = this.frame.querySelector(`.${part}`);
    }
    this.svg = this.viewport.firstChild;
    this.listen();
  }

  update(data, trigger) {
    const before = this.data;
    Object.assign(this, { data, trigger });
    this.frame.style.height = data.height;
    this.svg.setAttribute("aria-label", data.label);
    this.message.textContent = data.message ?? "";
    this.tools.hidden = !data.picture;
    const unfold = this.tools.querySelector("[data-do=unfold]");
    unfold.textContent = data.unfold;
    unfold.hidden = !data.unfold;

    const isNew = data.picture?.svg !== before?.picture?.svg;
    if (isNew) this.draw();
    if (!data.picture) return;
    this.select(data.selected);
    for (const [index, box] of this.boxes()) box.classList.toggle("differs", data.marked.includes(index));
    if (isNew || data.selected !== before.selected) this.reveal(data.selected ?? 0);
  }

  draw() {
    const { picture } = this.data;
    const hadFocus = this.svg.contains(document.activeElement);
    this.details.hidden = true;
    this.svg.innerHTML = picture?.svg ?? "";
    this.frame.dataset.drawn = +(this.frame.dataset.drawn ?? 0) + 1;
    if (!picture) return;
    this.svg.setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
    for (const [index, box] of this.boxes()) {
      box.setAttribute("role", "treeitem");
      box.setAttribute("aria-label", picture.nodes[index].details.join(". "));
      box.classList.toggle("folded", picture.nodes[index].folded);
      box.setAttribute("tabindex", -1);
    }
    this.open();
    if (hadFocus) this.box(this.data.selected ?? 0)?.focus({ preventScroll: true });
  }

  box(index) {
    return this.svg.getElementById(`n${index}`);
  }

  // A node's box, and the words and two lines of the branch above it.
  parts(index) {
    return [..."nbde"].map((kind) => this.svg.getElementById(kind + index)).filter(Boolean);
  }

  boxes() {
    return Object.keys(this.data.picture.nodes).map((i) => [+i, this.box(i)]).filter(([, box]) => box);
  }

  indexAt(target) {
    const id = target.closest?.("[role=treeitem]")?.id;
    return id && +id.slice(1);
  }

  select(selected) {
    const { nodes } = this.data.picture;
    for (const part of this.svg.querySelectorAll(".way")) part.classList.remove("way");
    for (let at = selected; at in nodes; at = nodes[at].parent) {
      for (const part of this.parts(at)) part.classList.add("way");
    }
    const tabStop = this.box(selected) ? selected : 0;
    for (const [index, box] of this.boxes()) {
      box.setAttribute("aria-selected", index === selected);
      box.setAttribute("tabindex", index === tabStop ? 0 : -1);
    }
  }

  pick(index) {
    if (!this.data.pickable && !this.data.picture.nodes[index].folded) return;
    if (this.data.pickable) this.select(index);
    this.describe(); // the details would cover the picture that is about to answer
    this.trigger("pick", this.data.picture.nodes[index]);
  }

  fittingScale() {
    const { width, height } = this.data.picture;
    return Math.min((this.frame.clientWidth - 2) / width, (this.frame.clientHeight - 2) / height);
  }

  // Fill the frame, but never shrink the text to do it.
  open() {
    if (!this.data?.picture) return;
    const largest = this.frame.clientWidth > 900 ? 2.2 : 1.35;
    this.resize(Math.min(Math.max(this.fittingScale(), this.data.smallest), largest));
  }

  resize(scale) {
    this.scale = scale;
    this.svg.style.width = `${this.data.picture.width * scale}px`;
    this.svg.style.height = `${this.data.picture.height * scale}px`;
  }

  zoom(factor, point) {
    const frame = this.viewport.getBoundingClientRect();
    const { x, y } = point ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
    const before = this.svg.getBoundingClientRect();
    this.resize(Math.min(Math.max(this.scale * factor, Math.min(this.fittingScale(), 0.5)), 5));
    const after = this.svg.getBoundingClientRect();
    const grown = after.width / before.width;
    this.viewport.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }

  // Scrolls the frame alone: scrollIntoView would move the page too.
  reveal(index) {
    const box = this.box(index)?.getBoundingClientRect();
    if (!box) return;
    const frame = this.viewport.getBoundingClientRect();
    const below = box.bottom + box.height * 2 - frame.bottom;
    const beside = box.left < frame.left || box.right > frame.right;
    this.viewport.scrollBy(
      beside ? box.x + box.width / 2 - frame.x - frame.width / 2 : 0,
      box.top < frame.top ? box.top - frame.top - 8 : Math.max(below, 0),
    );
  }

  describe(index) {
    const node = this.data.picture?.nodes[index];
    this.details.hidden = !node;
    if (!node) return;
    const lines = node.details.map((text) => Object.assign(document.createElement("p"), { textContent: text }));
    this.details.replaceChildren(...lines);
  }

  neighbour(index, key) {
    const { nodes } = this.data.picture;
    const across = (at) => this.box(at).getBoundingClientRect().x;
    const drawn = this.boxes().map(([at]) => at).sort((one, other) => across(one) - across(other));
    const level = drawn.filter((at) => nodes[at].path.length === nodes[index].path.length);
    return {
      ArrowUp: nodes[index].parent,
      ArrowDown: drawn.find((at) => nodes[at].parent === index),
      ArrowLeft: level[level.indexOf(index) - 1],
      ArrowRight: level[level.indexOf(index) + 1],
    }[key];
  }

  listen() {
    const { viewport, svg } = this;
    new ResizeObserver(() => {
      this.open();
      if (this.data?.picture) this.reveal(this.data.selected ?? 0);
    }).observe(this.frame);

    const actions = {
      in: () => this.zoom(1.3),
      out: () => this.zoom(1 / 1.3),
      fit: () => this.resize(this.fittingScale()),
      unfold: () => this.trigger("unfold", this.data.unfold),
      full: () => (document.fullscreenElement ? document.exitFullscreen() : this.frame.requestFullscreen()),
    };
    this.tools.onclick = ({ target }) => actions[target.closest("button")?.dataset.do]?.();

    let dragged = 0;
    viewport.onpointerdown = () => (dragged = 0);
    viewport.onpointermove = ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons !== 1 || pointerType !== "mouse") return; // fingers scroll by themselves
      dragged += Math.hypot(movementX, movementY);
      viewport.scrollBy(-movementX, -movementY);
    };
    viewport.onwheel = (event) => {
      if (!this.data.picture || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 150), event);
    };

    svg.onclick = ({ target }) => {
      const index = this.indexAt(target);
      if (index !== undefined && dragged < 5) this.pick(index);
    };
    svg.onmouseover = ({ target }) => this.describe(this.indexAt(target));
    svg.onmouseleave = () => this.describe();
    viewport.addEventListener("focusout", () => this.describe());
    svg.onkeydown = (event) => {
      const index = this.indexAt(event.target);
      if (index === undefined || !/^(Arrow.*|Enter| )$/.test(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.key.startsWith("Arrow")) return this.pick(index);
      const next = this.neighbour(index, event.key);
      if (!this.box(next)) return;
      this.box(next).focus({ preventScroll: true });
      this.reveal(next);
      this.describe(next);
    };
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const view = parentElement.querySelector(".tree")?.view ?? new TreeView(parentElement);
  view.update(data, setTriggerValue);
}
