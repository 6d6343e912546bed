// The charts on which the threshold moves.

const DIAGONAL = {look: 'guide', points: [{x: 0, y: 0}, {x: 1, y: 1}]};

const drawable = ({x, y}) => known(x) && known(y);

function areaCaption(models, key) {
  const areas = models.map(({letter, evaluation}) =>
      figureText(evaluation, key) + (letter && `\u00a0for\u00a0${letter}`));
  return `${figureName(key, models[0].view)}: ${areas.join(', ')}.`;
}

// One rate against another, with a line for each model. `pointOf` places a stop.
function tradeOffPlot(models, {pointOf, stepped = '', guides = [], ...options}) {
  const lines = models.map((model) => ({
    look: model.look,
    label: model.letter,
    points: model.stops.map(pointOf).filter(drawable),
    stepped: stepped || false,
  }));
  // The accepted rows end at the left edge, which a curve reaches even if no stop lies there.
  for (const {points} of lines) points.push({x: 0, y: stepped ? points.at(-1).y : 0});
  const pick = (distance) => {
    const found = models.map((model) => {
      const index = nearest(model.stops, (stop) => distance(pointOf(stop)));
      return {model, index, apart: distance(pointOf(model.stops[index]))};
    });
    const {model, index} = found[nearest(found, ({apart}) => apart)];
    model.select(index);
  };
  const marks = () => models.map(({stop, look}) => ({...pointOf(stop), look}));
  return plot({...options, series: [...lines, ...guides], follows: models, marks, pick});
}

function precisionRecallPlot(models) {
  const title = 'Precision and recall';
  const [{positiveWord}] = models;
  const drawn = models.filter((model) => known(model.stop.recall));
  if (drawn.length === 0) return missingPlot(title, `No curve: no row is ${positiveWord}.`);
  return tradeOffPlot(drawn, {
    title,
    caption: `Higher is better. ${areaCaption(drawn, 'average_precision')}`,
    x: wholeScale(models[0].recallWord),
    y: upperScale('Precision'),
    pointOf: ({recall, precision}) => ({x: recall, y: precision}),
    stepped: 'before',
  });
}

function riskPlot(models) {
  return tradeOffPlot(models, {
    title: 'Risk and coverage',
    caption: `The share of accepted rows that are ${models[0].negativeWord}.`,
    x: wholeScale('Coverage'),
    y: {title: 'Risk', min: 0, suggestedMax: 0.01},
    pointOf: ({coverage, risk}) => ({x: coverage, y: risk}),
    stepped: 'before',
  });
}

function rocPlot(models) {
  const [{positiveWord, negativeWord}] = models;
  const drawn = models.filter(({stop}) => known(stop.recall) && known(stop.fallout));
  if (drawn.length === 0) {
    return missingPlot('ROC', `No curve: it takes both ${positiveWord} and ${negativeWord} rows.`);
  }
  return tradeOffPlot(drawn, {
    title: 'ROC',
    caption: `The diagonal is chance. ${areaCaption(drawn, 'roc_auc')}`,
    x: wholeScale('False positive rate'),
    y: wholeScale(models[0].recallWord),
    pointOf: ({fallout, recall}) => ({x: fallout, y: recall}),
    guides: [DIAGONAL],
  });
}

// A chart whose x is the model's score, cut at the threshold. `dots` are the marks beside the cut.
function scorePlot(model, {title, xTitle, dots = () => [], ...options}) {
  const place = (stop) => ({x: positionOf(model, stop.threshold)});
  return plot({
    ...options,
    title: model.own(title),
    x: scoreScale(model, xTitle),
    follows: [model],
    marks: () => [place(model.stop), ...dots()],
    pick: (distance) => model.select(nearest(model.stops, (stop) => distance(place(stop)))),
  });
}

function ratesPlot(model) {
  const rates = [['precision', 'first'], ['recall', 'second']];
  const pointOf = (stop, key) => ({x: positionOf(model, stop.threshold), y: stop[key]});
  return scorePlot(model, {
    title: 'At each threshold',
    caption: 'Raising it gives up recall for precision.',
    xTitle: 'Threshold',
    y: upperScale('Share'),
    series: rates.map(([key, look]) => ({
      look,
      label: key === 'recall' ? model.recallWord : 'Precision',
      points: model.stops.map((stop) => pointOf(stop, key)).filter(drawable),
      stepped: 'after',
    })),
    dots: () => rates.map(([key, look]) => ({...pointOf(model.stop, key), look})),
  });
}

