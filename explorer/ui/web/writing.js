// A box to write in. An answer is sent with pictures of what its writer was looking at.

import { build, made } from "./controls.js";
import { charts, trees } from "./pictures.js";

const PAUSE_MS = 1500; // so that a reload in mid-sentence loses next to nothing

export function writing(element, data, line) {
  const { key, label, lines, most } = data;
  build(element, label, () => {
    const box = made(lines > 1 ? "textarea" : "input", { rows: lines, maxLength: most });
    return [made("label", {}, label, box)];
  });
  const box = element.querySelector("textarea, input");
  if (!box.isUnsent && box !== document.activeElement) box.value = line.latest(key)?.value.text ?? data.value;

  function send() {
    clearTimeout(box.timer);
    if (!box.isUnsent) return;
    box.isUnsent = false;
    line.send(key, { text: box.value, pictures: lines > 1 ? [...trees(), ...charts()] : [] });
  }

  box.onblur = send;
  box.oninput = () => {
    clearTimeout(box.timer);
    Object.assign(box, { isUnsent: true, timer: setTimeout(send, PAUSE_MS) });
  };
}
