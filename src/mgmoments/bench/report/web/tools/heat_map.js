// A square panel of coloured cells, as a Vega-Lite specification.

/** Each cell, and its mirror image across the diagonal. */
const mirrored = (cells) => cells.flatMap((cell) => cell.x === cell.y ? [cell] :
    [cell, {...cell, x: cell.y, x2: cell.y2, y: cell.x, y2: cell.x2}]);

/** How many panels of up to `most` pixels stand in a row, their side, and where their legend goes. */
function heatMapGrid(panelCount, most, labelledEach = false) {
  const narrow = pageRoom() < 700;
  const room = pageRoom() - (narrow ? 24 : 124);
  const fitting = Math.floor(room / (labelledEach ? 300 : 260));
  const columns = Math.max(1, Math.min(panelCount === 4 ? 2 : 3, panelCount, fitting));
  const labels = AXIS_ROOM * (labelledEach ? columns : 1);
  const side = Math.min(most, Math.floor((room - labels - (PANEL_GAP + 14) * (columns - 1)) / columns));
  const legend = narrow ? {orient: 'bottom', offset: 10} : {titleOrient: 'right', offset: 14};
  return {columns, side, legend: {...legend, gradientLength: side}};
}

/**
 * `cells` have x, x2, y, y2, value, row and tip. `x` and `y` each have a scale and an axis;
 * `colour` is the encoding of `value`; `outlines` are boxes like the cells.
 * A panel `beside` another leaves the labels of its rows to that one.
 */
function heatMap({title, side, cells, x, y = x, colour, background, outlines = [], reverse, beside}) {
  // Cells on whole pixels have no seams between them.
  const position = (field, {scale, axis}, flipped = false) => ({
    field, type: 'quantitative',
    scale: {...scale, nice: false, round: true, reverse: flipped},
    axis: {...axis, grid: false, labelOverlap: 'greedy', labelSeparation: 4},
  });
  const encoding = {
    x: position('x', x), x2: {field: 'x2'}, y: position('y', y, reverse), y2: {field: 'y2'},
  };
  if (beside) Object.assign(encoding.y.axis, {title: null, labels: false});
  const [[left, right], [bottom, top]] = [x.scale.domain, y.scale.domain];
  const boxes = [...outlines, {x: left, x2: right, y: bottom, y2: top}];
  return {
    title, width: side, height: side,
    view: {fill: background, stroke: null},
    layer: [
      {
        data: cells,
        mark: {type: 'rect', minBandSize: 0},
        encoding: {...encoding, color: {field: 'value', type: 'quantitative', ...colour}},
      },
      {data: boxes, mark: {type: 'rect', filled: false, stroke: INK, strokeWidth: 1}, encoding},
    ],
  };
}
