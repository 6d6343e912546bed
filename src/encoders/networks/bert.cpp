#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "encoders/networks/families.h"
#include "encoders/networks/parallel.h"
#include "encoders/tokens/tokenizer.h"

namespace neural::encoders {
namespace {

// Texts go through the layers in packs of about so many tokens, over which the cost of fetching the
// weights is spread.
constexpr size_t kPackTokens = 256;
constexpr size_t kLongestText = 512;

struct BertSettings {
  TransformerShape shape;
  size_t vocabulary = 0;
  size_t positions = 0;
  size_t segment_kinds = 0;
  size_t most_tokens = 256;
  bool lowers_first = false;
  bool takes_first_token = false;  // Otherwise the mean of all.
};

BertSettings ReadBertSettings(EncoderFiles& files) {
  BertSettings settings;
  ReadSettings(files, "config.json", [&settings](const Json& config) {
    ExpectSetting(config, "position_embedding_type", "absolute");
    ExpectSetting(config, "is_decoder", false);
    settings.shape = ShapeOf(config, SizeSetting(config, "intermediate_size", 8192));
    settings.vocabulary = SizeSetting(config, "vocab_size", 2'000'000);
    settings.positions = SizeSetting(config, "max_position_embeddings", 65'536);
    settings.segment_kinds = SizeSetting(config, "type_vocab_size", 64);
    if (settings.positions < 3) throw Error("max_position_embeddings leaves no room for a text.");
  });
  ReadSettings(files, "sentence_bert_config.json", [&settings](const Json& config) {
    if (!config.value("max_seq_length", Json()).is_null()) {
      settings.most_tokens = SizeSetting(config, "max_seq_length", 1'000'000);
    }
    settings.lowers_first = config.value("do_lower_case", false);
  });
  settings.most_tokens =
      std::clamp<size_t>(settings.most_tokens, 3, std::min(settings.positions, kLongestText));
  ReadSettings(files, "1_Pooling/config.json", [&settings](const Json& config) {
    settings.takes_first_token = config.value("pooling_mode_cls_token", false) ||
                                 config.value("pooling_mode", Json()) == "cls";
  });
  return settings;
}

std::unique_ptr<Tokenizer> OpenTokenizer(EncoderFiles& files, size_t vocabulary) {
  for (const auto& way : {std::pair("sentencepiece.bpe.model", &ReadSentencePiece),
                          std::pair("tokenizer.json", &ReadWordPiece)}) {
    if (const std::optional<std::string> bytes = files.Read(way.first)) {
      return NamingEncoderFile(files, way.first, [&] { return way.second(*bytes, vocabulary); });
    }
  }
  throw Error(
      fmt::format("{} has neither tokenizer.json nor sentencepiece.bpe.model.",
                  Printable(files.source())),
      "Save its tokenizer beside it with `save_pretrained`, and give that folder to --encoder.",
      "encoder");
}

// After about how many of `total` tokens each pack ends. Too few for each thread to have a pack are
// one pack, which the threads share.
std::vector<size_t> PackEnds(size_t total, size_t threads) {
  if (total < kPackTokens) return {total};
  const size_t each = (total + threads * kPackTokens - 1) / (threads * kPackTokens);
  // The last pack of each thread is cut up, so that a faster thread waits little for a slower one.
  std::vector<size_t> quarters(each, 4);
  if (threads > 1 && each > 1) {
    quarters.pop_back();
    quarters.insert(quarters.end(), {2, 1, 1});
  }
  std::vector<size_t> ends;
  size_t done = 0;
  for (const size_t size : quarters) {
    for (size_t thread = 0; thread < threads; ++thread) {
      done += size;
      ends.push_back(total * done / (4 * each * threads));
    }
  }
  return ends;
}

class Bert final : public Backbone {
 public:
  Bert(const BertSettings& settings, std::unique_ptr<Tokenizer> tokenizer,
       std::unique_ptr<WeightsFile> file)
      : settings_(settings),
        tokenizer_(std::move(tokenizer)),
        file_(std::move(file)),
        words_(file_->Locate("embeddings.word_embeddings.weight", {settings.vocabulary, width()})),
        positions_(
            file_->Read("embeddings.position_embeddings.weight", {settings.positions, width()})),
        segments_(file_->Read("embeddings.token_type_embeddings.weight",
                              {settings.segment_kinds, width()})),
        norm_(*file_, "embeddings.LayerNorm", width(), settings.shape.epsilon),
        layers_(*file_, settings.shape,
                {.attention = "attention.self.",
                 .attention_norm = "attention.output.LayerNorm",
                 .widen = "intermediate.dense",
                 .narrow = "output.dense",
                 .feed_forward_norm = "output.LayerNorm"}) {}

  size_t width() const override { return settings_.shape.width; }
  size_t picture_side() const override { return 0; }
  std::string preparation() const override {
    return fmt::format("the first {} tokens; {}, at length 1", settings_.most_tokens,
                       settings_.takes_first_token ? "the class token" : "their mean");
  }

  std::vector<uint32_t> TokensOf(std::string_view text) const override {
    return tokenizer_->Tokens(settings_.lowers_first ? Lowercase(text) : text,
                              settings_.most_tokens);
  }

  size_t Embed(std::span<const std::string_view> texts, MatrixView<float> out,
               ThreadPool* pool) const override {
    std::vector<Tokens> tokens(texts.size());
    ForEachTask(pool, texts.size(), [&](size_t i) { tokens[i] = TokensOf(texts[i]); });
    size_t total = 0;
    for (const Tokens& text : tokens) total += text.size();

    const std::vector<size_t> goals = PackEnds(total, ThreadsOf(pool));
    std::vector<size_t> cuts = {0};
    for (size_t i = 0, done = 0; i < tokens.size(); ++i) {
      done += tokens[i].size();
      if (done == total || done >= goals[cuts.size() - 1]) cuts.push_back(i + 1);
    }
    // Threads take the packs in order, so that the small ones come last.
    std::atomic<size_t> next = 0;
    ForEachTask(pool, cuts.size() - 1, [&](size_t /*task*/) {
      const size_t pack = next++;
      const size_t begin = cuts[pack];
      EmbedPack(std::span(tokens).subspan(begin, cuts[pack + 1] - begin),
                out.Rows(begin, cuts[pack + 1]), cuts.size() == 2 ? pool : nullptr);
    });
    return total;
  }

 private:
  using Tokens = std::vector<uint32_t>;

  void EmbedPack(std::span<const Tokens> texts, MatrixView<float> out, ThreadPool* pool) const {
    const size_t columns = width();
    std::vector<size_t> ends;
    for (const Tokens& text : texts) ends.push_back((ends.empty() ? 0 : ends.back()) + text.size());
    Tensor state({ends.back(), columns});
    size_t row = 0;
    for (const Tokens& text : texts) {
      for (size_t position = 0; position < text.size(); ++position) {
        const std::span<float> values = state.view().Row(row++);
        file_->Read(words_, text[position] * columns, values);
        for (size_t i = 0; i < columns; ++i) {
          values[i] = values[i] + segments_[i] + positions_[position * columns + i];
        }
      }
    }
    norm_.Apply(state, state.view());
    layers_.Run(state.view(), ends, pool);
    for (size_t text = 0; text < texts.size(); ++text) {
      const size_t begin = ends[text] - texts[text].size();
      MeanOfRows(state.view().Rows(begin, settings_.takes_first_token ? begin + 1 : ends[text]),
                 out.Row(text));
      double squares = 1e-24;
      for (const double value : out.Row(text)) squares += value * value;
      for (float& value : out.Row(text)) value = static_cast<float>(value / std::sqrt(squares));
    }
  }

  BertSettings settings_;
  std::unique_ptr<Tokenizer> tokenizer_;
  std::unique_ptr<WeightsFile> file_;
  WeightsFile::Place words_;
  std::vector<float> positions_;
  std::vector<float> segments_;  // A lone text is all of the first segment.
  LayerNorm norm_;
  Transformer layers_;
};

}  // namespace

std::unique_ptr<Backbone> OpenBert(EncoderFiles& files) {
  const BertSettings settings = ReadBertSettings(files);
  auto tokenizer = OpenTokenizer(files, settings.vocabulary);
  auto weights = OpenWeights(files, "bert.");
  return NamingEncoderFile(files, "model.safetensors", [&] {
    return std::make_unique<Bert>(settings, std::move(tokenizer), std::move(weights));
  });
}

}  // namespace neural::encoders
