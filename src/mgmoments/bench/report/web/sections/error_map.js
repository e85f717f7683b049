// The paper's Figure 1: each estimator's signed relative error, as a heat map.

const DIVERGING = ['#053061', '#2166ac', '#4393c3', '#92c5de', '#d1e5f0', '#ffffff',
  '#fddbc7', '#f4a582', '#d6604d', '#b2182b', '#67001f'];

/** Bins as wide as they have nodes, with ticks that give the degree there. */
function nodeLayout(bins, what) {
  const edges = [0];
  for (const bin of bins) edges.push(edges.at(-1) + bin.nodes);
  const nodes = edges.at(-1);
  const ticked = distinct(indices(6).map((step) =>
    edges.findLastIndex((edge) => edge <= (nodes - 0.5) * step / 5)));
  // A tick stands amid the nodes of one degree, or else on the bin's first node, or the very last.
  const ticks = ticked.map((i) => {
    const {degree_from: from, degree_to: to} = bins[i];
    if (from === to) return [(edges[i] + edges[i + 1]) / 2, from];
    return i === bins.length - 1 ? [nodes - 0.5, to] : [edges[i] + 0.5, from];
  });
  return {
    edges,
    scale: {domain: [0, nodes]},
    title: `${what}, with nodes in ascending order`,
    ticks: ticks.map(([place, degree]) => [place, count(degree)]),
    beyond: (share) => nodes * (1 + share),
  };
}

/** Bins along a logarithmic axis of degree, which gives the few hubs room. */
function degreeLayout(bins, what) {
  const inner = bins.slice(1).map((bin, i) => Math.sqrt(bins[i].degree_to * bin.degree_from));
  const [low, high] = paddedDomain([bins[0].degree_from, bins.at(-1).degree_to], true);
  const ticks = logTicks([low, high], 5).filter(Number.isInteger);
  return {
    edges: [low, ...inner, high],
    scale: {type: 'log', domain: [low, high]},
    title: what,
    ticks: ticks.map((tick) => [tick, count(tick)]),
    beyond: (share) => high * (high / low) ** share,
  };
}

/** The same with a strip past its end, for an undirected model's loops. */
const withLoopStrip = (layout) => ({
  ...layout,
  scale: {...layout.scale, domain: [layout.edges[0], layout.beyond(0.1)]},
  ticks: [...layout.ticks, [layout.beyond(0.065), 'loops']],
  strip: {y: layout.beyond(0.03), y2: layout.beyond(0.1)},
});

const mapAxis = ({scale, title, ticks}) =>
  ({scale, axis: {title, ...labelledTicks(column(ticks, 0), column(ticks, 1))}});

// Colour follows the logarithm of estimate / ω, so that half is as blue as double is red.
const logRatio = (error) => Math.log1p(Math.max(error, -0.999));

/** A round error that 98% of the map's area stays within, so that a few cells do not set it. */
function colourLimit(cells, logarithmic) {
  const length = (from, to) => logarithmic ? Math.log(to / from) : to - from;
  const area = ({x, x2, y, y2}) => length(x, x2) * length(y, y2);
  const ascending = [...cells].sort((a, b) => Math.abs(a.value) - Math.abs(b.value));
  let remaining = 0.98 * ascending.reduce((sum, cell) => sum + area(cell), 0);
  const edge = ascending.find((cell) => (remaining -= area(cell)) <= 0);
  const limit = Math.min(Math.max(Math.expm1(Math.abs(edge.value)), 1e-6), 100);
  return logMultiples([limit, 2 * limit], [1, 1.5, 2, 3, 4, 5, 6, 8])[0];
}

/** The colours of errors up to `limit`. An upright legend has room for more labels. */
function errorColour(limit, cells, legend) {
  const round = (error, digits) => Number(error.toPrecision(digits));
  const least = limit < 0.1 ? -limit : round(1 / (1 + limit) - 1, 2);
  const halfway = (error) => limit < 0.1 ? error / 2 : round(Math.expm1(logRatio(error) / 2), 1);
  const ticks = legend.orient === 'bottom' ? [least, 0, limit] :
      [least, halfway(least), 0, halfway(limit), limit];
  const [low, high] = [logRatio(least), logRatio(limit)];
  const labels = ticks.map((tick) => signedPercent(tick, false));
  if (cells.some(({value}) => value < low)) labels[0] = `≤ ${labels[0]}`;
  if (cells.some(({value}) => value > high)) labels.push(`≥ ${labels.pop()}`);
  return {
    scale: {
      domain: DIVERGING.map((_, i) => (i < 5 ? low : high) * (Math.abs(i - 5) / 5)),
      range: DIVERGING, clamp: true, interpolate: 'rgb',
    },
    legend: {
      title: '(estimate − ω) / ω', gradientThickness: 12, gradientStrokeColor: FRAME,
      gradientStrokeWidth: 0.5, ...labelledTicks(ticks.map(logRatio), labels), ...legend,
    },
  };
}

