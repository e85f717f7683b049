// The one tooltip, for the pointer, a finger and the keyboard alike. In a figure, a mark has one if
// its datum has a `row` and a `tip` function (see plot.js).

const tooltip = document.getElementById('tooltip');
const cursor = document.getElementById('cursor');

function hideTooltip() {
  tooltip.hidden = cursor.hidden = true;
}

/** Shows [label, text] pairs beside a box of the window, within the window. */
function showTooltip(rows, {left, right, top, bottom}) {
  tooltip.replaceChildren(element('table', {}, rows.map((cells) => tableRow('td', cells))));
  tooltip.hidden = false;
  cursor.hidden = true;
  Object.assign(tooltip.style, {left: 0, top: 0});  // where nothing squeezes it
  const gap = 12;
  const place = (before, after, size, room) =>
    Math.max(0, after + gap + size < room ? after + gap : before - gap - size);
  const {clientWidth, clientHeight} = document.documentElement;
  Object.assign(tooltip.style, {
    left: `${scrollX + place(left, right, tooltip.offsetWidth, clientWidth)}px`,
    top: `${scrollY + place(top, bottom, tooltip.offsetHeight, clientHeight)}px`,
  });
}

/** A finger leaves as it lifts, so what it shows stays until the next touch. */
function hideOnLeaving(node) {
  node.addEventListener('pointerleave', ({pointerType}) => pointerType !== 'touch' && hideTooltip());
  node.addEventListener('blur', hideTooltip);
}

/** Gives an element of the page a tooltip. */
function withTip(node, rows) {
  node.tabIndex = 0;
  node.classList.add('has-tip');
  for (const type of ['pointerenter', 'click', 'focus']) {
    node.addEventListener(type, () => showTooltip(rows, node.getBoundingClientRect()));
  }
  hideOnLeaving(node);
  return node;
}

/** The marks of a view that have a tooltip, each with its box in the drawing. */
function tippedMarks(view) {
  const marks = [];
  const visit = (mark, x, y) => mark.items.forEach((item) => {
    if (mark.marktype === 'group') {
      item.items.forEach((child) => visit(child, x + (item.x ?? 0), y + (item.y ?? 0)));
    } else if (item.datum?.tip) {
      const {x1, x2, y1, y2} = item.bounds;
      marks.push({...item.datum, left: x + x1, right: x + x2, top: y + y1, bottom: y + y2});
    }
  });
  const [[x, y], {left, top}] = [view.origin(), view.padding()];
  visit(view.scenegraph().root, x + left, y + top);
  return marks;
}

const middleOf = ({left, right, top, bottom}) => [(left + right) / 2, (top + bottom) / 2];

/** The last of the marks whose finite cost is least. */
function cheapest(marks, cost) {
  let [best, least] = [undefined, Number.MAX_VALUE];
  for (const mark of marks) {
    const own = cost(mark);
    if (own <= least) [best, least] = [mark, own];
  }
  return best;
}

const markNear = (marks, x, y, reach) => cheapest(marks, (mark) => {
  const gap = Math.hypot(Math.max(0, mark.left - x, x - mark.right),
      Math.max(0, mark.top - y, y - mark.bottom));
  const [across, down] = middleOf(mark);
  return gap > reach ? Infinity : gap + 1e-3 * Math.hypot(across - x, down - y);
});

const ARROWS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};

function markBeside(marks, from, [right, down]) {
  const [x, y] = middleOf(from);
  return cheapest(marks, (mark) => {
    const [dx, dy] = [middleOf(mark)[0] - x, middleOf(mark)[1] - y];
    const ahead = dx * right + dy * down;
    return ahead > 0.1 ? ahead + 3 * Math.abs(dx * down + dy * right) : Infinity;
  }) ?? from;
}

/** Makes the marks of whatever view `currentView()` gives answer in `area`, where it is drawn. */
function addTooltips(area, currentView) {
  let [known, marks, chosen] = [undefined, [], undefined];
  function frame() {
    if (known !== currentView()) [known, marks, chosen] = [currentView(), tippedMarks(currentView())];
    const drawing = area.firstChild;
    const box = drawing.getBoundingClientRect();
    return {x: box.x, y: box.y, zoom: drawing.width.baseVal ? box.width / drawing.width.baseVal.value : 1};
  }
  function point(event) {
    if (!currentView()) return;
    const {x, y, zoom} = frame();
    const {clientX, clientY} = event;
    const mark = markNear(marks, (clientX - x) / zoom, (clientY - y) / zoom,
        event.pointerType === 'touch' ? 20 : 3);
    if (!mark) return hideTooltip();
    chosen = mark;
    showTooltip(mark.tip(mark.row), {left: clientX, right: clientX, top: clientY, bottom: clientY});
  }
  function step(event) {
    if (!(event.key in ARROWS) || event.altKey || event.metaKey || !currentView()) return;
    event.preventDefault();
    const {x, y, zoom} = frame();
    if (marks.length === 0) return;
    for (let steps = event.shiftKey ? 10 : 1; steps > 0; --steps) {
      chosen = chosen ? markBeside(marks, chosen, ARROWS[event.key]) : marks[0];
    }
    Object.assign(cursor.style, {
      left: `${scrollX + x + zoom * chosen.left}px`, width: `${zoom * (chosen.right - chosen.left)}px`,
      top: `${scrollY + y + zoom * chosen.top}px`, height: `${zoom * (chosen.bottom - chosen.top)}px`,
    });
    cursor.hidden = false;
    cursor.scrollIntoView({block: 'nearest'});
    showTooltip(chosen.tip(chosen.row), cursor.getBoundingClientRect());
    cursor.hidden = false;
  }
  area.addEventListener('pointermove', (event) => event.pointerType !== 'touch' && point(event));
  // After the tap's change of focus, which hides the tooltip of what had it.
  area.addEventListener('pointerup', (event) => setTimeout(() => point(event)));
  area.addEventListener('keydown', step);
  hideOnLeaving(area);
}

addEventListener('pointerdown', hideTooltip, true);
addEventListener('keydown', ({key}) => key === 'Escape' && hideTooltip());
