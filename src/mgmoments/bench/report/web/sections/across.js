// Errors and times across a suite's cases, and along its sweeps.

const MEAN_ERROR_AXIS = {title: 'Mean relative error in ω', log: true, unit: 'percent'};
const FLOOR_STYLE = {label: 'noise floor', colour: GREY, shape: 'stroke'};

const BOUND_CAPTION = 'A hollow mark is the upper bound of an error that its ground truth does ' +
    'not resolve. An error of 0 is not drawn.';

const styleOfEstimator = (row) => estimatorStyle(row.estimator);
const estimatorStyles = (rows) => distinct(column(rows, 'estimator')).map(estimatorStyle);

const scoreTip = (row) => [
  ['Case', row.case],
  ['Estimator', row.estimator],
  ['Mean error', errorText(row.error_or_bound, row.resolved)],
  ...(row.replicates > 1 ?
      [[`Over ${row.replicates} seeds`, interval(percent, row.error_min, row.error_max)]] : []),
  ['Noise floor', percent(row.noise_floor)],
];

const noiseFloors = (rows, x) => points(rows, {x, y: 'noise_floor', style: FLOOR_STYLE, size: 130});

function acrossFigure(tables) {
  const errors = tables.rows('errors');
  const truths = tables.rows('truths');
  const sizeTip = (row) => [
    ['Nodes', count(row.nodes)], ['Edges', count(row.edges)], ['Density', number(row.density, 3)],
    ['Wall time', seconds(row.wall_seconds)], ['CPU time', seconds(row.cpu_seconds)],
  ];
  const tip = (row) => [...scoreTip(row), ...sizeTip(row)];
  const truthTip = (row) =>
    [['Case', row.case], ['Ground truth', row.sampler], ['Mean se / ω', percent(row.mean_se)],
      ...sizeTip(row)];
  const truthStyle = {...TRUTH_STYLE, shape: 'triangle-down'};

  const sizes = [['density', 'Edges for each node pair'], ['nodes', 'Nodes'], ['edges', 'Edges']]
      .filter(([field]) => field === 'density' || distinct(column(truths, field)).length > 1);
  const errorPlot = ([x, title]) => plot({
    title: `Error against ${x}`, x: {title, log: true}, y: MEAN_ERROR_AXIS,
    layers: [noiseFloors(truths, x),
      points(errors, {x, y: 'error_or_bound', style: styleOfEstimator, tip})],
  });
  const timePlot = ([x, title]) => plot({
    title: `Time against ${x}`, x: {title, log: true},
    y: {title: 'Wall time', log: true, unit: 'seconds'},
    layers: [points(truths, {x, y: 'wall_seconds', style: truthStyle, tip: truthTip}),
      points(errors, {x, y: 'wall_seconds', style: styleOfEstimator, tip, solid: true})],
  });
  return figure({
    name: 'error-and-time', title: 'Error and time against density and size', tables,
    data: ['errors', 'truths'],
    caption: `One mark for each estimator and case. ${BOUND_CAPTION}`,
    spec: () => panels([...sizes.map(errorPlot), ...sizes.map(timePlot)], {
      columns: Math.max(2, sizes.length),
      legend: [...estimatorStyles(errors), truthStyle, FLOOR_STYLE, UNRESOLVED_STYLE],
    }),
  });
}

const sweepTitle = ([{sweep, fixed: subtitle}], what) =>
  ({text: sweep ? `${sweep}, by ${what}` : `By ${what}`, subtitle});

/** The rows of each panel, in which only `varied` changes. */
const sweepsIn = (rows, varied) =>
  groupRows(rows, (row) => JSON.stringify([row.sweep, row.parameter]))
      .flatMap((own) => groupRows(own, (row) => row.fixed))
      .filter((own) => distinct(column(own, varied)).length > 1);

function sweepFigure(tables, {name, title, varied, makePlot}) {
  const sweeps = sweepsIn(tables.rows(name), varied);
  return sweeps.length > 0 && figure({
    name, title, tables, data: [name],
    caption: `A bar spans the seeds of a case, whose mean is the mark. ${BOUND_CAPTION}`,
    spec: () => panels(sweeps.map(makePlot),
        {legend: [...estimatorStyles(sweeps.flat()), FLOOR_STYLE, UNRESOLVED_STYLE]}),
  });
}

const replicated = (rows) => rows.filter((row) => row.replicates > 1);

function numberSweepPlot(rows) {
  const [low, high] = vega.extent(column(rows, 'value'));
  const own = {x: 'value', style: styleOfEstimator};
  return plot({
    title: sweepTitle(rows, rows[0].parameter), y: MEAN_ERROR_AXIS,
    x: {
      title: rows[0].parameter, log: low > 0 && high >= 8 * low,
      whole: column(rows, 'value').every(Number.isInteger),
    },
    layers: [noiseFloors(rows, 'value'), rules(replicated(rows), {...own, y: 'error_min', y2: 'error_max'}),
      linesAndPoints(rows, {...own, y: 'error_or_bound', tip: scoreTip})],
    empty: 'Every error is 0',
  });
}

function modelSweepPlot(rows) {
  const names = distinct(column(rows, 'model'));
  const estimators = distinct(column(rows, 'estimator'));
  const place = (row) => names.indexOf(row.model);
  const offset = (row) => 0.5 * ((estimators.indexOf(row.estimator) + 0.5) / estimators.length - 0.5);
  const own = {y: (row) => place(row) + offset(row), style: styleOfEstimator};
  const narrow = pageRoom() < 700;
  return plot({
    title: sweepTitle(rows, 'model'), x: MEAN_ERROR_AXIS, y: {names, margin: narrow ? 140 : 320},
    width: 520, height: names.length * (narrow ? 48 : 28),
    layers: [
      rules(rows, {x: 'noise_floor', y: (row) => place(row) - 0.3, y2: (row) => place(row) + 0.3, style: FLOOR_STYLE}),
      rules(replicated(rows), {...own, x: 'error_min', x2: 'error_max'}),
      points(rows, {...own, x: 'error_or_bound', tip: scoreTip}),
    ],
    empty: 'Every error is 0',
  });
}

function acrossSection(tables) {
  if (!tables.has('errors') || tables.rows('truths').length < 2) return null;
  return section('Across cases',
      sweepFigure(tables, {name: 'models', title: 'Error under each model', varied: 'model', makePlot: modelSweepPlot}),
      acrossFigure(tables),
      sweepFigure(tables, {name: 'sweeps', title: 'Error along each sweep', varied: 'value', makePlot: numberSweepPlot}));
}
