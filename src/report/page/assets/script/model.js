// One model's results, and which of its stops is chosen. A stop is a threshold with the four counts
// that the engine found there; stops run from the lowest threshold to the highest.

function withRates({tp, fp, tn, fn}) {
  return {
    tp,
    fp,
    tn,
    fn,
    accepted: tp + fp,
    precision: tp / (tp + fp),
    risk: fp / (tp + fp),
    recall: tp / (tp + fn),
    f1: 2 * tp / (2 * tp + fp + fn),
    fallout: fp / (fp + tn),
    coverage: (tp + fp) / (tp + fp + tn + fn),
  };
}

function readStops({threshold, tp, fp, tn, fn}) {
  return threshold.map((text, i) => ({
    text,
    threshold: Number(text.replace('inf', 'Infinity')),
    ...withRates({tp: tp[i], fp: fp[i], tn: tn[i], fn: fn[i]}),
  }));
}

// What each view calls its rows, and those on either side of the threshold. To "accept" a row that
// may be a fraud would be read as letting it pass.
const VIEW_WORDS = {
  top1: {positiveWord: 'right', negativeWord: 'wrong', acceptedWord: 'accepted',
         heldWord: 'held back', unit: 'rows', coverageWord: 'Coverage', recallWord: 'Right kept'},
  class: {positiveWord: 'positive', negativeWord: 'negative', acceptedWord: 'flagged',
          heldWord: 'not flagged', unit: 'rows', coverageWord: 'Flagged', recallWord: 'Recall'},
  tags: {positiveWord: 'true', negativeWord: 'false', acceptedWord: 'given',
         heldWord: 'not given', unit: 'tags', coverageWord: 'Given', recallWord: 'Recall'},
};

// The index of the item at the least distance, or -1 where none has a distance.
function nearest(items, distance) {
  let best = -1;
  let least = Infinity;
  items.forEach((item, index) => {
    const apart = distance(item);
    if (apart < least) [best, least] = [index, apart];
  });
  return best;
}

class Model {
  // `letter` is 'A' or 'B' in a comparison, and otherwise empty.
  constructor(data, letter) {
    Object.assign(this, data);
    this.name = data.name;
    this.evaluation = data.evaluation;
    this.counted_stops = data.counted_stops;
    this.letter = letter;
    this.look = letter === 'B' ? 'second' : 'first';
    this.stops = data.stops ? readStops(data.stops) : [];
    this.hasScores = this.stops.length > 0;
    this.view = this.evaluation.multilabel ? 'tags' : this.evaluation.view;
    Object.assign(this, VIEW_WORDS[this.view]);
    this.canGuarantee = !data.weighted && !data.related && !data.unanswered && this.view !== 'tags';
    this.listeners = [];
    this.index = data.start;
  }

  // The stop at which classes and slices are counted: the chosen one, unless the rows were reduced
  // to a summary, which has their counts only at some.
  get countedIndex() {
    const counted = this.counted_stops;
    return counted ? counted[nearest(counted, (index) => Math.abs(index - this.index))] : this.index;
  }

  // The counts and rates of a class or a slice there.
  partAtThreshold({positives, rows, steps}) {
    const lowest = this.countedIndex;
    let [tp, fp] = [0, 0];
    for (let i = 0; steps[i] >= lowest; i += 3) [tp, fp] = [tp + steps[i + 1], fp + steps[i + 2]];
    return withRates(
        {tp, fp, fn: Math.max(positives - tp, 0), tn: Math.max(rows - positives - fp, 0)});
  }

  get stop() {
    return this.stops[this.index];
  }

  indexNear(threshold) {
    return nearest(this.stops, (stop) => Math.abs(stop.threshold - threshold));
  }

  // The stop that accepts the most rows at this precision, or -1.
  indexReaching(precision) {
    return this.stops.findIndex((stop) => stop.precision >= precision);
  }

  select(index) {
    if (index >= 0) this.index = index;
    for (const listener of this.listeners) listener(this.stop);
  }

  onSelect(listener) {
    this.listeners.push(listener);
  }

  // A label that says, in a comparison, whose it is.
  own(label) {
    return this.letter ? `${label}, ${this.letter}` : label;
  }

  // The model's line and name in a comparison; otherwise nothing.
  badge() {
    return this.letter ? legendEntry(this.look, `${this.letter}: `, userText(this.name)) : null;
  }
}

// What `build` makes of each model; in a comparison side by side, each under its name.
function forEachModel(models, build) {
  if (models.length === 1) return build(models[0]);
  return el('div.pair', models.map((model) => el('div', el('h3', model.badge()), build(model))));
}
