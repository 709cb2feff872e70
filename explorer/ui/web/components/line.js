// Hands each of the server's messages to screen.js, and keeps the browser's history in order.

// Each action of the user's is one step of the history, however often the address is then written:
// a change of page writes it twice, and Play for every split. After Back or Forward the address is
// already right. A late answer to an earlier press would overwrite it, or erase the steps ahead.
function watchHistory() {
  const push = history.pushState.bind(history);
  const replace = history.replaceState.bind(history);
  let write = replace;

  function noteAction({ isTrusted, type, button, altKey, metaKey }) {
    const mayBeBack = button > 2 || (type === "keydown" && (altKey || metaKey));
    if ((isTrusted || type === "change") && !mayBeBack) write = push;
  }

  function noteBackOrForward() {
    write = undefined;
  }

  for (const kind of ["pointerup", "click", "keydown", "input", "change", "drop"]) {
    addEventListener(kind, noteAction, true);
  }
  addEventListener("popstate", noteBackOrForward, true);
  history.pushState = history.replaceState = (state, title, address) => {
    const url = new URL(address, location.href);
    url.search ||= location.search; // Streamlit clears it on the way to another page
    if (!write || url.href === location.href) return;
    write(state, title, url);
    write = replace;
  };
}

// Streamlit reads from the address whether it is embedded, and hides those names from the server.
function writeFirstAddress(link) {
  const own = [...new URLSearchParams(location.search)].filter(([name]) => /^embed(_options)?$/i.test(name));
  history.replaceState(null, "", `?${new URLSearchParams([...own, ...new URLSearchParams(link)])}`);
}

export default function ({ data, setStateValue }) {
  // Like Streamlit's own scripts, ours lie below the address that the page was loaded from.
  const [{ name: base }] = performance.getEntriesByType("navigation");
  const post = (events) => setStateValue("events", events);
  if (!window.screenScript) watchHistory();
  if (data.firstAddress) writeFirstAddress(data.firstAddress);
  window.screenScript ??= import(new URL(data.script, base));
  window.screenScript.then(({ receive }) => receive(data, base, post));
}
