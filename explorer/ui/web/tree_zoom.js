// Pan and zoom for an SVG in a box that scrolls: drag, pinch, or Ctrl and the wheel.
// It needs nothing else, so a page of its own can use it too.

const LARGEST = 5;
const CLICK_SLACK = 5; // pixels that a mouse may slip during a click

export class Zoom {
  scale = 1;
  chosen = false; // whether the user set the scale

  constructor(viewport, onZoom) {
    Object.assign(this, { viewport, onZoom });
    this.svg = viewport.querySelector("svg");
    viewport.style.cssText += "; touch-action: pan-x pan-y; -webkit-user-select: none; user-select: none";
    this.listenToMouse();
    this.listenToFingers();
  }

  fittingScale() {
    const { width, height } = this.svg.viewBox.baseVal;
    return Math.min((this.viewport.offsetWidth - 8) / width, (this.viewport.offsetHeight - 1) / height);
  }

  setScale(scale) {
    const { width, height } = this.svg.viewBox.baseVal;
    this.scale = scale;
    Object.assign(this.svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }

  fit() {
    this.setScale(Math.min(this.fittingScale(), LARGEST));
    this.chosen = true;
  }

  // What lies under the point, or else in the middle, stays where it is.
  by(factor, point) {
    const frame = this.viewport.getBoundingClientRect();
    const { x, y } = point ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
    const before = this.svg.getBoundingClientRect();
    this.setScale(Math.min(Math.max(this.scale * factor, Math.min(this.fittingScale(), 0.5)), LARGEST));
    this.chosen = true;
    this.onZoom?.();
    const after = this.svg.getBoundingClientRect();
    const grown = after.width / before.width;
    this.viewport.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }

  // Scrolls the viewport alone: scrollIntoView would move the page too.
  reveal(element) {
    const box = element.getBoundingClientRect();
    const frame = this.viewport.getBoundingClientRect();
    const shift = (start, end) =>
      box[start] < frame[start] || box[end] > frame[end]
        ? (box[start] + box[end] - frame[start] - frame[end]) / 2
        : 0;
    this.viewport.scrollBy(shift("left", "right"), shift("top", "bottom"));
  }

  listenToMouse() {
    const { viewport } = this;
    let dragged = 0;
    viewport.onpointerdown = () => {
      dragged = 0;
    };
    viewport.onpointermove = ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons !== 1 || pointerType !== "mouse") return; // one finger scrolls by itself
      dragged += Math.hypot(movementX, movementY);
      viewport.scrollBy(-movementX, -movementY);
    };
    viewport.addEventListener("click", (event) => dragged > CLICK_SLACK && event.stopPropagation(), true);
    viewport.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.by(Math.exp(-Math.max(-30, Math.min(event.deltaY, 30)) / 150), event);
    };
  }

  listenToFingers() {
    let lastSpread;
    const pinch = (event) => {
      if (event.touches.length !== 2) return;
      if (event.cancelable) event.preventDefault();
      const [one, other] = event.touches;
      const spread = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
      const between = { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2 };
      if (event.type === "touchmove" && lastSpread) this.by(spread / lastSpread, between);
      lastSpread = spread;
    };
    for (const type of ["touchstart", "touchmove"]) {
      this.viewport.addEventListener(type, pinch, { passive: false });
    }
  }
}
