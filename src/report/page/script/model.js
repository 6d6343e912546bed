// One model's results, and which of its stops is chosen. A stop is a threshold with the four counts
// that the engine found there; stops run from the lowest threshold to the highest.

function readStops({threshold, tp, fp, tn, fn}) {
  return threshold.map((text, i) => ({
    text,
    threshold: Number(text.replace('inf', 'Infinity')),
    tp: tp[i],
    fp: fp[i],
    tn: tn[i],
    fn: fn[i],
    precision: tp[i] / (tp[i] + fp[i]),
    risk: fp[i] / (tp[i] + fp[i]),
    recall: tp[i] / (tp[i] + fn[i]),
    fallout: fp[i] / (fp[i] + tn[i]),
    coverage: (tp[i] + fp[i]) / (tp[i] + fp[i] + tn[i] + fn[i]),
  }));
}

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
    this.letter = letter;
    this.look = letter === 'B' ? 'second' : 'first';
    this.stops = readStops(data.stops);
    this.hasScores = this.stops.length > 0;
    [this.positiveWord, this.negativeWord] =
        this.evaluation.view === 'top1' ? ['right', 'wrong'] : ['positive', 'negative'];
    this.listeners = [];
    this.index = this.raw ? this.stops.length >> 1 : this.indexNear(0.5);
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
