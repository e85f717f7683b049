// The modularity vignette: how the null matrix changes the communities that are found.

const PLANTED = 'planted groups';
const GROUPS_AXIS = {title: 'Groups, k', whole: true};
const VIGNETTE_METHODS = {'spectral': 'spectral', 'with node moves': 'refined'};

function partitionTable(modularity, agreement, nulls) {
  const best = (rows, found, field, other) => rows.find((row) =>
    row.method === 'best' && row.found_under === found && row[field] === other);
  const compared = distinct([...nulls, ...column(agreement, 'compared_with')]);
  const rows = nulls.map((found) => [
    [swatch(found), found],
    count(best(modularity, found, 'scored_under', found).groups),
    ...nulls.map((other) => fixed(best(modularity, found, 'scored_under', other)?.modularity)),
    ...compared.map((other) => fixed(best(agreement, found, 'compared_with', other)?.nmi, 3)),
  ]);
  const planted = modularity.filter((row) => row.method === 'planted');
  if (planted.length > 0) {
    rows.push([PLANTED, count(planted[0].groups), ...planted.map((row) => fixed(row.modularity)),
      ...compared.map(() => '–')]);
  }
  return table([
    [spanningHeader(2), spanningHeader(nulls.length, 'Modularity Q, scored under'),
      spanningHeader(compared.length, 'Agreement (NMI) with')],
    ['Best partition under', 'Groups', ...nulls, ...compared],
  ], rows);
}

/** Curves against k. Nulls often find the same partition, so later marks fit inside earlier ones. */
const nested = (rows, options) => groupRows(rows, (row) => options.style(row).label)
    .flatMap((series, i) => linesAndPoints(series, {x: 'groups', size: i === 0 ? 60 : 26, ...options}));

function modularitySpec(modularity, agreement, nulls, method) {
  const scores = modularity.filter((row) => row.method === method);
  const finder = (row) => estimatorStyle(row.found_under);
  const foundTip = (row) => [['Found under', row.found_under], ['Groups', count(row.groups)]];
  const planted = modularity.filter((row) => row.method === 'planted');
  const plantedStyle = {label: PLANTED, colour: INK, shape: 'circle', hollow: true};
  const y = {title: 'Modularity, Q', include: column([...scores, ...planted], 'modularity')};
  const scorePlot = (name) => {
    const under = (rows) => rows.filter((row) => row.scored_under === name);
    const tip = (row) => [[`Q under ${name}`, fixed(row.modularity)]];
    return plot({
      title: `Scored under ${name}`, x: GROUPS_AXIS, y,
      layers: [
        points(under(planted), {x: 'groups', y: 'modularity', style: plantedStyle, size: 220, tip}),
        ...nested(under(scores),
            {y: 'modularity', style: finder, tip: (row) => [...foundTip(row), ...tip(row)]}),
      ],
    });
  };

  // Agreement between two nulls is symmetric, so it is drawn once.
  const pairs = agreement.filter((row) => row.method === method &&
      (row.compared_with === PLANTED ||
          nulls.indexOf(row.found_under) < nulls.indexOf(row.compared_with)));
  const between = distinct(pairs.filter((row) => row.compared_with !== PLANTED)
      .map((row) => `${row.found_under} with ${row.compared_with}`)).map(darkStyle);
  const agreementPlot = (title, rows, style) => rows.length > 0 && plot({
    title, x: GROUPS_AXIS, y: {title: 'Normalised mutual information', include: [0, 1]},
    layers: nested(rows, {y: 'nmi', style, tip: (row) =>
      [...foundTip(row), [`NMI with ${row.compared_with}`, fixed(row.nmi, 3)]]}),
  });
  const plots = [
    ...nulls.map(scorePlot),
    agreementPlot('Agreement between nulls', pairs.filter((row) => row.compared_with !== PLANTED),
        (row) => between.find(({label}) => label === `${row.found_under} with ${row.compared_with}`)),
    agreementPlot('Recovery of planted groups', pairs.filter((row) => row.compared_with === PLANTED),
        finder),
  ].filter(Boolean);
  const legend = [
    ...nulls.map((name) => ({...estimatorStyle(name), label: `found under ${name}`})),
    ...between, ...(planted.length > 0 ? [plantedStyle] : []),
  ];
  if (plots.length !== 4 || pageRoom() < 960) return panels(plots, {legend});
  return panels(plots.map((each) => ({...each, width: 196})), {legend, columns: 4});
}

function adjacencySpec(tables, nulls) {
  const blocks = tables.rows('vignette_matrix');
  const [least, most] = vega.extent(column(blocks, 'mean_weight'));
  const domain = least < most ? [least, most] : [least / 2, most];
  const ticks = logTicks(domain);
  const {columns, side, legend} = heatMapGrid(nulls.length, 400, true);
  const colour = {
    scale: {type: 'log', domain, scheme: {name: 'yellowgreenblue', extent: [0.05, 1]}},
    legend: {
      title: 'Mean weight', ...legend, gradientThickness: 12,
      ...labelledTicks(ticks, ticks.map((tick) => number(tick))),
    },
  };
  const tip = (row) => [
    ['Nodes', `${interval(count, row.row_from + 1, row.row_to)} with ` +
        interval(count, row.column_from + 1, row.column_to)],
    ['Mean weight', number(row.mean_weight, 3)],
  ];
  const concat = nulls.map((name, i) => {
    const own = (rows) => rows.filter((row) => row.found_under === name);
    let nodes = 0;
    const outlines = own(tables.rows('vignette_groups'))
        .map((group) => ({x: nodes, y: nodes, x2: nodes += group.nodes, y2: nodes}));
    return heatMap({
      title: lettered(`Under ${name}: ${outlines.length} groups`, i, side),
      side, colour, outlines, reverse: true, background: 'white',
      x: {scale: {domain: [0, nodes]}, axis: {title: 'Nodes, sorted by group', tickCount: 5}},
      cells: mirrored(own(blocks).map((row) => ({
        x: row.column_from, x2: row.column_to, y: row.row_from, y2: row.row_to,
        value: row.mean_weight, row, tip,
      }))),
    });
  });
  return {concat, columns};
}

function vignetteFigures(tables) {
  if (!tables.has('vignette_modularity')) return null;
  const modularity = tables.rows('vignette_modularity');
  const agreement = tables.rows('vignette_agreement');
  const nulls = distinct(column(modularity, 'scored_under'));
  return [
    element('section', {'data-topic': 'Communities'},
        element('h3', {}, 'Communities under each null'),
        partitionTable(modularity, agreement, nulls),
        remark('The best partition is refined by moving nodes, and chooses its own number of ' +
            'groups. Compare values of Q within a column: each null has its own scale.')),
    figure({
      name: 'modularity', title: 'Modularity against the number of groups', tables,
      data: ['vignette_modularity', 'vignette_agreement'],
      switches: {Method: Object.keys(VIGNETTE_METHODS)},
      caption: 'For each k and each null, the best partition from many starts of Zhang and ' +
          'Newman’s multiway spectral method, scored under every null. An agreement of 1 means ' +
          'identical partitions.',
      spec: ({Method}) => modularitySpec(modularity, agreement, nulls, VIGNETTE_METHODS[Method]),
    }),
    tables.has('vignette_matrix') && figure({
      name: 'adjacency', title: 'The adjacency matrix, sorted by group', tables, renderer: 'canvas',
      data: ['vignette_matrix', 'vignette_groups'],
      caption: 'Squares outline the groups of the best partition. A cell is the mean weight ' +
          'between two runs of nodes, and white where they share no edge.',
      spec: () => adjacencySpec(tables, nulls),
    }),
  ];
}
