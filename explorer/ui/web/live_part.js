// Lets a component show a live slider's frame in place of what the server sent. See live.js.

export function livePart(render) {
  return (given) => {
    const { key, content } = given.data;
    const part = { served: content, element: given.parentElement };
    part.show = (data) => render({ ...given, data });
    window.liveParts ??= new Map();
    window.liveParts.set(key, part);
    part.show(window.liveFrame?.[key] ?? content);
    return () => window.liveParts.get(key) === part && window.liveParts.delete(key);
  };
}
