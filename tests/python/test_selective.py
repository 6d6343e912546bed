"""SelectiveClassifier as a wrapper, and its holdout where rows are related."""

import warnings

import neural
import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, GroupKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import LinearSVC


@pytest.fixture
def rows():
    return make_classification(2400, n_informative=5, class_sep=1.5, random_state=0)


class Recorder(ClassifierMixin, BaseEstimator):
    def fit(self, X, y, sample_weight=None, groups=None, note=None):
        self.seen_ = X, sample_weight, groups, note
        self.model_ = LogisticRegression().fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X):
        return self.model_.predict(X)

    def predict_proba(self, X):
        return self.model_.predict_proba(X)


@pytest.mark.parametrize("routes", [False, True])
def test_metadata_reaches_the_estimator_for_its_own_rows(rows, routes):
    X, y = rows
    with sklearn.config_context(enable_metadata_routing=routes):
        inner = Recorder()
        if routes:
            inner.set_fit_request(sample_weight=True, groups=True, note=True)
        selective = neural.SelectiveClassifier(inner, 0.8)
        selective.fit(X, y, sample_weight=abs(X[:, 0]), groups=np.arange(2400) // 3, note="kept")
    fitted_on, weights, groups, note = selective.estimator_.seen_
    assert list(weights) == list(abs(fitted_on[:, 0])) and note == "kept"
    assert set(np.unique(groups, return_counts=True)[1]) == {3} and len(groups) == 1800


def test_groups_reach_the_folds_of_a_search_and_steps_get_their_parameters(rows):
    X, y = rows
    steps = make_pipeline(StandardScaler(), LogisticRegression())
    search = GridSearchCV(steps, {"logisticregression__C": [1]}, cv=GroupKFold(2))
    selective = neural.SelectiveClassifier(search, 0.8)
    selective.fit(X, y, groups=np.arange(2400) // 2, logisticregression__sample_weight=1 + 9 * y)
    assert selective.predict(X).mean() > steps.fit(X, y).predict(X).mean() + 0.02


def test_the_promise_is_about_the_estimators_own_answers(rows):
    X, y = rows
    shifted = FixedThresholdClassifier(LogisticRegression(), threshold=0.97)
    selective = neural.SelectiveClassifier(shifted, 0.9).fit(X[:1600], y[:1600])
    answers = selective.predict(X[1600:])
    assert list(answers) == list(selective.estimator_.predict(X[1600:]))
    assert (answers != selective.predict_proba(X[1600:]).argmax(axis=1)).mean() > 0.05
    accepted = selective.decide(X[1600:]) == "accept"
    assert accepted.mean() > 0.4 and (answers == y[1600:])[accepted].mean() >= 0.9


def test_it_has_the_methods_that_the_estimator_has(rows):
    X, y = rows
    selective = neural.SelectiveClassifier(LinearSVC(), 0.8).fit(X, y)
    assert list(selective.decision_function(X)) == list(selective.estimator_.decision_function(X))
    assert not hasattr(selective, "predict_proba")
    assert not hasattr(neural.SelectiveClassifier(KNeighborsClassifier()), "decision_function")


@pytest.mark.parametrize("owners", [False, True])
def test_decisions_can_be_audited(rows, owners):
    X, y = pd.DataFrame(rows[0]).add_prefix("x"), rows[1]
    X = X.assign(user=X.index // 2 / 1000) if owners else X
    selective = neural.SelectiveClassifier(LogisticRegression(), 0.85).fit(X, y)
    log = selective.decide(X, audit=0.5, seed=1).to_frame()
    assert list(log.decision) == list(selective.decide(X))
    assert 0.2 < log.audit.mean() < 0.55
    assert selective.policy_.audit(log.assign(label=1 - y)).alarm
    assert not selective.policy_.audit(log.assign(label=y)).alarm


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model,
        lambda model: make_pipeline(StandardScaler(), model),
        lambda model: GridSearchCV(make_pipeline(model), {}, cv=2),
    ],
)
def test_the_gate_of_our_own_estimator_is_part_of_the_policy(rows, wrap):
    X, y = rows
    estimator = wrap(neural.MLPClassifier(hidden=(8,), epochs=8))
    selective = neural.SelectiveClassifier(estimator, 0.8).fit(X, y)
    assert (selective.decide(X[:50]) == "accept").mean() > 0.8
    assert set(selective.decide(X[:50] * 1000)) == {"review"}


def coin_flips(kind):
    """Labels that nothing predicts, in rows that give each other away."""
    random = np.random.default_rng(0)
    X, y = random.normal(size=(300, 4)).repeat(6, axis=0), random.integers(2, size=300).repeat(6)
    nearest = KNeighborsClassifier(1)
    if kind == "copies":
        return nearest, X, y
    if kind == "texts":
        texts = [f"word{row // 6}" for row in range(1800)]
        return make_pipeline(CountVectorizer(), MultinomialNB()), texts, y
    if kind == "replies":
        texts = [f"{'Re: ' * (row % 6)}about the word{row // 6} again" for row in range(1800)]
        letters = str.maketrans("0123456789", "abcdefghij")
        texts = [text.translate(letters) for text in texts]
        return make_pipeline(CountVectorizer(), MultinomialNB()), texts, y
    frame = pd.DataFrame(X + random.normal(0, 0.001, X.shape), columns=list("abcd"))
    numbers = make_pipeline(FunctionTransformer(lambda rows: rows[list("abcd")]), nearest)
    if kind == "exports":
        stamped = pd.DataFrame(X, columns=list("abcd")).assign(export=frame.index % 6)
        return numbers, stamped, y
    if kind == "addresses":
        return numbers, frame.assign(email=[f"p{row // 6}@example.org" for row in frame.index]), y
    if kind == "owners":
        return (
            numbers,
            frame.assign(patient=[f"{'pP'[row % 2]}{row // 6}" for row in frame.index]),
            y,
        )
    if kind == "owners in the index":
        return nearest, frame.set_axis(pd.Index(frame.index // 6, name="customer_id")), y
    if kind == "dates in the index":
        return nearest, frame.set_axis(pd.date_range("2020-01-01", periods=1800)), y
    return numbers, frame.assign(day=pd.date_range("2020-01-01", periods=1800)), y


MONTHS = pd.Series(pd.period_range("2020-01", periods=20, freq="M").repeat(100))


@pytest.mark.parametrize(
    "month",
    [
        MONTHS,
        MONTHS.astype("category"),
        MONTHS.astype(str),
        MONTHS.dt.strftime("%b %Y").where(MONTHS.index != 0),
        MONTHS.dt.start_time.dt.strftime("%d/%m/%Y"),
        MONTHS.dt.start_time.dt.strftime("%G-W%V"),
        MONTHS.dt.asfreq("Q"),
        pd.Series(MONTHS.index // 100),
    ],
)
def test_a_model_that_fails_of_late_is_not_certified_however_time_is_spelled(month):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"month": month, "x": random.choice([-1, 1], 2000) + random.random(2000) / 9})
    X["not UTF-8"] = pd.Series(["\udc80"] * 2000, dtype=object)
    y = (X.x > 0) ^ (random.random(2000) < np.where(X.index >= 1700, 0.3, 0))
    model = make_pipeline(make_column_transformer(("passthrough", ["x"])), LogisticRegression())
    assert neural.SelectiveClassifier(model, 0.9, independent=True).fit(X, y).choice_
    with pytest.warns(UserWarning, match="review"):
        assert not neural.SelectiveClassifier(model, 0.9).fit(X, y).choice_


@pytest.mark.parametrize(
    "kind",
    [
        "copies",
        "texts",
        "replies",
        "exports",
        "owners",
        "addresses",
        "dates",
        "owners in the index",
        "dates in the index",
    ],
)
def test_related_rows_do_not_certify_coin_flips(kind):
    estimator, X, y = coin_flips(kind)
    assert neural.SelectiveClassifier(estimator, 0.9, independent=True).fit(X, y).choice_
    with pytest.warns(UserWarning, match="review"):
        assert not neural.SelectiveClassifier(estimator, 0.9).fit(X, y).choice_


def test_certify_sees_an_owner_in_the_index():
    frame = pd.DataFrame({"correct": 1, "confidence": np.linspace(0.5, 1, 3000)})
    assert neural.certify(frame, precision=0.99)
    customers = pd.Index(frame.index // 20, name="customer_id")
    assert not neural.certify(frame.set_axis(customers), precision=0.99)


def test_a_plain_sample_is_split_and_certified_as_independent_rows_are(rows):
    X, y = rows
    for inputs in (X, (X[:, :6] > 0) * 1):
        choices = [
            neural.SelectiveClassifier(LogisticRegression(), coverage=0.5, independent=said)
            .fit(inputs, y)
            .choice_.to_dict()
            for said in (False, True)
        ]
        assert choices[0] == choices[1]


@pytest.mark.parametrize("routes", [False, True])
def test_the_scorer_works_in_a_weighted_search_over_several_metrics(rows, routes):
    X, y = rows
    with sklearn.config_context(enable_metadata_routing=routes), warnings.catch_warnings():
        warnings.simplefilter("error")
        model, accuracy = LogisticRegression(), sklearn.metrics.get_scorer("accuracy")
        if routes:
            model.set_fit_request(sample_weight=True)
            accuracy.set_score_request(sample_weight=True)
        scoring = {"accuracy": accuracy, "coverage": neural.scorer(0.98)}
        scoring["seen"] = neural.scorer(0.98, empirical=True)
        search = GridSearchCV(model, {"C": [1]}, scoring=scoring, refit="coverage", cv=2)
        results = search.fit(X, y, sample_weight=1 + y / 10).cv_results_
    assert 0 < results["mean_test_coverage"][0] < results["mean_test_seen"][0]
