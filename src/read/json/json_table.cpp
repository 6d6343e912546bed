#include "read/json/json_table.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/os/early_loop.h"
#include "read/json/json_rows.h"
#include "read/json/json_splitter.h"

namespace neural::io {
namespace {

class JsonTable final : public TableSource {
 public:
  JsonTable(ByteSource text, const SourceOptions& options)
      : splitter_(std::move(text)), replies_(options.replies) {}

  std::span<Table> Next(ThreadPool& pool, const ColumnChoice& choice) override {
    if (!std::exchange(has_begun_, true)) records_ = splitter_.Next();
    splitting_.Finish(pool);
    share_ = splitter_.source().share();
    if (records_.empty()) return {};
    const std::span<Table> tables = Parse(records_, pool, choice);
    splitting_.Start(pool, 1, [this](size_t) { records_ = splitter_.Next(); });
    return tables;
  }

  double share() const override { return share_; }

 private:
  std::span<Table> Parse(std::span<const JsonRecord> records, ThreadPool& pool,
                         const ColumnChoice& choice) {
    const std::string& name = splitter_.source().name();
    if (records.back().number == 1 && !splitter_.is_array() && splitter_.at_end()) {
      Table& table = tables_[0];
      table.source = name;
      table.unit = "record";
      JsonParser parser;
      const simdjson::dom::element document = parser.Parse(records[0], name);
      if (AddJsonDocument(document, table, choice, replies_)) return {tables_.data(), 1};
    }
    // A line number is no help where all records share one line.
    if (records[0].number == 1)
      by_line_ = records.size() == 1 || records[0].line != records[1].line;

    const size_t pieces = std::clamp<size_t>(records.size() / 64, 1, tables_.size());
    pool.ParallelFor(pieces, [&](size_t piece) {
      Table& table = tables_[piece];
      table.source = name;
      table.unit = by_line_ ? "line" : "record";
      JsonParser parser;
      JsonRows rows(table, choice, replies_);
      const size_t end = records.size() * (piece + 1) / pieces;
      for (size_t i = records.size() * piece / pieces; i < end; ++i) {
        rows.AddRow(parser.Parse(records[i], name), by_line_ ? records[i].line : records[i].number);
      }
      rows.Finish();
    });
    return std::span(tables_).first(pieces);
  }

  JsonSplitter splitter_;
  std::optional<ReplyOptions> replies_;
  bool by_line_ = true;
  std::vector<Table> tables_ = std::vector<Table>(16);
  bool has_begun_ = false;
  double share_ = splitter_.source().share();
  std::span<const JsonRecord> records_;
  EarlyLoop splitting_;  // Cuts the next records while the caller has the tables.
};

}  // namespace

std::unique_ptr<TableSource> OpenJsonTable(ByteSource text, const SourceOptions& options) {
  return std::make_unique<JsonTable>(std::move(text), options);
}

}  // namespace neural::io
