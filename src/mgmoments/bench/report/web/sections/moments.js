// The paper's Figure 2: the network, and the relations between β, χ, ω and σ.

const scatter = (rows) => ({size: rows.length < 60 ? 40 : 22, opacity: 0.8});
const TRUTH_POINTS = {...TRUTH_STYLE, colour: '#a3aab2'};

/** A relation that an estimator assumes. */
const modelStyle = (label, name = 'omega1') => ({...lineStyle(estimatorStyle(name)), label});

/** The tooltip of a point that stands for the pairs drawn on top of it. */
const pairTip = (each, ...fields) => (row) => [
  degreesTip(each, count(row.degree_a), count(row.degree_b), row.loop),
  ...fields.map(([label, field]) =>
    [label, typeof row[field] === 'string' ? row[field] : number(row[field], 5)]),
  ['Node pairs at this spot', count(row.pairs)],
];

/** Rows and columns are told apart where a shape has both. */
function sideStyles(each, plain) {
  const styles = Object.entries(SIDE_NAMES[each.shape]).map(([side, label]) => ({
    ...plain, side, ...(side !== 'both' && {label: label.toLowerCase()}),
    ...(side === 'column' && {colour: '#7A5195', shape: 'square'}),
  }));
  return {styles, style: (row) => styles.find(({side}) => side === row.side)};
}

function degreePlot(tables, log, each) {
  const {styles, style} = sideStyles(each, TRUTH_STYLE);
  return tailPlot({
    title: 'Degrees', rows: tables.rows('degrees'), things: 'Nodes', format: count,
    x: {title: 'Degree', log, whole: true}, log, style, legend: styles.length > 1 && styles,
  });
}

function weightPlot(tables, log) {
  return tailPlot(tables.has('weights') ? {
    title: 'Observed weights', rows: tables.rows('weights'), things: 'Linked pairs', format: count,
    x: {title: 'Weight', log, whole: true}, log,
  } : {
    title: 'Expected weights', rows: tables.rows('omegas'), things: 'Node pairs', format: number,
    x: {title: 'ω', log}, log,
  });
}

function betaPlot(tables, log, each) {
  const sides = sideStyles(each, TRUTH_POINTS);
  const rows = tables.rows('beta');
  const names = tables.suffixes('beta', 'beta_');
  // The curves nearly coincide, so the first shows through the dashes of the others.
  const styles = names.map((name, i) => ({...lineStyle(estimatorStyle(name)), dashed: i > 0}));
  const tip = (row) => [[SIDE_NAMES[each.shape][row.side], count(row.degree)],
    ['True β', number(row.beta, 5)],
    ...names.map((name) => [name, number(row[`beta_${name}`], 5)])];
  return plot({
    title: 'β against degree', x: {title: 'Degree', log, whole: true}, y: {title: 'β', log},
    layers: [
      diagonal(rows, 'degree'),
      points(rows, {x: 'degree', y: 'beta', style: sides.style, tip, ...scatter(rows)}),
      styles.map((style) =>
        lines(rows, {x: 'degree', y: `beta_${style.label}`, style, series: (row) => row.side})),
    ],
    legend: [...sides.styles, ...styles, guideStyle('β = degree')],
    corner: 'bottom-right',
  });
}

/** In a simple graph χ is ω, and β the degree. */
function chiPlot(tables, log, each) {
  const simple = each.law === 'simple';
  const rows = tables.rows('chi');
  const [chi, product] = simple ? ['ω', 'dᵢ dⱼ / Σd'] : ['χ', 'βᵢ βⱼ / Σβ'];
  const model = modelStyle(`${chi} = ${product}`, simple ? 'omega0' : 'omega1');
  return plot({
    title: `${chi} against ${product}`, x: {title: product, log}, y: {title: chi, log},
    layers: [
      points(rows, {x: 'beta_product', y: 'chi', style: TRUTH_POINTS, ...scatter(rows),
        tip: pairTip(each, [product, 'beta_product'], [chi, 'chi'])}),
      diagonal(rows, 'beta_product', model),
    ],
    legend: [TRUTH_POINTS, model],
  });
}

function omegaPlot(tables, log, each) {
  const rows = tables.rows('omega');
  const [low, high] = vega.extent(column(rows, 'omega'));
  const curve = indices(121).map((step) => (low / 4) * (16 * high / low) ** (step / 120));
  const [relation, chi] = each.law === 'stubs' ? ['ω = −ln(1 − χ)', (omega) => -Math.expm1(-omega)] :
      ['ω = χ / (1 − χ)', (omega) => omega / (1 + omega)];
  const model = modelStyle(relation);
  return plot({
    title: 'ω against χ', x: {title: 'χ', log}, y: {title: 'ω', log},
    layers: [
      points(rows, {x: 'chi', y: 'omega', style: TRUTH_POINTS, ...scatter(rows),
        tip: pairTip(each, ['χ', 'chi'], ['ω', 'omega'])}),
      guide(curve.map((omega) => [chi(omega), omega]), model),
    ],
    legend: [TRUTH_POINTS, model],
  });
}

function sigmaPlot(tables, log, each) {
  const rows = tables.rows('sigma');
  return plot({
    title: 'σ against its estimates', x: {title: 'Estimate of σ', log}, y: {title: 'True σ', log},
    layers: [
      points(rows, {x: 'estimate', y: 'sigma', style: styleOfEstimator, ...scatter(rows),
        tip: pairTip(each, ['Estimator', 'estimator'], ['Its σ', 'estimate'], ['True σ', 'sigma'])}),
      diagonal(rows, 'estimate'),
    ],
    legend: [...estimatorStyles(rows), guideStyle('equality')],
    empty: 'No estimate of a positive σ',
  });
}

const WEIGHT_CAPTION = 'For the weight W between two nodes, ω is its mean, χ the chance that it ' +
    'is positive and σ its standard deviation; βᵢ is the sum of χ over node i’s pairs. ';
const MOMENT_PANELS = {
  multigraph: {
    plots: [betaPlot, chiPlot, omegaPlot],
    caption: `${WEIGHT_CAPTION}The curves in (d) and (e) are what omega1 assumes. After Figure 2 of the paper.`,
  },
  stubs: {
    plots: [betaPlot, omegaPlot],
    caption: `${WEIGHT_CAPTION}The curve in (d) is what omega1 assumes: a Poisson weight.`,
  },
  simple: {
    plots: [chiPlot],
    caption: 'In a simple graph, ω is the chance that two nodes are joined, and σ is √(ω (1 − ω)). ' +
        'The line in (c) is what omega0 assumes.',
  },
};

function momentsFigure(each, tables) {
  const {plots, caption} = MOMENT_PANELS[each.law];
  return figure({
    name: 'moments', topic: 'Moments', title: 'The network and its moments', tables,
    data: ['degrees', 'weights', 'omegas', 'beta', 'chi', 'omega', 'sigma'],
    switches: {Axes: ['log', 'linear']},
    caption: `${caption} In the later panels a point is a pair of degrees, and those that would ` +
        'overlap are drawn once.',
    spec: ({Axes}) => panels([degreePlot, weightPlot, ...plots, sigmaPlot]
        .map((make) => make(tables, Axes === 'log', each))),
  });
}
