// Puts the page together from the data that report/page.cpp wrote into it.

function drawEvaluation(main, report) {
  const isComparison = report.models.length > 1;
  const models = report.models.map(
      (data, side) => new Model(data, isComparison ? 'AB'[side] : ''));
  fill(main,
      pageHeader(report, models),
      summarySection(report, models),
      isComparison && differencesSection(report, models),
      targetsSection(models),
      thresholdSection(models, classesSection(models), slicesSection(models)),
      !isComparison && figuresSection(report, models),
      confusionSection(models),
      mistakesSection(models),
      models[0].class_words?.length > 0 && wordsSection(models[0].class_words),
      report.history?.length > 0 && historySection(report.history));
  for (const model of models) {
    if (model.hasScores) model.select(model.index);
  }
}

const PAGES = {evaluation: drawEvaluation, audit: drawAudit, decision: drawDecision};

const pageData = JSON.parse(document.getElementById('data').textContent);
keepPlotsInTheme();
PAGES[pageData.page ?? 'evaluation'](document.querySelector('main'), pageData);
document.querySelector('header .facts').append(' · ', fact(`made on ${pageData.made_on}`));
