// The page: what holds for the whole suite, and one case at a time, chosen by the address.

/** Scrolls to an element, and lets the keyboard go on from there. */
function jumpTo(node) {
  node.tabIndex = -1;
  node.focus({preventScroll: true});
  node.scrollIntoView();
}

// Whatever is scrolled to or focused stays clear of the case's bar, which may stick to the top.
const barWatcher = new ResizeObserver(([{target}]) => {
  document.documentElement.style.setProperty('--bar', `${target.offsetHeight}px`);
});

function caseSection(index) {
  const each = results.cases[index];
  const tables = readTables(index + 1);
  // What the user asked for by name comes first.
  const profileFirst = results.suite.startsWith('profile');
  const node = section(each.name, caseAbout(each), each.truth && [
    vignetteFigures(tables),
    caseScores(each),
    profileFirst && profileFigures(each, tables),
    errorMapFigure(each, tables),
    momentsFigure(each, tables),
    !profileFirst && profileFigures(each, tables),
    convergenceFigures(each, tables),
  ]);
  node.id = 'case';
  const bar = node.firstChild;
  const topics = [...node.querySelectorAll('[data-topic]')];
  bar.append(element('nav', {class: 'buttons'},
      topics.map((topic) => button(topic.dataset.topic, () => jumpTo(topic)))));
  if (results.cases.length > 1) {
    const menu = element('select', {'aria-label': 'Case'},
        results.cases.map(({name}) => element('option', {}, name)));
    menu.selectedIndex = index;
    menu.addEventListener('change', () => { location.hash = `case-${menu.selectedIndex + 1}`; });
    bar.append(menu);
  }
  barWatcher.disconnect();
  barWatcher.observe(bar);
  return node;
}

/** Shows the case that the address names, or else the first with a pattern to show. */
function showCase() {
  const asked = Number(location.hash.replace('#case-', '')) - 1;
  const named = asked in results.cases;
  const telling = results.cases.findIndex(({truth, classes}) => truth && classes > 1);
  const index = named ? asked : Math.max(0, vignetteCase >= 0 ? vignetteCase : telling);
  const shown = document.getElementById('case');
  const choosing = document.activeElement === shown.querySelector('select');
  const node = caseSection(index);
  hideTooltip();
  tellFigures(shown, 'discard');
  shown.replaceWith(node);
  document.querySelectorAll('#summary tbody tr').forEach((row, i) => {
    row.classList.toggle('selected', results.summary.replicates[i].cases.includes(index));
  });
  if (named) jumpTo(node);
  if (choosing) node.querySelector('select').focus({preventScroll: true});
}

const pageTitle = results.title || results.suite;
const vignetteCase = results.cases.findIndex(({vignette}) => vignette);
const communitiesFirst = results.cases.every(({vignette}) => vignette);
const overview = [
  results.summary.verdict && element('p', {id: 'verdict'}, results.summary.verdict),
  results.cases.length > 1 && [summarySection(), acrossSection(readTables(0))],
].filter(Boolean);
document.title = `${pageTitle} · mgmoments`;
document.querySelector('main').replaceChildren(element('div', {},
    element('h1', {}, pageTitle),
    remark('Moments of random graphs with fixed degrees · ',
        `${modelNames.length > 3 ? `${modelNames.length} models` : modelNames.join(', ')} · `,
        `mgmoments ${results.program_version} · ${machineText(results.machine)}`),
    !communitiesFirst && overview, element('section', {id: 'case'}), communitiesFirst && overview));
if (results.cases.length > 0) showCase();
addEventListener('hashchange', showCase);
// The address does not change for the case that it names already.
addEventListener('click', (event) => {
  if (!location.hash || event.target.closest('a')?.hash !== location.hash) return;
  event.preventDefault();
  jumpTo(document.getElementById('case'));
});
