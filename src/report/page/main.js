// Puts the page together from the data that report/html.cpp wrote into it.

const report = JSON.parse(document.getElementById('data').textContent);
const isComparison = report.models.length > 1;
const reportModels = report.models.map(
    (data, side) => new Model(data, isComparison ? 'AB'[side] : ''));

keepPlotsInTheme();
fill(document.querySelector('main'),
    pageHeader(report, reportModels),
    summarySection(report, reportModels),
    isComparison && differencesSection(report.differences),
    targetsSection(reportModels),
    thresholdSection(reportModels),
    !isComparison && figuresSection(reportModels),
    classesSection(reportModels),
    confusionSection(reportModels),
    slicesSection(reportModels),
    mistakesSection(reportModels),
    report.history?.length > 0 && historySection(report.history));
for (const model of reportModels) {
  if (model.hasScores) model.select(model.index);
}
