// How loss and accuracy moved during training.

const MOST_EPOCHS_DOTTED = 30;

function historyPlot(history, {title, caption, y = {}, format, lines}) {
  const series = lines.map(([key, label], index) => ({
    look: index === 0 ? 'first' : 'second',
    label,
    dots: history.length <= MOST_EPOCHS_DOTTED,
    points: history.map((epoch, before) => ({x: before + 1, y: epoch[key]})).filter(drawable),
  })).filter(({points}) => points.length > 0);
  return series.length > 0 && plot({
    title,
    caption,
    x: {title: 'Epoch', format: plain, whole: true, min: 1, max: Math.max(history.length, 2)},
    y: {title, ...y},
    series,
    describe: (point, label) => `${label}, epoch ${point.x}: ${format(point.y)}`,
  });
}

function historySection(history) {
  return section('history', 'Training', el('div.plots',
      historyPlot(history, {
        title: 'Loss',
        caption: 'Cross-entropy, the mean of each epoch.',
        y: {format: plain, min: 0},
        format: decimal,
        lines: [['loss', 'Training rows'], ['validation_loss', 'Validation rows']],
      }),
      historyPlot(history, {
        title: 'Accuracy',
        caption: 'On the training rows it is a running figure.',
        format: percent,
        lines: [['accuracy', 'Training rows'], ['test_accuracy', 'Test rows']],
      })));
}
