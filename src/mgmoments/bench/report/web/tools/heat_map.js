// A square panel of coloured cells, as a Vega-Lite specification.

/** Each cell, and its mirror image across the diagonal. */
const mirrored = (cells) => cells.flatMap((cell) => cell.x === cell.y ? [cell] :
    [cell, {...cell, x: cell.y, x2: cell.y2, y: cell.x, y2: cell.x2}]);

/**
 * `cells` of one triangle have x, x2, y, y2, value, row and tip. `scale` and `axis` serve both
 * directions; `colour` is the encoding of `value`; `outlines` are squares from x to x2.
 * A panel `beside` another leaves the labels of its rows to that one.
 */
function heatMap({title, side, cells, scale, axis, colour, background, outlines = [], reverse,
  beside}) {
  // Cells on whole pixels have no seams between them.
  const position = (field, flipped = false) => ({
    field, type: 'quantitative',
    scale: {...scale, nice: false, round: true, reverse: flipped},
    axis: {...axis, grid: false, labelOverlap: 'greedy', labelSeparation: 4},
  });
  const encoding = {
    x: position('x'), x2: {field: 'x2'}, y: position('y', reverse), y2: {field: 'y2'},
  };
  if (beside) Object.assign(encoding.y.axis, {title: null, labels: false});
  const [low, high] = scale.domain;
  const squares = [...outlines, {x: low, x2: high}].map(({x, x2}) => ({x, x2, y: x, y2: x2}));
  return {
    title, width: side, height: side,
    view: {fill: background, stroke: null},
    layer: [
      {
        data: mirrored(cells),
        mark: {type: 'rect', minBandSize: 0},
        encoding: {...encoding, color: {field: 'value', type: 'quantitative', ...colour}},
      },
      {data: squares, mark: {type: 'rect', filled: false, stroke: INK, strokeWidth: 1}, encoding},
    ],
  };
}
