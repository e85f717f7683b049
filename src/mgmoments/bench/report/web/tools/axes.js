// Axes fitted to their data, with ticks that suit a printed figure.

const TICK_FORMATS = {
  number: (value) => number(value, 7),
  percent: (value) => percent(value, false),
  seconds: (value) => seconds(value, false),
};

/** Labels for given ticks. They enter Vega's expression as JSON, so they stay text. */
const labelledTicks = (values, labels) => ({
  values,
  labelExpr: `${JSON.stringify(labels)}[indexof(${JSON.stringify(values)}, datum.value)]`,
});

const linearTicks = (domain) => vega.scale('linear')().domain(domain).ticks(4);

function logTicks([low, high]) {
  const first = Math.floor(Math.log10(low));
  const exponents = indices(Math.ceil(Math.log10(high)) - first + 1).map((i) => first + i);
  const multiples = (factors, stride = 1) => exponents
      .filter((exponent) => exponent % stride === 0)
      .flatMap((exponent) => factors.map((factor) => Number(`${factor}e${exponent}`)))
      .filter((value) => value >= low && value <= high);
  const decades = multiples([1]);
  if (decades.length >= 3) return multiples([1], Math.ceil(decades.length / 6));
  const ticks = [multiples([1, 2, 5]), multiples([1, 3])];
  return ticks.find(({length}) => length >= 3 && length <= 6) ?? linearTicks([low, high]);
}

function paddedDomain([low, high], log) {
  if (log) {
    const factor = low === high ? 2 : (high / low) ** 0.05;
    return [low / factor, high * factor];
  }
  const margin = 0.05 * (high - low || Math.abs(high) || 1);
  return [low - margin, high + margin];
}

const fitsAxis = (axis, value) => value != null && (!axis.log || value > 0);

/**
 * The scale and axis that show `values`. `axis` has a title and may have: log; unit, a key of
 * TICK_FORMATS; whole, for whole ticks only; include, more values to show; names, for categories.
 */
function fittedAxis(axis, values) {
  const {title = null, log, unit = 'number', whole, include = [], names} = axis;
  if (names) {
    const ticks = labelledTicks(indices(names.length), names.map((name) => shortened(name, 16)));
    return {
      scale: {domain: [-0.5, names.length - 0.5], nice: false, zero: false, reverse: true},
      axis: {title, ...ticks, ticks: false, grid: false, labelPadding: 6},
    };
  }
  const domain = paddedDomain(vega.extent([...values, ...include]), log);
  const ticks = (log ? logTicks : linearTicks)(domain).filter((t) => !whole || Number.isInteger(t));
  const wide = log && unit === 'number' && ticks.some((tick) => tick < 1e-3 || tick > 1e4);
  const format = wide ? (value) => scientific(value, 3, false) : TICK_FORMATS[unit];
  return {
    scale: {domain, nice: false, ...(log ? {type: 'log'} : {zero: false})},
    axis: {title, ...labelledTicks(ticks, ticks.map(format)), labelOverlap: 'greedy',
      labelSeparation: 4},
  };
}
