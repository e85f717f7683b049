// How a ground truth settled: accuracy by round, R-hat, and traces of the slowest entries.

const DRAWS_AXIS = {title: 'Draws in each chain', log: true, whole: true};

function roundsFigure(tables) {
  const rounds = tables.rows('rounds');
  const last = rounds.at(-1);
  const tip = (row) => [
    ['Round', count(row.round)], ['Draws in each chain', count(row.draws)],
    ['Mean se / ω', percent(row.mean_se)], ['Largest se / ω', percent(row.max_se)],
    ['Largest R-hat', fixed(row.max_rhat)], ['CPU time so far', seconds(row.cpu_seconds)],
  ];
  const stopped = last.draws === 0 ? 'Stopped during warm-up' : undefined;
  const mean = {...TRUTH_STYLE, label: 'mean'};
  const largest = {label: 'largest', colour: GREY, shape: 'square'};
  const byRound = (y, style) => linesAndPoints(rounds, {x: 'draws', y, style, tip, size: 24});
  const slope = [rounds[0].draws / 2, last.draws * 2]
      .map((draws) => [draws, last.mean_se * Math.sqrt(last.draws / draws)]);
  return figure({
    name: 'convergence', topic: 'Convergence', title: 'Convergence of the ground truth', tables,
    data: ['rounds', 'rhat'],
    caption: 'Draws are counted from the end of warm-up. Standard errors come from the ' +
        'spread between independent groups of chains, and fall as 1 / √draws once the chains ' +
        'have mixed. R-hat compares those groups for each entry of ω, and tends to 1.',
    spec: () => panels([
      plot({
        title: 'Accuracy by round', x: DRAWS_AXIS, y: {title: 'se / ω', log: true, unit: 'percent'},
        layers: [guide(slope), ...byRound('max_se', largest), ...byRound('mean_se', mean)],
        empty: stopped ?? 'The degrees fix ω',
      }),
      plot({
        title: 'Largest R-hat by round', x: DRAWS_AXIS, y: {title: 'R-hat', include: [1]},
        layers: byRound('max_rhat', largest), empty: stopped,
      }),
      tailPlot({
        title: 'R-hat at the end', rows: tables.rows('rhat'), things: 'Node pairs',
        x: {title: 'R-hat', include: [1]}, format: (value) => fixed(value, 5),
      }),
    ], {legend: [mean, largest, guideStyle('1 / √draws')]}),
  });
}

function tracesFigure(tables) {
  if (!tables.has('traces')) return null;
  const traces = groupRows(tables.rows('traces'), (row) => `${row.degree_a} ${row.degree_b}`);
  const tip = (row) => [['Draws in each chain', count(row.draws)], ['ω', number(row.omega, 6)],
    ['Standard error', number(row.omega_se, 2)]];
  const columns = traces.length % 3 === 0 ? 3 : 4;
  const tracePlot = (rows) => {
    const last = rows.at(-1);
    const deviation = (errors) => (row) => row.omega_se == null || !(last.omega > 0) ? null :
        (row.omega + errors * row.omega_se) / last.omega - 1;
    return plot({
      title: {
        text: `Degrees ${count(last.degree_a)} and ${count(last.degree_b)}`,
        subtitle: `ω = ${withError(last.omega, last.omega_se)}`,
      },
      x: DRAWS_AXIS, y: {title: 'From the final ω', unit: 'percent'},
      width: columns === 3 ? 272 : 190, height: 130, empty: 'No edge was seen',
      layers: [
        bands(rows, {x: 'draws', y: deviation(-2), y2: deviation(2), style: TRUTH_STYLE}),
        guide([[rows[0].draws / 4, 0], [last.draws * 4, 0]]),
        linesAndPoints(rows, {x: 'draws', y: deviation(0), style: TRUTH_STYLE, tip, size: 20}),
      ],
    });
  };
  return figure({
    name: 'traces', title: 'Traces of the slowest entries', tables, data: ['traces'],
    caption: 'How far the running estimate of ω lay from its final value, in a band of two ' +
        'standard errors either way.',
    spec: () => panels(traces.map(tracePlot), {columns}),
  });
}

const convergenceFigures = (tables) =>
  tables.has('rounds') && [roundsFigure(tables), tracesFigure(tables)];
