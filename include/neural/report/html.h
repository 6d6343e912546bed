#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "neural/metrics/comparison.h"
#include "neural/metrics/evaluation.h"
#include "neural/report/gate.h"

namespace neural::report {

// One epoch of training. A figure that is undefined in every epoch gets no line in the charts.
struct HistoryEpoch {
  double loss = metrics::kUndefined;
  double validation_loss = metrics::kUndefined;
  double accuracy = metrics::kUndefined;  // On the training rows.
  double test_accuracy = metrics::kUndefined;
};

struct GreyImage {
  size_t width = 0;
  size_t height = 0;
  std::vector<uint8_t> pixels;  // Row by row from the top; 0 is black and 255 white.
  size_t channels = 1;          // With 3, each pixel has its red, green and blue.
  std::string name;             // Shown with it, such as its file. May be empty.
};

struct ClassWords {
  std::string name;
  std::vector<std::string> words;  // Those that speak most for the class, the strongest first.
};

struct HtmlOptions {
  // What was measured, such as the name of a file or of a data set. May be empty.
  std::string title;

  // Shown under the title: which rows these are, or how the model was made. May be empty.
  std::string description;

  // From the first epoch on; empty leaves the section out.
  std::vector<HistoryEpoch> history;

  // Empty, or the input of each of Evaluation::mistakes, in the same order.
  std::vector<GreyImage> mistake_images;

  // Shown at the top of the page.
  std::vector<Gate::Verdict> gates;

  // Empty, or the text of each of Evaluation::mistakes, in the same order.
  std::vector<std::string> mistake_texts;

  // Empty leaves the section out.
  std::vector<ClassWords> class_words;
};

// One page that holds all that it needs and fetches nothing. Names may hold any bytes: they are
// shown as text. Throws Error for images or texts that do not match the mistakes, and for
// images that do not match their own size.
std::string ToHtml(const metrics::Evaluation& evaluation, const HtmlOptions& options = {});

// The same page with both models overlaid, under the paired tests of their differences.
std::string ToHtml(const metrics::Comparison& comparison);
std::string ToHtml(const metrics::Comparison& comparison, const HtmlOptions& options);

}  // namespace neural::report
