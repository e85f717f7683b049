// How a ground truth settled: accuracy by round, R-hat, and traces of the slowest entries.

const DRAWS_AXIS = {title: 'Draws in each chain', log: true, whole: true};

/** Whether the ground truth converged, and against what. */
function convergenceVerdict(each) {
  const {asked, draws, mean_se: mean, max_se: largest, max_rhat: rhat} = each.truth;
  const request = !asked ? 'The accuracy asked for is not on record.' :
      asked.draws ? `Asked for: ${count(asked.draws)} draws in each chain.` :
      `Asked for: se / ω of at most ${percent(asked.mean_error, false)} in the mean and ` +
          `${percent(asked.max_error, false)} at the largest` +
          `${asked.resolve ? ', and then more until the errors are resolved or time is up' : ''}.`;
  const reached = draws === 0 ? 'It stopped during warm-up.' :
      mean == null ? 'Some pairs of nodes were never seen joined.' :
      `Reached: ${percent(mean)} and ${percent(largest)}, with a largest R-hat of ${fixed(rhat, 3)}, ` +
          `where ${results.most_rhat} is allowed.`;
  return element('p', {id: 'converged', class: fellShort(each) ? 'warning' : ''},
      element('strong', {}, fellShort(each) ? 'Not converged.' : 'Converged.'), ` ${request} ${reached}`);
}

function roundsFigure(each, tables) {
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
  const asked = each.truth.asked?.draws ? null : each.truth.asked;
  const goals = asked ? [[asked.mean_error, mean], [asked.max_error, largest]] : [];
  const limitStyle = (label, {colour}) => ({...guideStyle(label), colour});
  const level = (y, style) => guide([[1e-3, y], [1e12, y]], style);
  const rhatLimit = limitStyle('limit of R-hat', estimatorStyle('omega0'));
  const rhatAxis = {title: 'R-hat', include: [1, results.most_rhat]};
  const slopeStyle = {...guideStyle('1 / √draws'), colour: '#c4c9cf', dashed: false};
  return figure({
    lead: convergenceVerdict(each),
    name: 'convergence', topic: 'Convergence', title: 'Convergence of the ground truth', tables,
    data: ['rounds', 'rhat'],
    caption: 'Draws are counted from the end of warm-up. Standard errors come from the ' +
        'spread between independent groups of chains, and fall as 1 / √draws once the chains ' +
        'have mixed. R-hat compares those groups for each entry of ω, and tends to 1. ' +
        'Below its limit it says that the chains agree, and nothing of their accuracy.',
    spec: () => panels([
      plot({
        title: 'Accuracy by round', x: DRAWS_AXIS,
        y: {title: 'se / ω', log: true, unit: 'percent', include: column(goals, 0)},
        layers: [guide(slope, slopeStyle), goals.map(([y, style]) => level(y, limitStyle('', style))),
          ...byRound('max_se', largest), ...byRound('mean_se', mean)],
        empty: stopped ?? 'The degrees fix ω',
      }),
      plot({
        title: 'Largest R-hat by round', x: DRAWS_AXIS, y: rhatAxis,
        layers: [level(results.most_rhat, rhatLimit), ...byRound('max_rhat', largest)], empty: stopped,
      }),
      tailPlot({
        title: 'R-hat at the end', rows: tables.rows('rhat'), things: 'Node pairs',
        x: rhatAxis, format: (value) => fixed(value, 5),
        guides: [guide([[results.most_rhat, 1e-15], [results.most_rhat, 1e3]], rhatLimit)],
      }),
    ], {legend: [mean, largest,
      ...goals.map(([, style]) => limitStyle(`${style.label} asked for`, style)), rhatLimit, slopeStyle]}),
  });
}

function tracesFigure(each, tables) {
  if (!tables.has('traces')) return null;
  const traces = groupRows(tables.rows('traces'), (row) => row.trace);
  const tip = (row) => [['Draws in each chain', count(row.draws)], ['ω', number(row.omega, 6)],
    ['Standard error', number(row.omega_se, 2)]];
  const columns = traces.length % 3 === 0 ? 3 : 4;
  const tracePlot = (rows) => {
    const last = rows.at(-1);
    const deviation = (errors) => (row) => row.omega_se == null || !(last.omega > 0) ? null :
        (row.omega + errors * row.omega_se) / last.omega - 1;
    return plot({
      title: {
        text: degreesTip(each, count(last.degree_a), count(last.degree_b), last.loop).join(' '),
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

const convergenceFigures = (each, tables) =>
  tables.has('rounds') && [roundsFigure(each, tables), tracesFigure(each, tables)];
