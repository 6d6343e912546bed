#include "read/arrow/arrow_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text.h"
#include "neural/core/error.h"
#include "read/arrow/arrow_values.h"
#include "read/arrow/nested_values.h"
#include "read/bytes/input_limits.h"
#include "read/json/json_rows.h"
#include "read/table/score_list.h"
#include "read/table/unreadable.h"

namespace neural::io {
namespace {

// pandas' index has no name in a CSV file either.
std::string ArrowColumnName(std::string_view name) {
  return name.starts_with("__index_level_") ? "" : std::string(Trimmed(name));
}

using SharedBatch = std::shared_ptr<ArrowOwner<ArrowArray>>;

// A struct or a map may hold columns that are needed, though it is not.
bool MayHoldColumns(const ArrowValues& values) {
  return values.is_nested() && values.kind() != ArrowType::Kind::kList && !HoldsNumberLists(values);
}

// Copies some rows of a record batch into a table, whose memory it uses again. Plain doubles
// are not copied: their columns share the batch.
class ArrowCopier {
 public:
  ArrowCopier(int64_t begin, int64_t end, const SharedBatch& owner, const ColumnChoice& choice,
              Table& table)
      : begin_(begin), end_(end), owner_(owner), choice_(choice), table_(table) {}

  void Copy(const ArrowValues& batch) {
    table_.is_sparse = false;
    for (const ArrowValues& values : batch.children()) {
      const std::string name = ArrowColumnName(values.name());
      const ColumnUse use = choice_(name, filled_);
      const bool has_numbers = HoldsNumberLists(values);
      if (MayHoldColumns(values) ||
          (values.is_nested() && !has_numbers && use != ColumnUse::kNone)) {
        CopyAsJson(values, name);
        continue;
      }
      Column& column = NextColumn();
      column.Clear();
      column.name = name;
      column.type = values.float_type().value_or(ScoreType::kFloat64);
      column.decimal_mark = DecimalMark::kPoint;
      if (use == ColumnUse::kNone) continue;
      has_numbers ? CopyLists(values, use, column) : CopyScalars(values, column);
    }
    table_.columns.resize(filled_);
  }

 private:
  Column& NextColumn() {
    if (filled_ == table_.columns.size()) table_.columns.emplace_back();
    return table_.columns[filled_++];
  }

  void CopyScalars(const ArrowValues& values, Column& column) {
    if (const double* numbers = values.PlainDoubles()) {
      return column.Share({owner_, numbers + begin_}, end_ - begin_);
    }
    numbers_.resize(end_ - begin_);
    if (values.WidenPlainNumbers(begin_, numbers_)) return column.AddRows(numbers_, 1);
    const bool holds_numbers = values.holds_numbers();
    const bool holds_floats = values.kind() == ArrowType::Kind::kFloat;
    for (int64_t row = begin_; row < end_; ++row) {
      if (values.IsNull(row)) {
        column.AddNumber(kNoNumber);
      } else if (!holds_numbers) {
        lists_.AddCell(Trimmed(values.Text(row, text_)), column);
      } else if (const double number = values.Number(row);
                 holds_floats || std::abs(number) < 0x1p53) {
        column.AddNumber(number);
      } else {
        column.AddWord(values.Text(row, text_));  // An id, which a double would round.
      }
    }
  }

  void CopyLists(const ArrowValues& values, ColumnUse use, Column& column) {
    for (int64_t row = begin_; row < end_; ++row) {
      if (values.IsNull(row)) {
        column.AddNumber(kNoNumber);
        continue;
      }
      text_.clear();
      if (use == ColumnUse::kText) AppendAsJson(values, row, text_);
      if (ReadNumberList(values, row, numbers_)) {
        column.AddList(numbers_, {}, text_);
      } else {
        column.AddWord(text_.empty() ? UnreadableWord("a sparse vector that is too long") : text_);
      }
    }
  }

  // The JSON reader knows which values are scores by class, and which become "outer.inner".
  void CopyAsJson(const ArrowValues& values, const std::string& name) {
    Table nested{.source = table_.source, .unit = table_.unit};
    const ColumnChoice choice = [this](std::string_view inner, size_t position) {
      return choice_(inner, filled_ + position);
    };
    JsonRows rows(nested, choice, std::nullopt);
    for (int64_t row = begin_; row < end_; ++row) {
      rows.BeginRow(table_.lines[row - begin_]);
      if (values.IsNull(row)) continue;
      text_.clear();
      AppendAsJson(values, row, text_);
      if (const auto value = parser_.TryParse(text_)) rows.AddField(name, *value);
    }
    rows.Finish();
    table_.is_sparse = true;
    for (Column& column : nested.columns) {
      column.type = values.float_type().value_or(ScoreType::kFloat64);
      NextColumn() = std::move(column);
    }
  }

  int64_t begin_;
  int64_t end_;
  const SharedBatch& owner_;
  const ColumnChoice& choice_;
  Table& table_;
  size_t filled_ = 0;  // Columns.
  ScoreListParser lists_;
  JsonParser parser_;
  std::string text_;
  std::vector<double> numbers_;
};

class ArrowTable final : public TableSource {
 public:
  ArrowTable(std::string_view name, std::unique_ptr<ArrowStreams> streams)
      : name_(Printable(name)), streams_(std::move(streams)) {}

