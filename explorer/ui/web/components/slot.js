// A place among Streamlit's elements for screen.js to fill.
export default function ({ parentElement, data }) {
  window.slots ??= new Map();
  window.slots.set(data, parentElement);
  dispatchEvent(new Event("slot"));
}
