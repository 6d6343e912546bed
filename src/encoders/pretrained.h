#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "neural/core/matrix_view.h"
#include "neural/core/progress.h"
#include "neural/core/thread_pool.h"

namespace neural::encoders {

class Backbone;
class EmbeddingCache;

// All that a model file says of its encoder.
struct Identity {
  std::string source;  // A repository of the Hugging Face hub, or a folder's absolute path.
  std::string commit;  // Empty for a folder.
  std::string checksum;
  std::string preparation;
  size_t width = 0;         // Of an embedding.
  size_t picture_side = 0;  // 0 if it reads text.

  bool operator==(const Identity&) const = default;
};

nlohmann::json IdentityJson(const Identity& identity);
Identity ReadIdentity(const nlohmann::json& stored);

// A frozen network that turns a text or a picture into an embedding. Const calls are safe from many
// threads at once.
class Pretrained {
 public:
  // `name` is minilm, multilingual, dinov2, a repository of the hub, or a folder. What the hub's
  // cache lacks is downloaded.
  Pretrained(const std::string& name, const Progress& progress);

  // The encoder of a stored model. It is opened when first used, and any other is then refused.
  explicit Pretrained(Identity identity);

  const Identity& identity() const { return identity_; }

  // Gives a row's text, or its picture as [row][column][red, green, blue] with sides of
  // picture_side. It is called from many threads at once, and only a few results are held.
  using Input = std::function<std::string(size_t row)>;

  // Fills `out`, embedding equal inputs once. A row's bits depend neither on the other rows nor on
  // the pool, which may be null.
  void Embed(const Input& input, MatrixView<float> out, ThreadPool* pool,
             const Progress& progress) const;

  // What it reads of a text.
  std::vector<uint32_t> TokensOf(std::string_view text) const;

  // While the result lives, Embed keeps what it makes in the user's cache and looks there first.
  // That is for training: the rows that a model meets in use must leave no trace.
  [[nodiscard]] std::shared_ptr<void> UseCache(const Progress& progress) const;

 private:
  std::shared_ptr<const Backbone> Opened(const Progress& progress) const;

  Identity identity_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const Backbone> backbone_;
  mutable std::weak_ptr<EmbeddingCache> cache_;
};

}  // namespace neural::encoders
