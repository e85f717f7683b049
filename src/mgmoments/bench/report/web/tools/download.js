// Saving a figure or its data as a file.

const PNG_SCALE = 3;  // over 400 dots an inch, across a page

function save(blob, name) {
  const href = URL.createObjectURL(blob);
  element('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function saveSvg(view, name) {
  const svg = (await view.toSVG())
      .replaceAll('<g class="mark-rect', '<g shape-rendering="crispEdges" class="mark-rect')
      .replace(/[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, '\ufffd');  // XML cannot hold these
  save(new Blob([svg], {type: 'image/svg+xml'}), `${name}.svg`);
}

async function savePng(view, name) {
  (await view.toCanvas(PNG_SCALE)).toBlob((blob) => save(blob, `${name}.png`));
}

function csvField(cell) {
  if (typeof cell !== 'string') return cell ?? '';
  const text = /^[\s']*[=+\-@]/.test(cell) ? `'${cell}` : cell;  // or a spreadsheet would run it
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(grid, name) {
  const lines = grid.map((cells) => `${cells.map(csvField).join(',')}\n`);
  save(new Blob(lines, {type: 'text/csv'}), `${name}.csv`);
}
