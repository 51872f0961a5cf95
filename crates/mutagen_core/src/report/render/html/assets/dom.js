// Everything on the page is made by `el`, which only ever adds strings as text.

const byId = (id) => document.getElementById(id);

// Attributes that are false are left out, as are children that are false or empty.
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") element.addEventListener("click", value);
    else if (value !== false) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// Sentences mark code with backticks. Where the code has backticks of its own, they stay as they are.
function sentence(text) {
  const parts = text.split("`");
  if (parts.length % 2 === 0 || text.includes("``")) return text;
  return parts.map((part, index) => (index % 2 ? el("code", {}, part) : part));
}
