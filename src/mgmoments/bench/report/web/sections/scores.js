// The tables of errors and times: one row for each case, and one case in full.

const ERROR_REMARK = 'Errors are |estimate − truth| / truth, over pairs of distinct nodes. The ' +
    'noise floor is the mean error that a perfect estimator would show against this ground ' +
    'truth; an error near it is not resolved.';

/** One error of a score; `kind` is 'mean', 'max' or 'mass'. */
function errorCell(errors, kind = 'mean') {
  const error = errors?.[`${kind}_error`];
  if (error == null) return '–';
  if (errors[kind === 'mean' ? 'resolved' : `${kind}_resolved`]) return percent(error);
  const advice = kind === 'mean' && errors.resolving_accuracy ?
      ` To resolve it, ask for a mean error of ${number(errors.resolving_accuracy, 2)}.` : '';
  const title = `Measured ${percent(error)}; the noise floor of the mean is ` +
      `${percent(errors.noise_floor)}.${advice}`;
  return element('span', {class: 'unresolved', title}, 'not resolved');
}

const STATUSES = {unconverged: 'not converged', failed: 'failed', not_run: 'not finished'};
const caseFailure = ({status, error}) => `${STATUSES[status]}: ${error}`;
const failureCell = (colspan, text) => element('td', {colspan, class: 'warning'}, text);

/** An estimator that gave no estimate: it failed, or was skipped as too large. */
const refusal = ({skipped, error}, text) =>
  element('span', {class: skipped ? 'unresolved' : 'warning', title: error}, text);

function summaryRow(each, index) {
  const {truth, estimators = {}} = each;
  const lead = [
    [element('a', {href: `#case-${index + 1}`}, each.name),
      modelNames.length > 1 && element('div', {class: 'muted'}, each.model),
      truth && each.status !== 'done' && element('div', {class: 'warning'}, STATUSES[each.status])],
    count(each.nodes),
    count(each.edges),
  ];
  if (!truth) return [...lead, failureCell(3 + 2 * estimatorNames.length, caseFailure(each))];
  const scores = estimatorNames.flatMap((name) => {
    if (!Object.hasOwn(estimators, name)) return ['–', '–'];
    const score = estimators[name];
    if (score.error) return [refusal(score, score.skipped ? 'skipped' : 'failed'), '–'];
    return [errorCell(score), element('span', {class: 'muted'}, seconds(score.wall_seconds))];
  });
  return [...lead, ...scores, percent(truth.mean_se), percent(truth.noise_floor),
    element('span', {class: 'muted'}, seconds(truth.cpu_seconds))];
}

function summarySection() {
  const headers = [
    [spanningHeader(3), ...estimatorNames.map((name) => spanningHeader(2, swatch(name), name)),
      spanningHeader(3, 'Ground truth')],
    ['Case', 'Nodes', 'Edges', ...estimatorNames.flatMap(() => ['Mean error', 'Wall time']),
      'Mean se / ω', 'Noise floor', 'CPU time'],
  ];
  const node = section('Error in ω, and time', table(headers, results.cases.map(summaryRow)),
      remark(ERROR_REMARK, ' Choose a case for its figures.'));
  node.id = 'summary';
  return node;
}

function estimatorTable(estimators) {
  const headers = [
    [spanningHeader(1), spanningHeader(3, 'Error in ω'), spanningHeader(2, 'Error in χ'),
      spanningHeader(2, 'Error in σ'), spanningHeader(1)],
    ['Estimator', 'Mean', 'Largest', 'Mass', 'Mean', 'Largest', 'Mean', 'Largest', 'Wall time'],
  ];
  return table(headers, Object.entries(estimators).map(([name, score]) => [
    [swatch(name), name],
    ...(score.error ? [element('td', {colspan: 8}, refusal(score, score.error))] : [
      errorCell(score), errorCell(score, 'max'), errorCell(score, 'mass'),
      errorCell(score.chi), errorCell(score.chi, 'max'),
      errorCell(score.sigma), errorCell(score.sigma, 'max'),
      seconds(score.wall_seconds),
    ]),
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

function caseScores(each) {
  const {truth, source = {}, estimators = {}} = each;
  const degrees = each.classes === 1 ? 'every degree' : `${count(each.classes)} distinct degrees up to`;
  const size = `${count(each.nodes)} nodes, ${count(each.edges)} edges, ` +
      `${degrees} ${count(each.max_degree)}`;
  const about = [
    element('p', {}, `${size}. Model: ${each.model}.`),
    source.reading && remark('Input: ', source.reading),
    source.credit && remark('Data: ', source.credit),
    each.error && warning(caseFailure(each)),
  ].filter(Boolean);
  if (!truth) return about;
  const notes = [['Ground truth', truth], ...Object.entries(estimators)].flatMap(([name, owner]) =>
    (owner.notes ?? []).map((note) => warning(`${name}: ${note}`)));
  return [
    about,
    !truth.converged && warning('Not converged: this ground truth stopped short of the accuracy ' +
        'asked for, and its error bars may be too small.'),
    element('div', {id: 'scores'}, estimatorTable(estimators), truthTable(truth)),
    notes,
    results.cases.length === 1 && remark(ERROR_REMARK),
  ];
}
