#include <cmath>
#include <vector>

#include "measure/ranking/ranking.h"

namespace neural::metrics {
namespace {

class WeightedRanking final : public Ranking {
 public:
  std::unique_ptr<Ranking> Clone() const override {
    return std::make_unique<WeightedRanking>(*this);
  }

  void Add(const ScoredRows& rows) override {
    ForEachScore(rows.scores, [&](size_t row, double score) {
      const double weight = rows.weights[row];
      if (weight > 0) rows_.push_back({score + 0.0, rows.positive[row] != 0 ? weight : -weight});
    });
  }

  void Merge(const Ranking& other) override {
    const std::vector<Row>& more = dynamic_cast<const WeightedRanking&>(other).rows_;
    rows_.insert(rows_.end(), more.begin(), more.end());
  }

  void Transfer(Archive& archive) override {
    rows_.resize(archive.Count(rows_.size(), sizeof(Row)));
    archive.Bytes(std::span(rows_));
    for (const Row& row : rows_) {
      Archive::Require(!std::isnan(row.score) && std::isfinite(row.signed_weight));
    }
  }

  // Ties go by weight, so that sums do not depend on the order in which rows came.
  void Sort() override {
    std::ranges::sort(rows_, [](const Row& left, const Row& right) {
      return left.score != right.score ? left.score > right.score
                                       : left.signed_weight > right.signed_weight;
    });
  }

  void VisitGroups(const GroupVisitor& visit) const override {
    GroupBuffer buffer(visit);
    for (auto row = rows_.begin(); row != rows_.end();) {
      Group group = {row->score};
      for (; row != rows_.end() && row->score == group.score; ++row) {
        (row->signed_weight > 0 ? group.positives : group.negatives) +=
            std::abs(row->signed_weight);
      }
      buffer.Push(group);
    }
    buffer.Finish();
  }

 private:
  struct Row {
    double score;
    double signed_weight;  // Below zero for a negative row.
  };

  std::vector<Row> rows_;
};

}  // namespace

std::unique_ptr<Ranking> MakeWeightedRanking() { return std::make_unique<WeightedRanking>(); }

}  // namespace neural::metrics
