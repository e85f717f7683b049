// A panel with two axes, as a Vega-Lite specification. Its layers take rows of a table and:
//   x, y, x2, y2   a column's name, or a function of the row
//   style          a style (see style.js), or a function of the row
//   tip            a function from the row to the tooltip's [label, text] pairs
// A row whose `resolved` is false is drawn hollow, unless the layer is `solid`.

const fromRow = (name) => ({expr: `datum.${name}`});
const STROKE = {stroke: fromRow('colour'), strokeDash: fromRow('dash'), clip: true};

function layer(mark, rows, {style, tip, series, solid, guide = false, ...channels}) {
  const marks = rows.map((row) => {
    const {label, colour, shape, hollow, dashed} = typeof style === 'function' ? style(row) : style;
    const drawn = {
      row, tip, colour, shape,
      fill: hollow || (row.resolved === false && !solid) ? 'white' : colour,
      dash: dashed ? DASH : [],
      series: `${label} ${series?.(row)}`,
    };
    for (const [channel, source] of Object.entries(channels)) {
      drawn[channel] = typeof source === 'function' ? source(row) : row[source];
    }
    return drawn;
  });
  return {mark, marks, channels: Object.keys(channels), guide};
}

const points = (rows, {size = 46, opacity = 1, ...options}) => layer({
  type: 'point', size, opacity, shape: fromRow('shape'), fill: fromRow('fill'),
  stroke: fromRow('colour'), strokeWidth: size < 30 ? 0 : 1.3,
}, rows, options);

/** One line for each style, and for each value of `series(row)`. */
const lines = (rows, {faint, ...options}) =>
  layer({type: 'line', strokeWidth: 1.5, opacity: faint ? 0.35 : 1, ...STROKE}, rows, options);
const steps = (rows, options) =>
  layer({type: 'line', interpolate: 'step-before', strokeWidth: 1.5, ...STROKE}, rows, options);
const rules = (rows, options) => layer({type: 'rule', strokeWidth: 1.3, ...STROKE}, rows, options);
const bands = (rows, options) =>
  layer({type: 'area', fill: fromRow('colour'), opacity: 0.18, clip: true}, rows, options);
const boxes = (rows, {opacity = 1, ...options}) =>
  layer({type: 'rect', fill: fromRow('colour'), opacity, clip: true}, rows, options);
const linesAndPoints = (rows, {size, tip, series, faint, ...options}) =>
  [lines(rows, {series, faint, ...options}), points(rows, {size, tip, ...options})];

/** A curve through [x, y] pairs, which does not widen the axes. */
const guide = (pairs, style = guideStyle('')) => lines(pairs, {x: 0, y: 1, style, guide: true});

/** The line y = x, across the values of a column. */
function diagonal(rows, field, style) {
  const [low, high] = vega.extent(column(rows, field));
  return guide([[low / 10, low / 10], [high * 10, high * 10]], style);
}

/** A layer with no marks, whose scales make the legend. */
function legendLayer(styles, placement, pixels = 240) {
  const scaled = (range) => ({
    field: 'series', type: 'nominal',
    scale: {domain: indices(styles.length), range: styles.map(range)},
    legend: {
      title: null, ...placement,
      labelExpr: `${JSON.stringify(styles.map(({label}) => wrapped(label, pixels)))}[datum.value]`,
    },
  });
  return {
    data: [],
    mark: 'point',
    encoding: {
      stroke: scaled(({colour}) => colour),
      fill: scaled(({colour, hollow}) => hollow ? 'white' : colour),
      // A line's symbol is longer than the one that Vega has.
      shape: scaled(({shape, dashed}) => shape !== 'stroke' ? shape :
          dashed ? 'M-1.8,0H-0.4M0.4,0H1.8' : 'M-1.8,0H1.8'),
    },
  };
}

/** What stands in for a panel that has nothing to show. */
const emptyPanel = (frame, text) => ({
  ...frame,
  layer: [{data: [{}], mark: {type: 'text', text, color: FRAME, fontSize: 12}}],
});

const AXIS_ROOM = 72;  // beside a panel, for the labels and the title of its y axis
const PANEL_GAP = 24;

