// Solver against samplers: error against time, and where the time goes.

const CPU_AXIS = {title: 'CPU time', log: true, unit: 'seconds'};

/** The samplers that ran: their styles, and for a row its style and its offset among them. */
function profiledSamplers(tables) {
  const names = column(tables.rows('profile_memory'), 'sampler');
  const styles = names.map(darkStyle);
  return {
    names,
    styles,
    style: (row) => styles[names.indexOf(row.sampler)],
    offset: (row) => 0.6 * (names.indexOf(row.sampler) - (names.length - 1) / 2) / names.length,
  };
}

const sideBySide = () => pageRoom() >= 900;

const cpuTip = (row) => ['CPU time', withSpread(seconds, row.cpu_seconds, row.cpu_min, row.cpu_max)];

function errorByTimePlot(profile, tables, samplers) {
  const curves = tables.rows('profile_curves');
  const estimators = tables.rows('profile_estimators')
      .map((row) => ({...row, mean_error: row.error_or_bound ?? row.mean_error}));
  const [early, late] = vega.extent(column([...curves, ...estimators], 'cpu_seconds'));
  const floor = profile.truth.noise_floor;
  const spread = {x: 'cpu_min', x2: 'cpu_max', y: 'mean_error'};
  const at = {x: 'cpu_seconds', y: 'mean_error'};
  const errorTip = (row) => ['Mean error', errorText(row.error_or_bound, row.resolved)];
  const onCurve = {...at, style: samplers.style, tip: (row) => [
    ['Sampler', row.sampler], ['Draws in each chain', row.warming_up ? 'warm-up' : count(row.draws)],
    cpuTip(row), ['Mean error', `${percent(row.mean_error)}${row.resolved ? '' : ', near the noise floor'}`],
  ]};
  return plot({
    title: 'Error against time', width: sideBySide() ? pageRoom() - 530 : 560, height: 376, x: CPU_AXIS,
    y: {...MEAN_ERROR_AXIS, include: floor > 0 ? [floor] : []},
    layers: [
      guide([[early / 100, floor], [late * 100, floor]]),
      lines(estimators.filter((row) => row.resolved)
          .flatMap((row) => [row, {...row, cpu_seconds: late * 100}]),
      {...at, style: (row) => ({...styleOfEstimator(row), dashed: true}), guide: true}),
      bands(curves, {x: 'cpu_seconds', y: 'error_min', y2: 'error_max', style: samplers.style}),
      rules(curves, {...spread, style: samplers.style}),
      lines(curves, {...at, style: samplers.style, faint: true}),
      points(curves.filter((row) => row.warming_up), {...onCurve, size: 28, opacity: 0.5}),
      linesAndPoints(curves.filter((row) => !row.warming_up), onCurve),
      rules(estimators, {...spread, style: styleOfEstimator}),
      points(estimators, {...at, style: styleOfEstimator, size: 110,
        tip: (row) => [['Estimator', row.estimator], cpuTip(row), errorTip(row)]}),
    ],
  });
}

function timeToBeatPlot(tables, samplers) {
  const rows = tables.rows('profile_to_beat');
  const names = distinct(column(rows, 'estimator'));
  const style = (row) => ({...samplers.style(row), hollow: row.kind !== 'measured'});
  const y = (row) => names.indexOf(row.estimator) + samplers.offset(row);
  const bounds = rows.filter((row) => row.kind === 'at_least');
  const arrow = (row) => ({...samplers.style(row), shape: 'M1.2,0H4.4L3.4,-0.7V0.7L4.4,0'});
  const include = bounds.map((row) => 4 * row.cpu_seconds);
  return plot({
    title: 'Time for sampling to beat an estimator', width: 300, height: 144,
    x: {...CPU_AXIS, include}, y: {names, margin: 110},
    layers: [
      points(bounds, {x: 'cpu_seconds', y, style: arrow, size: 70}),
      points(rows, {x: 'cpu_seconds', y, style, size: 70, tip: (row) =>
        [['Sampler', row.sampler], ['To beat', row.estimator],
          [`CPU time, ${row.kind.replace('_', ' ')}`, seconds(row.cpu_seconds)]]}),
    ],
  });
}

