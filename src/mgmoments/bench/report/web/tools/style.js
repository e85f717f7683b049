// How figures look. Colours are Okabe and Ito's and then Tol's, which colour-blind readers can
// tell apart, and each series also has a shape, for print in grey.

const INK = '#1b1f24';
const GREY = '#8a929b';
const FRAME = '#5c6570';
const COLOURS = ['#D55E00', '#0072B2', '#009E73', '#CC79A7', '#E69F00', '#56B4E9', '#332288',
  '#999933', '#882255', '#117733', '#AA4499'];
const SHAPES = ['circle', 'square', 'diamond', 'triangle-up', 'cross', 'triangle-left',
  'triangle-right'];
const DASH = [4, 3];

/** A style is what a legend shows of a series: its label, colour and shape, hollow or dashed. */
const nthStyle = (label, index) =>
  ({label, colour: COLOURS[index % COLOURS.length], shape: SHAPES[index % SHAPES.length]});

// A built-in estimator looks the same in every report, and any other throughout this one.
const styledEstimators = distinct(['omega0', 'omega1', 'omega2', 'exact', ...estimatorNames]);

function estimatorStyle(name) {
  if (!styledEstimators.includes(name)) styledEstimators.push(name);
  return nthStyle(name, styledEstimators.indexOf(name));
}

const TRUTH_STYLE = {label: 'ground truth', colour: INK, shape: 'circle'};
const UNRESOLVED_STYLE = {label: 'upper bound', colour: FRAME, shape: 'circle', hollow: true};
/** For series that are not estimators, such as samplers. */
const darkStyle = (label, index) => ({
  label,
  colour: [INK, '#7A5195', '#A6761D', GREY, '#1B7F79', '#8C2D04'][index % 6],
  shape: ['triangle-down', 'cross', 'triangle-left', 'triangle-right', 'triangle-up'][index % 5],
});
const guideStyle = (label) => ({label, colour: GREY, shape: 'stroke', dashed: true});
const lineStyle = (style) => ({...style, shape: 'stroke'});

const swatch = (name) =>
  element('span', {class: 'swatch', style: `background: ${estimatorStyle(name).colour}`});

const FIGURE_CONFIG = {
  aria: false,  // a description for each of 20,000 marks would double the time to draw
  background: 'white',
  font: '"Helvetica Neue", Helvetica, Arial, sans-serif',
  padding: 6,
  view: {stroke: FRAME, strokeForeground: true},
  concat: {spacing: PANEL_GAP},
  title: {
    anchor: 'start', frame: 'group', offset: 7, color: INK, fontSize: 13, fontWeight: 'bold',
    subtitleColor: FRAME, subtitleFontSize: 12,
  },
  axis: {
    labelLimit: 0, domain: false, gridColor: '#eceef1', tickColor: FRAME, tickSize: 5, labelColor: INK,
    labelFontSize: 12, labelFlush: false, titleColor: INK, titleFontSize: 12.5,
    titleFontWeight: 'normal', titlePadding: 6,
  },
  axisY: {labelFlush: 6},  // a label above the frame would lift its panel's title
  legend: {
    labelColor: INK, labelFontSize: 12, labelLimit: 0, rowPadding: 4, symbolSize: 60, symbolOpacity: 1,
    symbolStrokeWidth: 1.5, titleColor: INK, titleFontSize: 12.5, titleFontWeight: 'normal',
    titleLimit: 300, columnPadding: 14, labelOffset: 6, gradientLabelOffset: 4,
  },
};
