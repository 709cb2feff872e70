// Writes out one node of a tree: its rule, its counts and what it does.

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function count([text, colour]) {
  if (!colour) return element("span", text);
  const swatch = element("i");
  swatch.style.background = colour;
  return element("span", swatch, text);
}

// `why` says why the two trees differ at this node.
export function writeDetails(details, node, hint, why) {
  if (!node) return details.replaceChildren(element("small", hint));
  const counts = node.counts.flatMap((phrase) => [count(phrase), " "]);
  details.replaceChildren(element("b", node.rule), element("p", ...counts, element("small", node.facts)));
  if (why) details.firstChild.after(element("p", why));
}

export function spokenDetails(node) {
  return [node.rule, node.counts.map(([text]) => text).join(" "), node.facts].join(". ");
}
