// The tables of errors and times: each estimator over the suite, each case, and one case in full.

const TERMS = [
  ['ω, χ, σ', 'For the number of edges between two nodes: its mean, the chance that it is ' +
      'positive, and its standard deviation.'],
  ['Error', '|estimate − truth| / truth, as a mean, a root mean square (rms) and the largest over ' +
      'the pairs of nodes. Mass is Σ |estimate − truth| / Σ truth, in which heavy pairs count most.'],
  ['se', 'The standard error of a sampled ground truth. Its noise floor is the mean error that a ' +
      'perfect estimator would show against it.'],
  ['<', 'An error that the truth’s noise leaves unresolved: an upper bound, at 95% confidence.'],
];

const glossary = () => element('dl', {class: 'muted'},
    TERMS.map(([term, text]) => [element('dt', {}, term), element('dd', {}, text)]));

const errorSpan = (error, resolved) =>
  element('span', resolved ? {} : {class: 'unresolved'}, errorText(error, resolved));

/** One error of a score; `kind` is 'mean', 'rms', 'max' or 'mass'. */
function errorCell(errors, kind = 'mean') {
  const error = errors?.[`${kind}_error`];
  if (error == null) return '–';
  const resolved = errors[kind === 'mean' ? 'resolved' : `${kind}_resolved`];
  const [threshold, bound] = [errors[`${kind}_threshold`], errors[`${kind}_bound`]];
  const node = errorSpan(resolved ? error : bound, resolved);
  return resolved && !threshold ? node : withTip(node, [
    [kind === 'rms' ? 'Measured, less the noise' : 'Measured', percent(error)],
    [kind === 'max' ? 'Threshold for that cell' : 'Threshold to be resolved', percent(threshold)],
    ['Bound at 95% confidence', errorText(bound, false)],
    kind === 'mean' && ['Noise floor', percent(errors.noise_floor)],
    kind === 'mean' && errors.resolving_accuracy &&
        ['To resolve it', `mean_error = ${number(errors.resolving_accuracy, 2)}`],
  ].filter(Boolean));
}

const STATUSES = {failed: 'failed', not_run: 'not finished'};
const caseFailure = ({status, error}) => `${STATUSES[status]}: ${error}`;
const failureCell = (colspan, text) => element('td', {colspan, class: 'warning'}, text);
const fellShort = ({status, truth}) => status === 'unconverged' || truth?.converged === false;

/** An estimator that gave no estimate: it failed, or was skipped as unfit. */
const refusal = ({skipped}, text) => element('span', {class: skipped ? 'unresolved' : 'warning'}, text);

const caseLink = (index, text) => element('a', {href: `#case-${index + 1}`}, text);
const timeCell = (time) => element('span', {class: 'muted'}, seconds(time));

function standingsTable() {
  const {estimators, replicates} = results.summary;
  const node = table([
    [spanningHeader(1), spanningHeader(4, 'Mean error in ω'), spanningHeader(1)],
    ['Estimator', 'Typical (median)', 'Worst', 'Worst case', 'Resolved', 'Typical wall time'],
  ], Object.entries(estimators).filter(([, {cases}]) => cases > 0).map(([name, own]) => [
    [swatch(name), name],
    errorSpan(own.typical.error, own.typical.resolved), errorSpan(own.worst.error, own.worst.resolved),
    caseLink(replicates.find((group) => group.name === own.worst_case).cases[0], own.worst_case),
    `${own.resolved} of ${own.cases}`, timeCell(own.wall_seconds),
  ]));
  node.id = 'standings';
  return node;
}