const solverPlot = (tables) => plot({
  title: 'Solving omega1’s degree equations', width: 300, height: 144,
  x: {title: 'Step', whole: true}, y: {title: 'Largest residual', log: true},
  layers: linesAndPoints(tables.rows('profile_solver'), {
    x: 'step', y: 'residual', style: estimatorStyle('omega1'),
    tip: (row) => [['Step', count(row.step)], ['Largest residual', number(row.residual, 3)]],
  }),
  empty: 'The solver had nothing to do',
});

function phasePlot(tables, samplers) {
  const rows = tables.rows('profile_phases');
  const phases = distinct(column(rows, 'phase'));
  const named = (phase) => phase.replace('_', '-');
  const y = (row) => phases.indexOf(row.phase) + samplers.offset(row);
  return plot({
    title: 'Time by phase', x: CPU_AXIS, y: {names: phases.map(named), margin: 80}, width: 320,
    layers: [
      rules(rows, {x: 'cpu_min', x2: 'cpu_max', y, style: samplers.style}),
      points(rows, {x: 'cpu_seconds', y, style: samplers.style, size: 60,
        tip: (row) => [['Sampler', row.sampler], ['Phase', named(row.phase)], cpuTip(row)]}),
    ],
  });
}

function threadPlot(tables, samplers) {
  const rows = tables.rows('profile_threads');
  const [, most] = vega.extent(column(rows, 'threads'));
  return plot({
    title: 'Thread scaling', width: 250,
    x: {title: 'Threads', whole: true}, y: {title: 'Speed-up in wall time', include: [1, most]},
    layers: [
      diagonal(rows, 'threads'),
      linesAndPoints(rows, {x: 'threads', y: 'speedup', style: samplers.style, size: 60,
        tip: (row) => [['Sampler', row.sampler], ['Threads', count(row.threads)],
          ['Wall time', withSpread(seconds, row.wall_seconds, row.wall_min, row.wall_max)],
          ['Speed-up', fixed(row.speedup, 2)]]}),
    ],
  });
}

function memoryPlot(tables, samplers) {
  const y = (shift) => (row) => samplers.names.indexOf(row.sampler) + shift;
  return plot({
    title: 'Peak memory', width: 220, x: {title: 'MiB', start: 0}, y: {names: samplers.names, margin: 80},
    layers: [boxes(tables.rows('profile_memory'), {
      x: () => 0, x2: (row) => row.peak_memory_bytes / 2 ** 20, y: y(-0.2), y2: y(0.2),
      style: samplers.style,
      tip: (row) => [['Sampler', row.sampler], ['Peak memory', bytes(row.peak_memory_bytes)]],
    })],
  });
}

function profileFigures({profile}, tables) {
  if (!profile) return null;
  const samplers = profiledSamplers(tables);
  const repeats = profile.repeats === 1 ? 'from one run' :
      `medians of ${profile.repeats} repeats, with bars from the least to the most,`;
  const timing = `Times are ${repeats} on ${machineText(profile.machine)}.`;
  const absent = Object.entries(profile.samplers).filter(([, {curve}]) => !curve?.length)
      .map(([name, {error}]) => ` No curve for ${name}: ${error ?? 'it finished no draw in time'}.`);

  function raceSpec() {
    const spec = panels(
        [errorByTimePlot(profile, tables, samplers), timeToBeatPlot(tables, samplers),
          solverPlot(tables)],
        {columns: 1, legend: [...estimatorStyles(tables.rows('profile_estimators')),
          ...samplers.styles, guideStyle('noise floor')]});
    const [race, ...sides] = spec.concat;
    return sideBySide() ? {hconcat: [race, {vconcat: sides}]} : spec;
  }
  return [
    figure({
      name: 'profile', topic: 'Profile', title: 'Solver against samplers', tables, spec: raceSpec,
      data: ['profile_curves', 'profile_estimators', 'profile_to_beat', 'profile_solver'],
      caption: ['Each sampler is a curve, faint during warm-up, and each estimator a point, against ' +
          'an independent ground truth; hollow marks in (a) are errors that it does not resolve, ' +
          'an estimator’s at its upper bound. ' +
          'In (b) a hollow mark is extrapolated, or with an arrow a lower bound. ', timing, absent],
    }),
    samplers.names.length > 0 && figure({
      name: 'costs', title: 'What sampling costs', tables,
      data: ['profile_phases', 'profile_threads', 'profile_memory'],
      caption: `The dashed line in (b) is perfect scaling. ${timing}`,
      spec: () => panels([phasePlot, threadPlot, memoryPlot].map((make) => make(tables, samplers)),
          {legend: samplers.styles}),
    }),
  ];
}
