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

function csvLinks(tables, names) {
  const folder = tables.path.split('/').map(encodeURIComponent).join('/');
  return names.filter(tables.has).map((name) =>
    [' ', element('a', {href: `./${folder}/${name}.csv`}, `${name}.csv`)]);
}

/**
 * `spec(settings)` gives the Vega-Lite specification, where `settings` has the chosen option of
 * each of `switches`. `data` names its tables. `renderer` is 'canvas' for many thousands of marks.
 * `topic` lists it in the case's bar. The element's data-state is waiting, drawn or failed.
 */
function figure({name, topic, title, caption, tables, data, spec, switches = {}, renderer = 'svg'}) {
  const settings = Object.fromEntries(Object.entries(switches).map(([key, all]) => [key, all[0]]));
  const area = element('div', {class: 'plot scrolls', role: 'img', 'aria-label': title});
  let view;

  async function draw() {
    await nextTask();
    if (!node.isConnected) return;
    try {
      view?.finalize();
      view = new vega.View(compileFigure(spec(settings)), {renderer, container: area});
      view.logger().error = (error) => { throw error; };
      addTooltips(view);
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

  const fileName = `${tables.path.split('/').at(-1)}-${name}`;
  const download = (label, saveAs) =>
    button(label, () => drawingQueue.then(() => saveAs(view, fileName)));
  const node = element('figure', {'data-name': name, ...(topic && {'data-topic': topic})},
      element('div', {class: 'bar'},
          element('h3', {}, title),
          Object.entries(switches).map(([key, options]) => choice(key, options, (option) => {
            settings[key] = option;
            redraw();
          })),
          element('div', {class: 'buttons'}, element('span', {class: 'muted'}, 'Download'),
              download('SVG', saveSvg), download('PNG', savePng))),
      area,
      element('figcaption', {}, caption, element('div', {}, 'Data:', csvLinks(tables, data))));
  node.addEventListener('discard', () => view?.finalize());
  redraw();
  return node;
}

/** Frees the figures under an element that is about to leave the page. */
function discardFigures(parent) {
  for (const node of parent.querySelectorAll('figure')) node.dispatchEvent(new Event('discard'));
}
