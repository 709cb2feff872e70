// A slider. Its stops are evenly spaced, or stand at their `places` along the axis of a chart.

import { build, made, title } from "./controls.js";

const MAGNET = 0.006; // the best stop wins within this share of the track
const NEAR = 1; // stops on each side whose frames are fetched once the user reaches for a slider
const FAR = 3; // and while its thumb is dragged
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export function slider(element, data, line) {
  const { key, label, stops, places, magnet } = data;
  build(element, [label, data.help], () => [
    title(data),
    made("output", { ariaHidden: true }),
    made("input", { type: "range", ariaLabel: label }),
  ]);
  const [, output, input] = element.children;
  const last = stops.length - 1;
  const first = stops.every((stop, i) => +stop === +stops[0] + i) ? +stops[0] : 0;
  const at = Math.max(stops.indexOf((line.latest(key) ?? data).value), 0);
  const track = places ? [0, 1, "any"] : [first, first + last, 1];
  [input.min, input.max, input.step] = track;
  input.value = places ? places[at] : first + at;
  input.disabled = Boolean(data.disabled);
  input.ariaValueText = data.titles?.[at] ?? stops[at];
  if (output.textContent !== input.ariaValueText) output.textContent = input.ariaValueText;
  element.classList.toggle("placed", Boolean(places));
  element.style.setProperty("--at", places ? places[at] : at / (last || 1));

  function underThumb() {
    if (!places) return input.value - first;
    const distances = places.map((place) => Math.abs(place - input.value));
    return distances[magnet] < MAGNET ? magnet : distances.indexOf(Math.min(...distances));
  }

  function moveTo(place) {
    element.isMoving = Boolean(line.dragged); // a click moves the thumb only once
    line.drag(key, stops[Math.min(Math.max(place, 0), last)]);
  }

  // The slider under the pointer wins over one that merely kept the focus.
  function reach() {
    const hovered = document.querySelector(".part-slider:hover");
    const isInUse = line.dragged
      ? line.dragged.key === key
      : element === (hovered ?? document.activeElement?.parentElement);
    if (input.disabled || !isInUse) return;
    const wanted = [stops[at]];
    const farthest = line.dragged && element.isMoving ? FAR : NEAR;
    for (let i = 1; i <= farthest; i++) wanted.push(stops[at + i], stops[at - i]);
    line.frames.want(key, wanted.filter(Boolean));
  }

  reach();
  element.onpointerenter = input.onfocus = () => line.show();
  input.oninput = () => moveTo(underThumb());
  input.onkeydown = (event) => {
    if (!places || !STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    moveTo(at + STEPS[event.key]);
  };
}
