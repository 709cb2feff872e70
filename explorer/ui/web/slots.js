// Turns parts into elements. A part keeps its element, and with it its focus, zoom and scroll.

export class Slots {
  elements = new Map(); // by a part's kind and its key, or its place if it has none

  constructor(drawers, line) {
    Object.assign(this, { drawers, line });
  }

  fill(slots) {
    const unused = new Set(this.elements.keys());
    for (const [key, part] of Object.entries(slots)) {
      const slot = window.slots?.get(key);
      this.keep(part, key, unused);
      if (slot?.isConnected) this.place(slot, [part], () => key);
    }
    for (const name of unused) {
      this.elements.get(name).discard?.();
      this.elements.get(name).remove();
      this.elements.delete(name);
    }
  }

  keep(part, place, unused) {
    unused.delete(nameOf(part, place));
    for (const [i, child] of (part.parts ?? []).entries()) {
      this.keep(child, `${place}.${i}`, unused);
    }
  }

  place(parent, parts, placeOf) {
    const children = parts.map((part, i) => this.elementFor(part, placeOf(i)));
    for (const child of [...parent.children]) {
      if (child.shown && !children.includes(child)) child.remove();
    }
    for (const [i, child] of children.entries()) {
      if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
    }
    for (const [i, part] of parts.entries()) this.draw(children[i], part, placeOf(i));
  }

  elementFor(part, place) {
    const name = nameOf(part, place);
    if (!this.elements.has(name)) {
      const element = document.createElement("div");
      element.className = `part-${part.kind}`;
      if (part.key) element.classList.add(`st-key-${part.key.replace(/\W/g, "-")}`);
      this.elements.set(name, element);
    }
    return this.elements.get(name);
  }

  draw(element, part, place) {
    const isSame = element.shown === part && ["text", "tree", "chart"].includes(part.kind);
    element.shown = part;
    if (part.parts) {
      element.style.alignItems = part.vertical_alignment === "bottom" ? "flex-end" : "";
      this.place(element, part.parts, (i) => `${place}.${i}`);
      for (const [i, child] of [...element.children].entries()) {
        child.style.flexGrow = part.widths?.[i] ?? "";
      }
    } else if (!isSame) this.drawers[part.kind](element, part, this.line);
  }
}

const nameOf = (part, place) => `${part.kind} ${part.key || place}`;