/** `x` and `y` are axes (see axes.js); `legend` lists styles, shown inside the panel's `corner`. */
function plot({title, x, y, layers, legend, corner = 'top-left', width = 272, height = 220,
  empty = 'Nothing to show for this case'}) {
  const margin = y.margin ?? AXIS_ROOM;
  width = Math.min(width, pageRoom() - margin - 36);
  const axes = {x, y};
  const shown = layers.flat().map((each) => ({
    ...each,
    marks: each.marks.filter((mark) => each.channels.every((c) => fitsAxis(axes[c[0]], mark[c]))),
  })).filter(({marks}) => marks.length > 0);
  const frame = {title, width, height, usermeta: {margin}};
  const measured = shown.filter((each) => !each.guide);
  if (measured.length === 0) return emptyPanel(frame, empty);

  const along = (name) => measured.flatMap(({marks, channels}) =>
    channels.filter((c) => c[0] === name).flatMap((c) => column(marks, c)));
  const fitted = {
    x: fittedAxis(x, along('x'), Math.floor(width / (x.unit ? 54 : 42))),
    y: fittedAxis(y, along('y'), Math.floor(height / 26)),
  };
  const specs = shown.map(({mark, marks, channels}) => {
    const encoding = Object.fromEntries(channels.map((c) =>
      [c, c in fitted ? {field: c, type: 'quantitative', ...fitted[c]} : {field: c}]));
    if (['line', 'area'].includes(mark.type)) encoding.detail = {field: 'series'};
    return {data: marks, mark, encoding};
  });
  if (legend) specs.push(legendLayer(legend, {orient: corner, offset: 8}));
  return {...frame, layer: specs};
}

/** Puts (a), (b) … before a title, which is a text or a {text, subtitle}, and fits it to a width. */
function lettered(title, index, width) {
  const {text = title, subtitle} = title;
  return {
    text: wrapped(`(${String.fromCharCode(97 + index % 26)}) ${text}`, width + 12),
    subtitle: subtitle ? wrapped(subtitle, 1.15 * width) : undefined,
  };
}

/** Lettered panels in rows of as many as fit. A `legend` here serves them all, from above. */
function panels(specs, {columns = 3, legend} = {}) {
  const total = (count, size) => indices(count)
      .map((place) => Math.max(0, ...specs.filter((_, i) => i % count === place).map(size)))
      .reduce((sum, each) => sum + each);
  const shrinking = (count) => count === 1 ? 1 : Math.min(1,
      (pageRoom() + PANEL_GAP - total(count, ({usermeta}) => usermeta.margin + PANEL_GAP)) /
          total(count, ({width}) => width));
  while (shrinking(columns) < 0.82) --columns;
  const concat = specs.map((spec, i) => {
    const width = Math.floor(spec.width * shrinking(columns));
    return {...spec, width, title: lettered(spec.title, i, width)};
  });
  if (legend) {
    const room = pageRoom() - specs[0].usermeta.margin;
    const entry = Math.min(220, 36 + 6.2 * Math.max(...legend.map(({label}) => label.length)));
    concat[0].layer.push(legendLayer(legend,
        {orient: 'top', columns: Math.max(1, Math.floor(room / entry)), offset: 12}, 200));
  }
  const sharing = legend ? 'shared' : 'independent';
  return {concat, columns, resolve: {scale: {fill: sharing, stroke: sharing, shape: sharing}}};
}

/** A distribution from a table of tails: the share of things with each value or more. */
function tailPlot({title, rows, x, things, format, log = true, style = TRUTH_STYLE, legend, guides = []}) {
  const position = {x: 'from', y: 'share_at_least', style};
  const tip = (row) => [
    [x.title, interval(format, row.from, row.to)],
    [things, count(row.nodes ?? row.pairs)],
    ['Share with this or more', percent(row.share_at_least)],
  ];
  return plot({
    title, x, y: {title: `Share of ${things.toLowerCase()} with this or more`, log},
    legend, corner: 'bottom-left',
    layers: [guides, steps(rows, position), points(rows, {...position, tip, size: 10})],
  });
}