function errorMapSpec(each, tables, settings) {
  const names = tables.suffixes('error_map', 'error_');
  const logarithmic = settings.Axes === 'log degree';
  const undirected = each.shape === 'undirected';
  const sideNames = SIDE_NAMES[each.shape];
  const bins = groupRows(tables.rows('error_map_bins'), (bin) => bin.side);
  const layouts = bins.map((own) =>
    (logarithmic ? degreeLayout : nodeLayout)(own, sideNames[own[0].side]));
  const [rows, loops] = [tables.rows('error_map'), tables.rows('error_map_loops')];
  const [x, y] = [layouts.at(-1), loops.length > 0 ? withLoopStrip(layouts[0]) : layouts[0]];
  const degreesOf = (bin) => interval(count, bin.degree_from, bin.degree_to);

  const maps = names.map((name) => {
    const cellsOf = (own, loop) => {
      const tip = (row) => [
        degreesTip(each, degreesOf(bins[0][row.bin_a]), degreesOf(bins.at(-1)[row.bin_b]), loop),
        [`Error of ${name}`, signedPercent(row[`error_${name}`])],
        ['True ω', number(row.omega)],
        ['Its se / ω', percent(row.relative_se)],
      ];
      return own.map((row) => ({
        x: x.edges[row.bin_b], x2: x.edges[row.bin_b + 1],
        ...(loop ? y.strip : {y: y.edges[row.bin_a], y2: y.edges[row.bin_a + 1]}),
        value: logRatio(row[`error_${name}`]), row, tip,
      }));
    };
    return [...(undirected ? mirrored(cellsOf(rows)) : cellsOf(rows)), ...cellsOf(loops, true)];
  });
  const limits = maps.map((cells) => colourLimit(cells, logarithmic));

  const {columns, side, legend} = heatMapGrid(names.length, 380);
  const shared = settings.Scale === 'shared' && errorColour(Math.max(...limits), maps.flat(), legend);
  const concat = names.map((name, i) => {
    const {mean_error: error, mean_bound: bound, resolved} = each.estimators[name];
    const subtitle = resolved ? `mean error ${percent(error)}` :
        `mean error ${errorText(bound)}: may be all noise`;
    return heatMap({
      title: lettered({text: name, subtitle}, i, side),
      side, x: mapAxis(x), y: mapAxis(y), cells: maps[i], background: '#d9dde2', beside: i % columns > 0,
      colour: shared || errorColour(limits[i], maps[i],
          {orient: 'bottom', gradientLength: side, offset: 10}),
    });
  });
  return {concat, columns, resolve: {scale: {color: shared ? 'shared' : 'independent'}}};
}

function errorMapFigure(each, tables) {
  const data = ['error_map', 'error_map_loops'];
  if (!data.some(tables.has) || tables.suffixes('error_map', 'error_').length === 0) return null;
  const binned = tables.rows('error_map_bins').some((bin) => bin.degree_from < bin.degree_to);
  const byNode = Object.values(each.estimators).some((score) => score.by_node);
  return figure({
    name: 'error-map', topic: 'Errors', title: 'Signed relative error in ω', tables,
    data: [...data, 'error_map_bins'], renderer: 'canvas',
    switches: {Scale: ['shared', 'own'], Axes: ['nodes', 'log degree']},
    caption: 'Each estimator’s error for every pair of nodes. Red is too high and blue too low, ' +
        'equally strong at equal ratios; grey has no pair with ω > 0. A panel that is white on ' +
        'the shared scale shows its pattern on its own. ' +
        (binned ? 'Close degrees share a bin, whose colour is the mean over its node pairs. ' : '') +
        (each.shape === 'directed' ? 'A cell is the mean over its sources’ in-degrees and its targets’ out-degrees. ' : '') +
        (byNode ? 'A matrix given by node is averaged over each pair of degrees. ' : '') +
        'After Figure 1 of the paper.',
    spec: (settings) => errorMapSpec(each, tables, settings),
  });
}
