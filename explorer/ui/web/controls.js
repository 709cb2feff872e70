// Buttons, options, switches and sliders. Each shows the user's latest move until the server has it.

const MAGNET = 0.006; // a slider's best stop wins within this share of the track
const NEAR = 1; // stops on each side whose frames are fetched once the user reaches for a slider
const FAR = 3; // and while its thumb is dragged

function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function title({ label, remark }) {
  return made("span", { className: "title" }, label, remark ? made("small", {}, ` · ${remark}`) : "");
}

// The elements are made anew only if these change, so a control keeps its focus.
function build(element, data, shape, make) {
  element.title = data.help ?? "";
  if (element.shape !== JSON.stringify(shape)) element.replaceChildren(...make());
  element.shape = JSON.stringify(shape);
}

addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey || !/^[a-z]$/i.test(key)) return;
  if (target.matches?.("textarea, input:not([type=range], [type=radio], [type=checkbox])")) return;
  document.querySelector(`button[aria-keyshortcuts=${key.toUpperCase()}]`)?.click();
});

export function button(element, data, line) {
  build(element, data, [], () => [made("button", { onclick: () => line.send(data.key) })]);
  const own = element.firstChild;
  if (own.label !== data.label) own.replaceChildren(data.label, data.shortcut ? made("kbd", { ariaHidden: true }, data.shortcut) : "");
  Object.assign(own, { label: data.label, className: data.look, disabled: data.disabled, ariaKeyShortcuts: data.shortcut ?? null });
  const presses = data.pressed_after && !line.unheard.length && !line.dragged;
  if (!presses || element.timedFor !== data) clearTimeout(element.timer);
  if (presses && element.timedFor !== data) element.timer = setTimeout(() => own.isConnected && own.click(), 1000 * data.pressed_after);
  element.timedFor = presses ? data : undefined;
}

export function options(element, data, line) {
  const { key, label, titles, look } = data;
  const choose = (value) => line.send(key, look === "extras" && value === element.value ? null : value);
  build(element, data, [label, titles, look], () => {
    const each = titles.map(([value, text]) =>
      look === "radios"
        ? made("label", {}, made("input", { type: "radio", name: key, value, onchange: () => choose(value) }), made("span", {}, text))
        : made("button", { role: "radio", value, onclick: () => choose(value) }, text),
    );
    const group = made("div", { className: look, role: "radiogroup", ariaLabel: label }, ...each);
    return look === "radios" || data.shows_label ? [title(data), group] : [group];
  });
  element.value = (line.latest(key) ?? data).value;
  for (const option of element.querySelectorAll("input, button")) {
    option[look === "radios" ? "checked" : "ariaChecked"] = option.value === element.value;
  }
}

export function toggle(element, data, line) {
  const onchange = ({ target }) => line.send(data.key, target.checked);
  build(element, data, data.label, () => [made("label", {}, made("input", { type: "checkbox", onchange }), made("span", {}, data.label))]);
  element.querySelector("input").checked = (line.latest(data.key) ?? data).value;
}

// Its stops are evenly spaced, or stand at their `places` along the axis of a chart.
export function slider(element, data, line) {
  const { key, label, stops, places, magnet } = data;
  build(element, data, label, () => [title(data), made("output", { ariaHidden: true }), made("input", { type: "range", ariaLabel: label })]);
  const [, output, input] = element.children;
  const last = stops.length - 1;
  const first = stops.every((stop, i) => +stop === +stops[0] + i) ? +stops[0] : 0;
  const at = Math.max(stops.indexOf((line.latest(key) ?? data).value), 0);
  element.classList.toggle("placed", Boolean(places));
  Object.assign(input, places ? { min: 0, max: 1, step: "any" } : { min: first, max: first + last, step: 1 });
  input.value = places ? places[at] : first + at;
  input.disabled = Boolean(data.disabled);
  input.ariaValueText = data.titles?.[at] ?? stops[at];
  if (output.textContent !== input.ariaValueText) output.textContent = input.ariaValueText;
  element.style.setProperty("--at", places ? places[at] : at / (last || 1));

  function underThumb() {
    if (!places) return input.value - first;
    const distances = places.map((place) => Math.abs(place - input.value));
    return distances[magnet] < MAGNET ? magnet : distances.indexOf(Math.min(...distances));
  }

  function reach() {
    if (input.disabled || !element.matches(":hover, :focus-within")) return;
    const far = line.dragged && element.isMoving ? FAR : NEAR;
    const around = Array.from({ length: 2 * far + 1 }, (_, i) => stops[at + (i % 2 ? i + 1 : -i) / 2]);
    line.frames.want(key, around.filter(Boolean), line.latest(key) ? undefined : data.value);
  }

  reach();
  element.onpointerenter = input.onfocus = () => setTimeout(reach);
  input.oninput = () => {
    element.isMoving = Boolean(line.dragged); // a click moves the thumb only once
    line.drag(key, stops[underThumb()]);
  };
  input.onchange = () => line.send(key, line.dragged?.value ?? stops[underThumb()]);
  // A thumb that ends where it began gives no change.
  input.onpointerup = input.onpointercancel = () => setTimeout(() => line.dragged && line.send(key, line.dragged.value));
  input.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!places || !step) return;
    event.preventDefault();
    line.send(key, stops[Math.min(Math.max(at + step, 0), last)]);
  };
}
