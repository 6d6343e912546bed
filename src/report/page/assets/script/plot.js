// Draws charts with Chart.js in the page's colours, and the marks that follow the threshold.

// Series differ in dash and shape as well as in colour.
const LOOKS = {
  first: {colour: '--blue', dash: [], shape: 'circle'},
  second: {colour: '--orange', dash: [7, 4], shape: 'rectRot'},
  guide: {colour: '--muted', dash: [2, 4], width: 1},
};
const PRINT_SIZE = [320, 215];
const FADED = 0.55;

const charts = new Set();

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

const legendEntry = (look, ...label) => el('span.entry', el(`i.key.${look}`), label);

// `ticks` lists the values to label; without it Chart.js chooses them.
function scaleOptions({title, format = plainPercent, ticks, whole, ...range}) {
  return {
    type: 'linear',
    offset: false,
    ...range,
    title: {display: true, text: title, padding: 2},
    grid: {drawTicks: false, drawBorder: false, offset: false},
    ticks: {
      callback: (value) => format(value),
      maxTicksLimit: ticks ? undefined : 6,
      maxRotation: 0,
      autoSkipPadding: 14,
      padding: 6,
      precision: whole ? 0 : undefined,
    },
    afterBuildTicks: (scale) => {
      if (ticks) scale.ticks = ticks.map((value) => ({value}));
    },
  };
}

function datasetOptions({look, label, points, bars, dots, stepped}) {
  const shared = {look, label, data: points};
  if (bars) return {...shared, type: 'bar', grouped: false, barPercentage: 1};
  return {
    ...shared,
    stepped: stepped ?? false,
    borderDash: LOOKS[look].dash,
    borderWidth: LOOKS[look].width ?? 2,
    borderJoinStyle: 'round',
    pointStyle: LOOKS[look].shape,
    pointRadius: dots ? points.map(({radius}) => radius ?? 3) : 0,
    pointHoverRadius: look === 'guide' ? 0 : 4,
    clip: 7,
  };
}

function paint(chart) {
  for (const dataset of chart.data.datasets) {
    dataset.borderColor = dataset.backgroundColor = themeColour(LOOKS[dataset.look].colour);
  }
  for (const scale of Object.values(chart.options.scales)) {
    scale.ticks.color = scale.title.color = themeColour('--muted');
    scale.grid.color = themeColour('--line');
  }
  chart.update();
}

function pixelOf(scale, value) {
  return scale.getPixelForValue(Math.min(Math.max(value, scale.min), scale.max));
}

function drawDot({ctx, scales}, {x, y, look}) {
  ctx.fillStyle = themeColour(LOOKS[look].colour);
  ctx.strokeStyle = themeColour('--card');
  const style = {pointStyle: LOOKS[look].shape, radius: 7, borderWidth: 2};
  ctx.lineWidth = style.borderWidth;
  Chart.helpers.drawPoint(ctx, style, pixelOf(scales.x, x), pixelOf(scales.y, y));
}

// A line at the threshold, with what is not accepted faded.
function drawCut({ctx, scales, chartArea: {left, top, height}}, {x}) {
  const pixel = pixelOf(scales.x, x);
  ctx.fillStyle = themeColour('--card');
  ctx.globalAlpha = FADED;
  ctx.fillRect(left, top - 2, pixel - left, height + 4);
  ctx.globalAlpha = 1;
  ctx.fillStyle = themeColour('--ink');
  ctx.fillRect(pixel - 0.75, top, 1.5, height);
}

function drawBand({ctx, scales, chartArea: {top, height}}, {from, to}) {
  const [left, right] = [from, to].map((x) => pixelOf(scales.x, x));
  ctx.fillStyle = `rgb(${themeColour('--orange-rgb')} / 0.2)`;
  ctx.fillRect(left, top, right - left, height);
}

const marksPlugin = {
  id: 'marks',
  beforeDatasetsDraw(chart) {
    for (const band of chart.bands ?? []) drawBand(chart, band);
  },
  afterDatasetsDraw(chart) {
    chart.ctx.save();
    for (const mark of chart.marks?.() ?? []) {
      if (!('y' in mark)) drawCut(chart, mark);
      else if (known(mark.y)) drawDot(chart, mark);
    }
    chart.ctx.restore();
  },
};

