// HTML from the server. Unlike Streamlit's own, it can follow a live slider.

export default function ({ parentElement, data }) {
  const text = parentElement.querySelector(".text") ?? parentElement.appendChild(document.createElement("div"));
  text.className = "text";
  if (text.html !== data) text.innerHTML = text.html = data;
}
