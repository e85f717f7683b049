// Errors and times across a suite's cases, and along its sweeps.

const MEAN_ERROR_AXIS = {title: 'Mean relative error in ω', log: true, unit: 'percent'};
const FLOOR_STYLE = {label: 'noise floor', colour: GREY, shape: 'stroke'};

const styleOfEstimator = (row) => estimatorStyle(row.estimator);
const estimatorStyles = (rows) => distinct(column(rows, 'estimator')).map(estimatorStyle);

const scoreTip = (row) => [
  ['Case', row.case],
  ['Estimator', row.estimator],
  ['Mean error', errorText(row.mean_error, row.resolved)],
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
      points(errors, {x, y: 'mean_error', style: styleOfEstimator, tip})],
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
    caption: 'One mark for each estimator and case. A hollow mark is an error that its ground ' +
        'truth does not resolve: the true error may be far smaller. ' +
        'An error of 0 is not drawn.',
    spec: () => panels([...sizes.map(errorPlot), ...sizes.map(timePlot)], {
      columns: Math.max(2, sizes.length),
      legend: [...estimatorStyles(errors), truthStyle, FLOOR_STYLE, UNRESOLVED_STYLE],
    }),
  });
}

function sweepFigure(tables) {
  const sweeps = groupRows(tables.rows('sweeps'), (row) => JSON.stringify([row.sweep, row.parameter]))
      .filter((rows) => distinct(column(rows, 'value')).length > 1);
  if (sweeps.length === 0) return null;
  const sweepPlot = (rows) => {
    const [low, high] = vega.extent(column(rows, 'value'));
    return plot({
      title: `${shortened(rows[0].sweep, 20)}, by ${rows[0].parameter}`, y: MEAN_ERROR_AXIS,
      x: {title: rows[0].parameter, log: low > 0 && high >= 8 * low},
      layers: [noiseFloors(rows, 'value'), linesAndPoints(rows, {
        x: 'value', y: 'mean_error', style: styleOfEstimator, series: (row) => row.fixed,
        tip: scoreTip, faint: distinct(column(rows, 'fixed')).length > 3,
      })],
    });
  };
  return figure({
    name: 'sweeps', title: 'Error along each sweep', tables, data: ['sweeps'],
    caption: 'A line joins cases that differ in one parameter only. An error of 0 is not drawn.',
    spec: () => panels(sweeps.map(sweepPlot),
        {legend: [...estimatorStyles(sweeps.flat()), FLOOR_STYLE, UNRESOLVED_STYLE]}),
  });
}

function acrossSection(tables) {
  if (!tables.has('errors') || tables.rows('truths').length < 2) return null;
  return section('Across cases', acrossFigure(tables), sweepFigure(tables));
}
