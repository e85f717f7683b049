// Numbers as text. A number that is missing is a dash.

const orDash = (format) => (value, ...rest) => value == null ? '–' : format(value, ...rest);

function powerOfTen(exponent) {
  const raised = [...String(exponent)].map((digit) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[digit] ?? '⁻').join('');
  return `10${raised}`;
}

/** Axes drop trailing zeros; measurements keep them, to show their precision. */
function scientific(value, digits, zeros = false) {
  const [mantissa, exponent] = value.toExponential(digits - 1).split('e');
  const factor = zeros ? mantissa : String(Number(mantissa));
  return `${factor === '1' ? '' : `${factor.replace('-', '−')}×`}${powerOfTen(Number(exponent))}`;
}

function decimal(value, digits, zeros) {
  const size = Math.abs(value);
  if (size === 0) return '0';
  if (size < 1e-4 || size >= 1e7) return scientific(value, digits, zeros);
  return value.toLocaleString('en-US', {
    minimumSignificantDigits: zeros ? digits : 1,
    maximumSignificantDigits: digits,
  }).replace('-', '−');
}

const count = orDash((value) => value.toLocaleString('en-US'));
const number = orDash((value, digits = 4) => decimal(value, digits, false));
const fixed = orDash((value, places = 4) => value.toFixed(places).replace('-', '−'));
const percent = orDash((ratio, zeros = true) => `${decimal(100 * ratio, 3, zeros)}%`);
const signedPercent = orDash((ratio, zeros) => `${ratio > 0 ? '+' : ''}${percent(ratio, zeros)}`);

const inUnits = (units) => orDash((value, zeros = true) => {
  const rounded = Number(value.toPrecision(3));
  const [size, unit] = units.find(([least]) => rounded >= least) ?? units.at(-1);
  return `${decimal(value / size, 3, zeros)} ${unit}`;
});
const seconds = inUnits([[1, 's'], [1e-3, 'ms'], [1e-6, 'µs']]);
const bytes = inUnits([[2 ** 30, 'GiB'], [2 ** 20, 'MiB']]);

const interval = (format, from, to) =>
  format(from) === format(to) ? format(from) : `${format(from)} to ${format(to)}`;
const withSpread = (format, middle, least, most) =>
  `${format(middle)} (${interval(format, least, most)})`;
/** A value and its standard error, both to the second digit of the error. */
function withError(value, error) {
  const places = 1 - Math.floor(Math.log10(error));
  return places >= 0 && places < 8 ? `${fixed(value, places)} ± ${fixed(error, places)}` :
      `${number(value)} ± ${number(error, 2)}`;
}
/** An error that is not resolved comes as its upper bound, which is rounded up. */
function errorText(errorOrBound, resolved) {
  if (errorOrBound == null) return 'not resolved';
  if (resolved || errorOrBound === 0) return percent(errorOrBound);
  const unit = 10 ** (Math.floor(Math.log10(errorOrBound)) - 1);
  return `< ${decimal(100 * Math.ceil(errorOrBound / unit - 1e-9) * unit, 2, true)}%`;
}

/** What the degrees on each side of a shape's adjacency matrix are called. */
const SIDE_NAMES = {
  undirected: {both: 'Degree'},
  directed: {row: 'Out-degree', column: 'In-degree'},
  bipartite: {row: 'Row sum', column: 'Column sum'},
};

/** The label and the text that name a cell of a case by its two degrees. */
function degreesTip({shape}, first, second, loop) {
  if (loop) return ['Loops at degree', second];
  if (shape === 'undirected') return ['Degrees', `${first} with ${second}`];
  const {row, column} = SIDE_NAMES[shape];
  return [`${row} and ${column.toLowerCase()}`, `${first} with ${second}`];
}

/** A text in a figure, as lines about `pixels` wide. None of it is cut, so names stay distinct. */
function wrapped(text, pixels) {
  const letters = Math.max(8, Math.floor(pixels / 6.8));
  const line = new RegExp(`.{1,${letters}}$|.{${letters >> 1},${letters - 1}}[ _,/-]|.{${letters}}`, 'gsu');
  return (text.match(line) ?? ['']).map((each) => each.trim());
}

function machineText(machine) {
  const cores = machine.cores === 1 ? '1 core' : `${machine.cores} cores`;
  return [machine.cpu, cores, bytes(machine.memory_bytes), machine.system].filter(Boolean).join(', ');
}
