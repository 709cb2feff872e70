// A slider that stops only at thresholds, each at its true place along the axis of the chart above.

const MAGNET = 0.006; // the best threshold wins within this share of the track
const PATIENCE_MS = 1000; // for an answer, before asking again

function mount(parent) {
  const frame = parent.appendChild(document.createElement("div"));
  frame.className = "threshold";
  frame.innerHTML = `<input type="range" min="0" max="1" step="any" aria-label="Threshold"><output></output>`;
  return frame;
}

export default function ({ parentElement, data, setStateValue }) {
  const frame = parentElement.querySelector(".threshold") ?? mount(parentElement);
  const [input, output] = frame.children;
  const { places, labels, best } = data;

  function show(index) {
    frame.index = index;
    input.value = places[index];
    input.setAttribute("aria-valuetext", labels[index]);
    output.textContent = labels[index];
    frame.style.setProperty("--at", places[index]);
  }

  function nearest(place) {
    const distances = places.map((at) => Math.abs(at - place));
    return distances[best] < MAGNET ? best : distances.indexOf(Math.min(...distances));
  }

  // One answer at a time, so that a held thumb never queues up work for the server.
  function report() {
    const isAhead = frame.index !== data.index;
    frame.classList.toggle("unanswered", isAhead);
    if (!isAhead || performance.now() - frame.askedAt < PATIENCE_MS) return;
    frame.askedAt = performance.now();
    setStateValue("index", frame.index);
  }

  // A late answer from the server must not pull the thumb back.
  show(frame.index ?? data.index);
  frame.askedAt = -Infinity;
  report();
  input.oninput = () => {
    show(nearest(+input.value));
    report();
  };
  input.onpointerup = () => setStateValue("index", frame.index);
  input.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    show(Math.min(Math.max(frame.index + step, 0), places.length - 1));
    setStateValue("index", frame.index);
  };
}
