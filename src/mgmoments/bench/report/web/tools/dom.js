// Building the page. Strings always become text nodes, so a name is never read as markup.

/** element('a', {href}, 'text', [more, nodes]): null and false children are left out. */
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

function button(label, onClick) {
  const node = element('button', {type: 'button'}, label);
  node.addEventListener('click', onClick);
  return node;
}

/** Buttons of which one is pressed, at first `pressed`. */
function choice(label, options, pressed, onChange) {
  const press = (chosen) => buttons.forEach((node, i) => {
    node.setAttribute('aria-pressed', options[i] === chosen);
  });
  const buttons = options.map((option) => button(option, () => {
    press(option);
    onChange(option);
  }));
  press(pressed);
  return element('div', {class: 'buttons'}, element('span', {class: 'muted'}, label), buttons);
}

const section = (title, ...children) =>
  element('section', {}, element('div', {class: 'bar'}, element('h2', {}, title)), children);

const remark = (...text) => element('p', {class: 'muted'}, text);
const warning = (...text) => element('p', {class: 'warning'}, text);

/** A cell may be a ready <td> or <th>, or else its content. */
const tableRow = (tag, cells) => element('tr', {}, cells.map((cell) =>
  cell instanceof HTMLTableCellElement ? cell : element(tag, {}, cell)));

const spanningHeader = (colspan, ...title) =>
  element('th', {colspan}, title.length > 0 && element('div', {}, title));

const table = (headers, rows) => element('div', {class: 'scrolls'}, element('table', {},
    element('thead', {}, headers.map((cells) => tableRow('th', cells))),
    element('tbody', {}, rows.map((cells) => tableRow('td', cells)))));
