// The one tooltip. A mark has one if its datum has a `row` and a `tip` function (see plot.js).

const tooltip = document.getElementById('tooltip');

function showTooltip(event, item) {
  const {row, tip} = item?.datum ?? {};
  tooltip.hidden = !tip;
  if (!tip) return;
  tooltip.replaceChildren(element('table', {}, tip(row).map((cells) => tableRow('td', cells))));
  const gap = 14;
  const place = (pointer, size, room) =>
    `${Math.max(0, pointer + gap + size < room ? pointer + gap : pointer - gap - size)}px`;
  const {clientWidth, clientHeight} = document.documentElement;
  tooltip.style.left = place(event.clientX, tooltip.offsetWidth, clientWidth);
  tooltip.style.top = place(event.clientY, tooltip.offsetHeight, clientHeight);
}

function addTooltips(view) {
  view.addEventListener('pointermove', showTooltip);
  view.addEventListener('pointerdown', showTooltip);
  view.addEventListener('pointerout', () => { tooltip.hidden = true; });
}