function tooltipOptions(describe) {
  return {
    enabled: Boolean(describe),
    displayColors: false,
    filter: (item, index) => index === 0 && item.dataset.look !== 'guide',
    callbacks: {title: () => '', label: (item) => describe(item.raw, item.dataset.label)},
  };
}

// `pick` gets a function that says how many pixels a point of the data is from the pointer.
function followPointer(chart, pick) {
  const {canvas} = chart;
  const point = (event) => pick(({x, y}) => Math.hypot(
      pixelOf(chart.scales.x, x) - event.offsetX,
      y === undefined ? 0 : pixelOf(chart.scales.y, y) - event.offsetY));
  canvas.classList.add('draggable');
  canvas.addEventListener('click', point);
  canvas.addEventListener('pointermove', (event) => {
    if (event.buttons === 1 && event.pointerType !== 'touch') point(event);  // A finger scrolls.
  });
}

// A titled chart. `marks` returns the dots ({x, y, look}) and cuts ({x}) to draw over the series,
// again whenever one of the models in `follows` moves. `describe` gives a point's tooltip.
// `bands` are shaded ranges of x ({from, to, label}).
/**
 * @param {{title?: string, caption?: any, x?: any, y?: any, series?: any[], marks?: () => any[],
 *     follows?: any[], pick?: Function, describe?: Function, bands?: any[]}} options
 */
function plot({title, caption, x, y, series, marks, follows = [], pick, describe, bands = []}) {
  const canvas = withAttributes(
      el('canvas'), {role: 'img', 'aria-label': `${title}: ${y.title} against ${x.title}`});
  const legend = series.filter(({label}) => label).map(
      ({look, label, bars}) => legendEntry(bars ? `${look}.block` : look, label));
  if (bands.length > 0) legend.push(legendEntry('second.block.band', bands[0].label));
  const figure = el('figure.card',
      el('figcaption', el('h3', title), el('p', caption)),
      el('div.legend', legend), el('div.canvas', canvas));
  // A chart takes its size from the page, so it waits until the caller has put the figure there.
  queueMicrotask(() => {
    const chart = new Chart(canvas, {
      type: 'line',
      data: {datasets: series.map(datasetOptions)},
      plugins: [marksPlugin],
      options: {
        animation: false,
        maintainAspectRatio: false,
        devicePixelRatio: Math.max(devicePixelRatio, 2),  // Sharp on paper too.
        events: describe ? Chart.defaults.events : [],
        interaction: {mode: 'nearest', intersect: false},
        layout: {padding: {top: 8, right: 8}},
        scales: {x: scaleOptions(x), y: scaleOptions(y)},
        plugins: {legend: {display: false}, tooltip: tooltipOptions(describe)},
      },
    });
    Object.assign(chart, {marks, bands});
    charts.add(chart);
    paint(chart);
    for (const model of follows) model.onSelect(() => chart.draw());
    if (pick) followPointer(chart, pick);
  });
  return figure;
}

// The card of a chart that cannot be drawn.
function missingPlot(title, ...reason) {
  return el('figure.card.missing', el('figcaption', el('h3', title)), note(reason));
}

// Frees the charts inside an element that is about to be emptied.
function discardPlots(element) {
  for (const chart of charts) {
    if (element.contains(chart.canvas) && charts.delete(chart)) chart.destroy();
  }
}

// A canvas knows nothing of stylesheets, so it is drawn anew for each theme and for paper.
function keepPlotsInTheme() {
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.font.size = 11;
  const dark = matchMedia('(prefers-color-scheme: dark)');
  dark.addEventListener('change', () => charts.forEach(paint));
  for (const [event, size] of Object.entries({beforeprint: PRINT_SIZE, afterprint: []})) {
    addEventListener(event, () => {
      document.documentElement.classList.toggle('paper', event === 'beforeprint');
      for (const chart of charts) {
        paint(chart);
        chart.resize(...size);
      }
    });
  }
}