  std::span<Table> Next(ThreadPool& pool, const ColumnChoice& choice) override {
    if (rows_ == 0 && pool.threads() > 1) streams_->MayUseThread();
    // Here, since a batch that Python lent must not be given back on one of the pool's threads.
    for (Table& table : tables_) table.Clear();
    if (batch_ && taken_ == batch_->length()) ReportUnusedColumns(choice);
    while (!batch_ || taken_ == batch_->length()) {
      if (!NextBatch()) return HeaderIfNoRows();
    }
    const int64_t left = batch_->length() - taken_;
    const int64_t count = std::min(std::ssize(tables_), (left + step_ - 1) / step_);
    pool.ParallelFor(count, [&](size_t i) {
      const int64_t skipped = static_cast<int64_t>(i) * step_;
      const int64_t rows = std::min(step_, left - skipped);
      Table& table = Headed(tables_[i]);
      table.lines.resize(rows);
      std::iota(table.lines.begin(), table.lines.end(), rows_ + skipped + 1);
      const int64_t first = batch_->FieldRow(taken_ + skipped);
      ArrowCopier(first, first + rows, array_, choice, table).Copy(*batch_);
    });
    if (taken_ == 0) names_ = tables_.front().Names();
    taken_ += std::min(left, count * step_);
    rows_ += std::min(left, count * step_);
    return std::span(tables_).first(count);
  }

  double share() const override {
    const auto all = static_cast<double>(streams_->rows());
    return all == 0 ? -1 : static_cast<double>(rows_) / all;
  }

 private:
  void ReportUnusedColumns(const ColumnChoice& choice) {
    const std::span<const ArrowValues> fields = batch_->children();
    // A struct makes several columns, and so moves those after it.
    const bool is_flat = std::ranges::none_of(fields, MayHoldColumns);
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::string name = ArrowColumnName(fields[i].name());
      const size_t position = is_flat ? i : std::ranges::find(names_, name) - names_.begin();
      if (!MayHoldColumns(fields[i]) && choice(name, position) == ColumnUse::kNone)
        streams_->MaySkip(i);
    }
  }

  bool NextBatch() {
    batch_.reset();
    array_ = std::make_shared<ArrowOwner<ArrowArray>>();
    while (!*array_) {
      if (!stream_ && !NextStream()) return false;
      Check(stream_->get_next(&*stream_, array_->Emptied()));
      if (!*array_) stream_.Emptied();
    }
    try {
      batch_.emplace(*schema_, **array_);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", name_, error.cause()));
    }
    taken_ = 0;
    constexpr size_t kValuesInTable = 32'768;
    const size_t width = 1 + CountValues(*batch_) / std::max<int64_t>(1, batch_->length());
    step_ = static_cast<int64_t>(std::max<size_t>(16, kValuesInTable / width));
    return true;
  }

  bool NextStream() {
    if (!streams_->Next(*stream_.Emptied())) return false;
    Check(stream_->get_schema(&*stream_, schema_.Emptied()));
    if (std::string_view(schema_->format) != "+s") {
      throw Error(fmt::format("{} is a single column, not a table.", name_));
    }
    if (std::cmp_greater(schema_->n_children, kMostColumns)) {
      throw Error(fmt::format("{} has over {} columns, which is the limit.", name_,
                              WithCommas(kMostColumns)));
    }
    return true;
  }

  void Check(int status) {
    if (status == 0) return;
    const char* cause = stream_->get_last_error(&*stream_);
    throw Error(fmt::format("{} cannot be read after {} rows: {}", name_, WithCommas(rows_),
                            Printable(cause == nullptr ? "no cause is known." : cause)));
  }

  Table& Headed(Table& table) const {
    table.source = name_;
    table.unit = "row";
    table.has_names = true;
    return table;
  }

  std::span<Table> HeaderIfNoRows() {
    if (rows_ > 0 || !schema_) return {};
    Table& table = Headed(tables_.front());
    for (const ArrowSchema* field : std::span(schema_->children, schema_->n_children)) {
      table.columns.emplace_back().name = ArrowColumnName(field->name ? field->name : "");
    }
    schema_.Emptied();
    return {&table, 1};
  }

  std::string name_;
  std::unique_ptr<ArrowStreams> streams_;
  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  SharedBatch array_;
  std::optional<ArrowValues> batch_;  // Views the two above.
  int64_t taken_ = 0;                 // Of the batch's rows.
  int64_t step_ = 1;                  // The rows of one table.
  int64_t rows_ = 0;
  std::vector<std::string> names_;  // Of the columns that the batch makes.
  std::vector<Table> tables_ = std::vector<Table>(16);
};

}  // namespace

std::unique_ptr<TableSource> OpenArrowTable(std::string_view name,
                                            std::unique_ptr<ArrowStreams> streams) {
  return std::make_unique<ArrowTable>(name, std::move(streams));
}

}  // namespace neural::io
