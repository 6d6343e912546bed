#include "model/input/image_table.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "model/input/data_input.h"
#include "read/bytes/input_limits.h"

namespace neural::io {
namespace {

class ImageTable final : public TableSource {
 public:
  ImageTable(data::Dataset images, std::string name)
      : images_(std::move(images)), name_(std::move(name)) {}

  std::span<Table> Next(ThreadPool& /*pool*/, const ColumnChoice& /*choice*/) override {
    if (done_ == images_.rows()) return {};
    table_.Clear();
    table_.source = name_;
    table_.unit = "row";
    table_.columns.resize(2);
    Column& rows = table_.columns[0];
    rows.name = kArrayRows;
    rows.shape = {images_.image_shape()->height, images_.image_shape()->width};
    rows.holds_integers = true;
    table_.columns[1].name = kArrayLabels;
    const size_t end = std::min(images_.rows(), done_ + 1 + kMebibyte / 2 / images_.features());
    std::vector<double> pixels;
    for (; done_ < end; ++done_) {
      pixels.assign(images_.Pixels(done_).begin(), images_.Pixels(done_).end());
      rows.AddRows(pixels, pixels.size());
      table_.columns[1].AddNumber(images_.labels()[done_]);
      table_.lines.push_back(static_cast<int64_t>(done_) + 1);
    }
    return {&table_, 1};
  }

  double share() const override {
    return static_cast<double>(done_) / static_cast<double>(std::max<size_t>(1, images_.rows()));
  }

 private:
  data::Dataset images_;
  std::string name_;
  size_t done_ = 0;
  Table table_;
};

}  // namespace

std::unique_ptr<TableSource> OpenImageTable(data::Dataset images, std::string name) {
  return std::make_unique<ImageTable>(std::move(images), std::move(name));
}

}  // namespace neural::io
