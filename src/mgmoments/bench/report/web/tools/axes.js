// Axes fitted to their data, with ticks that suit a printed figure.

/** Labels for given ticks. They enter Vega's expression as JSON, so they stay text. */
const labelledTicks = (values, labels) => ({
  values,
  labelExpr: `${JSON.stringify(labels)}[indexof(${JSON.stringify(values)}, datum.value)] || ''`,
});

/** One value for the ticks in `chosen`, and another for the rest. */
const byTick = (chosen, value, otherwise) =>
  ({expr: `indexof(${JSON.stringify(chosen)}, datum.value) >= 0 ? ${value} : ${otherwise}`});

/** The most evenly spaced round values that are at most `room`. */
const linearTicks = (domain, room) => [8, 6, 4, 3, 2, 1]
    .map((wanted) => vega.scale('linear')().domain(domain).ticks(wanted))
    .find(({length}) => length <= room);

/** Each of `factors` times each `stride`-th power of ten, within a domain. */
function logMultiples([low, high], factors, stride = 1) {
  const first = Math.floor(Math.log10(low));
  return indices(Math.ceil(Math.log10(high)) - first + 1).map((i) => first + i)
      .filter((exponent) => exponent % stride === 0)
      .flatMap((exponent) => factors.map((factor) => Number(`${factor}e${exponent}`)))
      .filter((value) => value >= low && value <= high);
}

/** Round values to label on a logarithmic axis: at most `room`, and if possible three. */
function logTicks(domain, room = 6) {
  const decades = logMultiples(domain, [1]);
  if (decades.length >= 3) return logMultiples(domain, [1], Math.ceil(decades.length / room));
  const finer = [[1, 2, 5], [1, 3]].map((factors) => logMultiples(domain, factors));
  return finer.find(({length}) => length >= 3 && length <= room) ??
      (decades.length === 2 ? decades : linearTicks(domain, room));
}

function paddedDomain([low, high], log) {
  if (log) {
    const factor = high < 1.001 * low ? 2.2 : (high / low) ** 0.05;
    return [low / factor, high * factor];
  }
  const margin = 0.05 * (high - low || Math.abs(high) || 1);
  return [low - margin, high + margin];
}

function tickLabels({log, unit}, ticks) {
  if (unit === 'percent') return ticks.map((tick) => percent(tick, false));
  if (unit === 'seconds') {
    return ticks.map((tick) => tick < 1e4 ? seconds(tick, false) : `${scientific(tick, 3)} s`);
  }
  if (log) {
    const wide = ticks.some((tick) => tick < 1e-3 || tick > 1e4);
    return ticks.map((tick) => wide && tick !== 1 ? scientific(tick, 3) : number(tick));
  }
  const places = Math.ceil(-Math.log10(ticks[1] - ticks[0]) - 1e-6);
  return ticks.map((tick) => places > 0 && places < 7 ? fixed(tick, places) : number(tick, 9));
}

/** Rows of a dot plot, at 0, 1, 2 …, with a line between each two and `margin` for their names. */
function categoryAxis({names, margin}) {
  const borders = indices(names.length - 1).map((i) => i + 0.5);
  const labels = names.map((name) => wrapped(name, margin));
  return {
    scale: {domain: [-0.5, names.length - 0.5], nice: false, zero: false, reverse: true},
    axis: {
      ...labelledTicks([...indices(names.length), ...borders], labels),
      labelOffset: {expr: `-6 * ((${JSON.stringify(labels.map(({length}) => length))}[datum.value] || 1) - 1)`},
      title: null, ticks: false, labelPadding: 6, gridOpacity: byTick(borders, 1, 0),
      gridColor: '#d9dde2',
    },
  };
}

const fitsAxis = (axis, value) => value != null && (!axis.log || value > 0);

/**
 * The scale and axis that show `values`, with `room` for so many labels. `axis` has either the
 * `names` of categories and a `margin`, or a title and any of: log; unit, 'percent' or 'seconds'; whole, for
 * whole ticks only; include, more values to show; start, where the axis begins.
 */
function fittedAxis(axis, values, room) {
  const {title, log, whole, include = [], start, names} = axis;
  if (names) return categoryAxis(axis);
  const domain = paddedDomain(vega.extent([...values, ...include]), log);
  domain[0] = start ?? domain[0];
  const allowed = (tick) => !whole || Number.isInteger(tick);
  const short = whole && domain[1] < 100;
  const ticks = (log ? logTicks : linearTicks)(domain, short ? 8 : room).filter(allowed);
  const steps = domain[1] / domain[0] < 10 ** (0.8 * room) ? [1, 2, 3, 4, 5, 6, 7, 8, 9] : [1];
  const minor = log ? logMultiples(domain, steps).filter(allowed) : [];
  return {
    scale: {domain, nice: false, ...(log ? {type: 'log'} : {zero: false})},
    axis: {
      title, ...labelledTicks(distinct([...ticks, ...minor]), tickLabels(axis, ticks)),
      labelOverlap: false, tickSize: byTick(ticks, 5, 2.5), gridOpacity: byTick(ticks, 1, 0),
    },
  };
}
