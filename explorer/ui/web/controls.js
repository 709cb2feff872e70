// Buttons, options and switches. Each shows the user's latest move until the server has it.

import { charts } from "./pictures.js";

const TYPED_IN = "textarea, input:not([type=range], [type=radio], [type=checkbox])";
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

export function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// As beside Streamlit's own controls, and so within reach of a finger or a key.
function hint({ help, label }) {
  if (!help) return "";
  const mark = { className: "hint", tabIndex: 0, role: "note", ariaLabel: `Help for ${label}` };
  return made("span", mark, made("span", {}, help));
}

export function title(data) {
  const remark = data.remark ? made("small", {}, ` · ${data.remark}`) : "";
  return made("div", { className: "title" }, made("span", {}, data.label, remark), hint(data));
}

// The children are made anew only if `shape` changes, so a control keeps its focus.
export function build(element, shape, make) {
  if (element.shape !== JSON.stringify(shape)) element.replaceChildren(...make());
  element.shape = JSON.stringify(shape);
}

addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey || !/^[a-z]$/i.test(key) || target.matches?.(TYPED_IN)) return;
  document.querySelector(`button[aria-keyshortcuts=${key.toUpperCase()}]`)?.click();
});

// Over plain HTTP, or in a frame, there may be no clipboard. A prompt lets the user copy by hand.
async function copy(own, text) {
  const whole = text.replace("APP/", new URL(".", location.href));
  try {
    await navigator.clipboard.writeText(whole);
    Object.assign(own, { textContent: "Copied", shape: undefined });
  } catch {
    prompt("Copy this into your lesson:", whole);
  }
}

export function button(element, data, line) {
  const { key, label, look, disabled, shortcut } = data;
  build(element, [], () => [made("button", {})]);
  const own = element.firstChild;
  own.onclick = () => (data.copies ? copy(own, data.copies) : line.send(key, data.takes_pictures && charts()));
  build(own, label, () => [label, shortcut ? made("kbd", { ariaHidden: true }, shortcut) : ""]);
  Object.assign(own, { className: look, disabled, title: data.help ?? "" });
  own.ariaKeyShortcuts = shortcut ?? null;

  // With `pressed_after` it presses itself, once for each screen, unless the user is doing something.
  const timedFor = data.pressed_after && !line.moves().length ? data : undefined;
  if (timedFor === element.timedFor) return;
  element.timedFor = timedFor;
  clearTimeout(element.timer);
  const press = () => own.isConnected && line.send(key, true);
  if (timedFor) element.timer = setTimeout(press, 1000 * data.pressed_after);
}

export function options(element, data, line) {
  const { key, label, titles, look } = data;

  function choose(value) {
    if (value !== element.value) line.send(key, value);
    else if (look === "extras") line.send(key, null);
  }

  function option([value, text]) {
    const onclick = () => choose(value);
    if (look !== "radios") return made("button", { role: "radio", value, onclick }, text);
    const input = made("input", { type: "radio", name: key, value, onclick });
    return made("label", {}, input, made("span", {}, text));
  }

  build(element, [label, titles, look], () => [
    look === "radios" || data.shows_label ? title(data) : "",
    made("div", { className: look, role: "radiogroup", ariaLabel: label }, ...titles.map(option)),
  ]);
  element.value = (line.latest(key) ?? data).value;
  for (const input of element.querySelectorAll("input")) input.checked = input.value === element.value;

  // Like radios, a group of buttons is one stop for Tab, and the arrows move within it.
  const buttons = [...element.querySelectorAll("button")];
  const chosen = buttons.find(({ value }) => value === element.value);
  for (const [i, each] of buttons.entries()) {
    each.ariaChecked = each === chosen;
    each.tabIndex = each === (chosen ?? buttons[0]) ? 0 : -1;
    each.onkeydown = (event) => {
      if (!STEPS[event.key] || event.altKey || event.metaKey) return;
      event.preventDefault();
      buttons.at((i + STEPS[event.key]) % buttons.length).focus();
    };
  }
}

export function toggle(element, data, line) {
  const onchange = ({ target }) => line.send(data.key, target.checked);
  build(element, data.label, () => [
    made("label", {}, made("input", { type: "checkbox", onchange }), made("span", {}, data.label)),
    hint(data),
  ]);
  element.querySelector("input").checked = (line.latest(data.key) ?? data).value;
}
