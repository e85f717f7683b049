// The page: what holds for the whole suite, then one case at a time, chosen by the address.

function caseSection(index) {
  const each = results.cases[index];
  const tables = readTables(index + 1);
  // What the user asked for by name comes first.
  const profileFirst = results.suite.startsWith('profile');
  const node = section(each.name, caseScores(each), each.truth && [
    profileFirst && profileFigures(each, tables),
    vignetteFigures(tables),
    errorMapFigure(each, tables),
    momentsFigure(each, tables),
    !profileFirst && profileFigures(each, tables),
    convergenceFigures(tables),
  ]);
  node.id = 'case';
  const topics = [...node.querySelectorAll('[data-topic]')];
  node.firstChild.append(element('nav', {class: 'buttons'},
      topics.map((topic) => button(topic.dataset.topic, () => topic.scrollIntoView()))));
  if (results.cases.length > 1) {
    const menu = element('select', {'aria-label': 'Case'},
        results.cases.map(({name}) => element('option', {}, name)));
    menu.selectedIndex = index;
    menu.addEventListener('change', () => { location.hash = `case-${menu.selectedIndex + 1}`; });
    node.firstChild.append(menu);
  }
  return node;
}

/** Shows the case that the address names, or else the first with a pattern to show. */
function showCase() {
  const asked = Number(location.hash.replace('#case-', '')) - 1;
  const named = asked in results.cases;
  const telling = results.cases.findIndex(({truth, classes}) => truth && classes > 1);
  const index = named ? asked : Math.max(0, telling);
  const shown = document.getElementById('case');
  const choosing = shown.contains(document.activeElement);
  const node = caseSection(index);
  discardFigures(shown);
  shown.replaceWith(node);
  document.querySelectorAll('#summary tbody tr').forEach((row, i) => {
    row.classList.toggle('selected', i === index);
  });
  if (choosing) node.querySelector('select').focus({preventScroll: true});
  if (named) node.scrollIntoView();
}

const pageTitle = results.title || results.suite;
document.title = `${pageTitle} · mgmoments`;
document.querySelector('main').replaceChildren(element('div', {},
    element('h1', {}, pageTitle),
    remark('Moments of random graphs with fixed degrees · ', `${modelNames.join(', ')} · `,
        `mgmoments ${results.program_version} · ${machineText(results.machine)}`),
    results.cases.length > 1 && [summarySection(), acrossSection(readTables(0))],
    element('section', {id: 'case'})));
if (results.cases.length > 0) showCase();
addEventListener('hashchange', showCase);
