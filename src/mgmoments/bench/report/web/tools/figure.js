// A figure on the page: its heading, switches, downloads, drawing and caption.

/** Compiles a specification whose `data` are arrays, which Vega-Lite would copy and hash. */
function compileFigure(spec) {
  const datasets = new Map();
  const named = JSON.stringify(spec, (key, value) => {
    if (key !== 'data') return value;
    const name = `rows${datasets.size}`;
    datasets.set(name, value);
    return {name};
  });
  const compiled = vegaLite.compile(JSON.parse(named), {config: FIGURE_CONFIG}).spec;
  for (const data of compiled.data) {
    if (datasets.has(data.name)) data.values = datasets.get(data.name);
  }
  return vega.parse(compiled);
}

// Figures are drawn one at a time, so the top of the page is there at once and stays responsive.
let drawingQueue = new Promise((resolve) => addEventListener('load', resolve));
const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** The width that a figure may take. */
const pageRoom = () => document.querySelector('main').clientWidth;

let roomDrawnFor = pageRoom();
let resizing;
addEventListener('resize', () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => {
    if (pageRoom() === roomDrawnFor) return;
    roomDrawnFor = pageRoom();
    tellFigures(document, 'redraw');
  }, 100);
});

/** Each figure's switches by its name, kept from case to case. */
const keptSettings = {};

/**
 * `spec(settings)` gives the Vega-Lite specification, where `settings` has the chosen option of
 * each of `switches`. `data` names its tables. `renderer` is 'canvas' for many thousands of marks.
 * `topic` lists it in the case's bar, and `lead` stands above it.
 * The element's data-state is waiting, drawn or failed.
 */
function figure({name, topic, title, lead, caption, tables, data, spec, switches = {},
  renderer = 'svg'}) {
  const settings = keptSettings[name] ??=
      Object.fromEntries(Object.entries(switches).map(([key, all]) => [key, all[0]]));
  const area = element('div', {
    class: 'plot', role: 'application', tabindex: 0,
    'aria-label': `${title}. The arrow keys move between its marks.`,
  });
  let view;

  async function draw() {
    await nextTask();
    if (!node.isConnected) return;
    try {
      view?.finalize();
      view = new vega.View(compileFigure(spec(settings)), {renderer, container: area});
      view.logger().error = (error) => { throw error; };
      hideTooltip();
      await view.runAsync();
      node.dataset.state = 'drawn';
    } catch (error) {
      console.error(error);
      area.replaceChildren(warning(`This figure could not be drawn: ${error.message}`));
      node.dataset.state = 'failed';
    }
  }
  function redraw() {
    node.dataset.state = 'waiting';
    drawingQueue = drawingQueue.then(draw);
  }

  const fileName = (ending) => `${tables.path.split('/').at(-1)}-${ending}`;
  const download = (label, saveAs) =>
    button(label, () => drawingQueue.then(() => saveAs(view, fileName(name))));
  const node = element('figure', {'data-name': name, ...(topic && {'data-topic': topic})},
      element('div', {class: 'bar'},
          element('h3', {}, title),
          Object.entries(switches).map(([key, options]) => choice(key, options, settings[key], (option) => {
            settings[key] = option;
            redraw();
          })),
          element('div', {class: 'buttons'}, element('span', {class: 'muted'}, 'Download'),
              download('SVG', saveSvg), download('PNG', savePng))),
      lead, area,
      element('figcaption', {}, caption, element('div', {}, 'Data:', data.filter(tables.has).map((each) =>
        [' ', button(`${each}.csv`, () => saveCsv(tables.grid(each), fileName(each)))]))));
  addTooltips(area, () => node.dataset.state === 'drawn' && view);
  node.addEventListener('redraw', redraw);
  node.addEventListener('discard', () => view?.finalize());
  redraw();
  return node;
}

/** Has the figures under an element 'redraw', or 'discard' their views before they leave. */
function tellFigures(parent, what) {
  for (const node of parent.querySelectorAll('figure')) node.dispatchEvent(new Event(what));
}