// Each kind of row is scaled to its own total, or the rarer kind would not be seen.
function histogramPlot(model) {
  const {axis: {lower, upper}, histogram, stop, positiveWord, negativeWord} = model;
  const bars = (counts, total) => counts.map((rows, bin) => ({
    x: lower + (upper - lower) * (bin + 0.5) / counts.length,
    y: rows === 0 ? 0 : rows / total,
    rows,
  }));
  const score = model.evaluation.view === 'top1' && !model.raw ? 'Confidence' : 'Score';
  return scorePlot(model, {
    title: `${score} of ${positiveWord} and ${negativeWord} ${model.unit}`,
    caption: 'The less they overlap, the better.',
    xTitle: score,
    y: {title: 'Share of its kind', format: (share) => plainPercent(Math.abs(share))},
    series: [
      {look: 'first', label: `${capitalised(positiveWord)}, above`, bars: true,
       points: bars(histogram.positives, stop.tp + stop.fn)},
      {look: 'second', label: `${capitalised(negativeWord)}, below`, bars: true,
       points: bars(histogram.negatives, -(stop.fp + stop.tn))},
    ],
    describe: ({rows, y}) => `${count(rows)} ${y < 0 ? negativeWord : positiveWord}`,
  });
}

// A bin of few rows says little, so its dot is small.
function reliabilityPoints(bins) {
  const most = Math.max(...bins.map(([, , rows]) => rows));
  return bins.map(([x, y, rows]) => ({x, y, rows, radius: 1 + 4 * Math.cbrt(rows / most)}));
}

function reliabilityPlot(models) {
  const title = 'Reliability';
  const drawn = models.filter(({reliability}) => reliability);
  if (drawn.length === 0) return missingPlot(title, 'None: raw scores are not probabilities.');
  const lines = drawn.map(({look, letter, reliability}) => (
      {look, label: letter, dots: true, points: reliabilityPoints(reliability)}));
  const [{view, positiveWord}] = models;
  const [claimed, found] =
      view === 'top1' ? ['Confidence', 'Accuracy'] : ['Score', `Share ${positiveWord}`];
  // The scores of a rare class may all be low.
  const highest = Math.max(...lines.flatMap(({points}) => points.flatMap(({x, y}) => [x, y])));
  const max = view === 'top1' ? 1 : [0.01, 0.05, 0.1, 0.25, 0.5].find((end) => end >= highest) ?? 1;
  return plot({
    title,
    caption: view === 'top1' ? 'Below the diagonal is overconfident. Larger dots hold more rows.' :
        `On the diagonal, a score is the chance of being ${positiveWord}. Below it, scores run high.`,
    x: {title: view === 'top1' ? 'Confidence in the answer' : claimed, min: 0, max, format: plain},
    y: {title: found, min: 0, max},
    series: [...lines, {look: 'guide', points: [{x: 0, y: 0}, {x: max, y: max}]}],
    follows: models,
    marks: () => (models.length === 1 ? [{x: models[0].stop.threshold}] : []),
    describe: ({x, y, rows}) => [`${count(rows)} ${models[0].unit}`,
                                 `${claimed} ${percent(x, 1)}`, `${found} ${percent(y, 1)}`],
  });
}

// Flagging rows at random would find their share of the positives.
function gainPlot(models) {
  const title = 'Found and flagged';
  const drawn = models.filter((model) => known(model.stop.recall));
  if (drawn.length === 0) return missingPlot(title, 'No curve: no row is positive.');
  return tradeOffPlot(drawn, {
    title,
    caption: 'The positives found by flagging the highest scores. The diagonal is chance.',
    x: wholeScale('Rows flagged'),
    y: wholeScale('Recall'),
    pointOf: ({coverage, recall}) => ({x: coverage, y: recall}),
    guides: [DIAGONAL],
  });
}

function curvePlots(models) {
  const [{view}] = models;
  return [
    precisionRecallPlot(models), view === 'top1' && riskPlot(models),
    view === 'class' && gainPlot(models), rocPlot(models), reliabilityPlot(models),
    models.map(ratesPlot), models.map(histogramPlot),
  ];
}
