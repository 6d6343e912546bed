#include "train/plan.h"

#include <algorithm>

#include "neural/nn/layers.h"
#include "nn/image/image_layer.h"

namespace neural::train {
namespace {

constexpr size_t kLineFloats = nn::PaddedMatrix::kLine;

// Up to this many weights, each core can cheaply fetch all of a layer in every step.
constexpr size_t kNarrowWeights = 8192;
// The same limit after convolutions. Their output is divided by row, so dividing the next layer by
// panel would move all of it between cores.
constexpr size_t kNarrowWeightsBehindPictures = 65536;

// A thread must have at least this many multiply-adds in a forward pass to be worth waiting for.
constexpr size_t kLeastWorkOfThread = 100'000;

size_t NearestSteps(size_t size, size_t step) { return (size + step / 2) / step; }

// Where part `index` of `parts` nearly equal ones begins, on a multiple of `step`.
size_t EvenCut(size_t size, size_t index, size_t parts, size_t step) {
  return index == parts ? size : std::min(size, NearestSteps(size * index / parts, step) * step);
}

size_t MixingWeights(const nn::Network& network, size_t layer) {
  if (network.layer(layer).IsElementwise()) return 0;
  return network.widths()[layer] * network.widths()[layer + 1];
}

// Cuts `part` into tiles that are small enough, and adds them as copies of `update`.
void AddUpdateTiles(UpdateTile update, nn::Tile part, size_t panel_width,
                    std::vector<UpdateTile>& updates) {
  const size_t columns = UpdateTile::kMostColumns / panel_width * panel_width;
  for (size_t column = part.column_begin; column < part.column_end; column += columns) {
    for (size_t row = part.row_begin; row < part.row_end; row += UpdateTile::kMostRows) {
      update.tile = {row, std::min(row + UpdateTile::kMostRows, part.row_end), column,
                     std::min(column + columns, part.column_end)};
      updates.push_back(update);
    }
  }
}

std::vector<std::vector<UpdateTile>> PlanUpdates(nn::Network& network, size_t threads) {
  std::vector<std::vector<UpdateTile>> updates(threads);
  size_t parameter = 0;
  for (size_t layer = 0; layer < network.layer_count(); ++layer) {
    const std::span<nn::Parameter> parameters = network.layer(layer).Parameters();
    const bool is_linear = dynamic_cast<const nn::Linear*>(&network.layer(layer)) != nullptr;
    for (size_t index = 0; index < parameters.size(); ++index, ++parameter) {
      if (!parameters[index].optimized) continue;
      const PanelView<float> values = parameters[index].values.view();
      const Tiling tiling = Tiling::ByPanels(values.columns(), threads);
      // A Linear's rows are its inputs, which the layer before left in each core panel by panel.
      const size_t panel = nn::PanelMatrix::PanelWidth(values.rows());
      const bool follows_panels =
          is_linear && NearestSteps(values.rows(), panel) % tiling.parts() == 0;
      for (size_t part = 0; part < tiling.parts(); ++part) {
        AddUpdateTiles({layer, index, parameter, is_linear && index == 0},
                       tiling.Part(part, values.rows(), follows_panels ? panel : kLineFloats),
                       nn::PanelMatrix::PanelWidth(values.columns()), updates[part]);
      }
    }
  }
  return updates;
}

size_t UsefulThreads(const nn::Network& network, size_t batch_size, size_t most_threads) {
  size_t weights = 0;
  for (size_t i = 0; i < network.layer_count(); ++i) weights += MixingWeights(network, i);
  return std::clamp<size_t>(weights * batch_size / kLeastWorkOfThread, 1, most_threads);
}

// After the last layer for pictures and the elementwise ones that follow it.
size_t EndOfImageLayers(const nn::Network& network) {
  size_t end = 0;
  for (size_t i = 0; i < network.layer_count(); ++i) {
    const bool follows = i > 0 && i == end && network.layer(i).IsElementwise();
    if (follows || nn::ImageLayer::Of(network.layer(i)) != nullptr) end = i + 1;
  }
  return end;
}

// Where each core reads only the panel that it wrote, even and odd panels go to separate copies of
// the matrix. One core's prefetcher then cannot take the cache lines that its neighbour is writing.
void PlanCopies(nn::Network& network, Plan& plan) {
  constexpr size_t kShared = 1;
  constexpr size_t kEvenAndOdd = 2;
  const auto reads_own_panel = [&](size_t layer) {
    return layer >= plan.image_end && layer < plan.narrow_begin &&
           network.layer(layer).IsElementwise() && network.layer(layer).Parameters().empty();
  };
  // A first layer has no input gradient to compute. A Linear then reads its output's gradient only
  // for its weights, panel by panel. A user's own layer makes no such promise.
  const bool starts_with_wide_linear =
      plan.narrow_begin > 0 && dynamic_cast<const nn::Linear*>(&network.layer(0)) != nullptr;
  for (size_t layer = 0; layer < network.layer_count(); ++layer) {
    const bool is_written_by_loss = layer + 1 == network.layer_count();
    const bool gradient_stays = reads_own_panel(layer) || (layer == 0 && starts_with_wide_linear);
    plan.output_copies.push_back(reads_own_panel(layer + 1) ? kEvenAndOdd : kShared);
    plan.gradient_copies.push_back(gradient_stays && !is_written_by_loss ? kEvenAndOdd : kShared);
  }
}

}  // namespace

Tiling Tiling::ByPanels(size_t columns, size_t most_parts) {
  const size_t most_panels = NearestSteps(columns, nn::PanelMatrix::PanelWidth(columns));
  Tiling best = ByRows(columns, most_parts);
  for (size_t panels = 2; panels <= std::min(most_parts, most_panels); ++panels) {
    const Tiling tiling(columns, panels, most_parts / panels);
    if (tiling.parts() * 4 >= most_parts * 3) best = tiling;
  }
  return best;
}

nn::Tile Tiling::Part(size_t index, size_t rows, size_t row_step) const {
  const size_t panel = PanelOf(index);
  const size_t band = index % bands_;
  const size_t width = nn::PanelMatrix::PanelWidth(columns_);
  return {EvenCut(rows, band, bands_, row_step), EvenCut(rows, band + 1, bands_, row_step),
          EvenCut(columns_, panel, panels_, width), EvenCut(columns_, panel + 1, panels_, width)};
}

Plan::Plan(nn::Network& network, size_t batch_size, bool cheap_rows, size_t most_threads)
    : threads(UsefulThreads(network, batch_size, most_threads)),
      image_end(EndOfImageLayers(network)),
      by_rows(Tiling::ByRows(network.inputs(), std::min(threads, batch_size))),
      load(by_rows),
      narrow_begin(image_end),
      updates(PlanUpdates(network, threads)) {
  const size_t layers = network.layer_count();
  const auto elementwise = [&](size_t layer) { return network.layer(layer).IsElementwise(); };
  size_t wide_end = layers;
  const size_t narrow = image_end > 0 ? kNarrowWeightsBehindPictures : kNarrowWeights;
  while (wide_end > image_end && MixingWeights(network, wide_end - 1) <= narrow) --wide_end;

  // Each stage is one layer and the elementwise ones that come next in its direction.
  while (narrow_begin < wide_end) {
    const size_t begin = narrow_begin++;
    while (narrow_begin < layers && elementwise(narrow_begin)) ++narrow_begin;
    forward.push_back(
        {begin, narrow_begin, Tiling::ByPanels(network.widths()[begin + 1], threads)});
  }
  if (cheap_rows && image_end == 0 && !forward.empty() && !elementwise(0)) {
    load = forward.front().tiling;
    loads_in_forward = true;
  }

  // The first layer that learns needs no gradient of its input.
  while (first_learner < layers && network.layer(first_learner).Parameters().empty()) {
    ++first_learner;
  }
  const size_t lowest = std::clamp(first_learner + 1, image_end, layers);
  // The backward pass into a wide layer is divided by panel, so that each core finds its own
  // outputs.
  narrow_backward_begin =
      std::max(forward.empty() ? 0 : std::min(narrow_begin + 1, layers), lowest);
  for (size_t end = narrow_backward_begin; end > lowest;) {
    size_t begin = end - 1;
    while (begin > lowest && elementwise(begin - 1)) --begin;
    backward.push_back({begin, end, Tiling::ByPanels(network.widths()[begin], threads)});
    end = begin;
  }
  PlanCopies(network, *this);
}

}  // namespace neural::train