/** One case, or the mean of its replicates. */
function summaryRow({name, cases, estimators}) {
  const all = cases.map((index) => results.cases[index]);
  const [first] = all;
  const broken = all.find(({error}) => error);
  const mean = (figure) => {
    const known = all.map(figure).filter((value) => value != null);
    return known.length > 0 ? known.reduce((sum, value) => sum + value) / known.length : null;
  };
  const lead = [
    [caseLink(cases[0], name),
      all.length > 1 && element('div', {class: 'muted'}, `mean of ${all.length} seeds`),
      modelNames.length > 1 && element('div', {class: 'muted'}, first.model),
      broken?.truth && element('div', {class: 'warning'}, STATUSES[broken.status]),
      all.some(fellShort) && element('div', {class: 'warning'}, 'not converged')],
    count(first.nodes),
    count(Math.round(mean((each) => each.edges))),
  ];
  if (!all.some(({truth}) => truth)) {
    return [...lead, failureCell(2 + 2 * estimatorNames.length, caseFailure(broken))];
  }
  const scores = estimatorNames.flatMap((estimator) => {
    if (!Object.hasOwn(estimators, estimator)) return ['–', '–'];
    const score = estimators[estimator];
    if (score.error) {
      return [withTip(refusal(score, score.skipped ? 'skipped' : 'failed'), [['Why', score.error]]), '–'];
    }
    const {error, resolved} = score.mean;
    return [
      all.length === 1 ? errorCell(first.estimators[estimator]) : [errorSpan(error, resolved),
        resolved && element('div', {class: 'muted'}, interval(percent, score.min, score.max))],
      timeCell(score.wall_seconds),
    ];
  });
  return [...lead, ...scores, percent(mean(({truth}) => truth?.noise_floor)),
    timeCell(mean(({truth}) => truth?.cpu_seconds))];
}

function summarySection() {
  const cases = table([
    [spanningHeader(1), spanningHeader(2),
      ...estimatorNames.map((name) => spanningHeader(2, swatch(name), name)),
      spanningHeader(2, 'Ground truth')],
    ['Case', 'Nodes', 'Edges', ...estimatorNames.flatMap(() => ['Mean error', 'Wall time']),
      'Noise floor', 'CPU time'],
  ], results.summary.replicates.map(summaryRow));
  cases.id = 'summary';
  return section('Error in ω, and time', standingsTable(), glossary(), cases,
      remark('Choose a case for its figures.'));
}

function estimatorTable(estimators) {
  const headers = [
    [spanningHeader(1), spanningHeader(4, 'Error in ω'), spanningHeader(2, 'Error in χ'),
      spanningHeader(2, 'Error in σ'), spanningHeader(1)],
    ['Estimator', 'Mean', 'Rms', 'Largest', 'Mass', 'Mean', 'Largest', 'Mean', 'Largest', 'Wall time'],
  ];
  return table(headers, Object.entries(estimators).map(([name, score]) => [
    [swatch(name), name],
    ...(score.error ? [element('td', {colspan: 9}, refusal(score, score.error))] : [
      ['mean', 'rms', 'max', 'mass'].map((kind) => errorCell(score, kind)),
      [score.chi, score.sigma].flatMap((errors) => [errorCell(errors), errorCell(errors, 'max')]),
      seconds(score.wall_seconds),
    ].flat()),
  ]));
}

const truthTable = (truth) => table([
  ['Ground truth', 'Mean se / ω', 'Largest se / ω', 'Noise floor', 'Largest R-hat', 'Chains',
    'Draws in each', 'CPU time', 'Wall time'],
], [
  [truth.sampler, percent(truth.mean_se), percent(truth.max_se), percent(truth.noise_floor),
    fixed(truth.max_rhat, 3), count(truth.chains), count(truth.draws), seconds(truth.cpu_seconds),
    seconds(truth.wall_seconds)],
]);

function caseAbout(each) {
  const {source = {}, classes, rows, columns} = each;
  const nodes = rows ? `${count(rows)} rows by ${count(columns)} columns` : `${count(each.nodes)} nodes`;
  const degrees = each.shape !== 'undirected' ? `${count(classes)} classes of degrees up to` :
      classes === 1 ? 'every degree' : `${count(classes)} distinct degrees up to`;
  return [
    element('p', {}, `${nodes}, ${count(each.edges)} edges, ${degrees} ${count(each.max_degree)}. ` +
        `Model: ${each.model}.`),
    source.reading && remark('Input: ', source.reading),
    source.credit && remark('Data: ', source.credit),
    each.error && warning(caseFailure(each)),
  ].filter(Boolean);
}

function caseScores(each) {
  const {truth, estimators = {}} = each;
  const notes = [
    ...truth.notes.map((note) => warning(`Ground truth: ${note}`)),
    ...Object.entries(estimators).flatMap(([name, score]) =>
      (score.notes ?? []).map((note) => remark(`${name}: ${note}`))),
  ];
  return [
    fellShort(each) && warning('Not converged: this ground truth stopped short of the accuracy ' +
        'asked for, and its error bars may be too small.'),
    element('div', {id: 'scores'}, estimatorTable(estimators), truthTable(truth)),
    notes,
    results.cases.length === 1 && glossary(),
  ];
}
