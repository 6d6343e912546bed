#include "encoders/pretrained.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "core/stored_json.h"
#include "encoders/embed_rows.h"
#include "encoders/embedding_cache.h"
#include "encoders/files/digest.h"
#include "encoders/files/encoder_files.h"
#include "encoders/files/environment.h"
#include "encoders/networks/backbone.h"
#include "kernels/multiply.h"

namespace neural::encoders {
namespace {

// Raise it with any change to the last bits of an embedding, so that no cache mixes old and new.
constexpr int kArithmetic = 1;
constexpr size_t kWidestEmbedding = 4096;

struct OpenEncoder {
  Identity identity;
  std::shared_ptr<const Backbone> backbone;
};

OpenEncoder OpenByName(const std::string& name, const Progress& progress) {
  try {
    EncoderFiles files(name, progress);
    std::shared_ptr<const Backbone> backbone = OpenBackbone(files);
    return {{files.source(), files.commit(), files.Checksum(), backbone->preparation(),
             backbone->width(), backbone->picture_side()},
            backbone};
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(fmt::format("{}: {}.", Printable(error.path1().string()), error.code().message()),
                "Encoders are downloaded to a cache. Set HF_HOME to a folder where you may write.");
  }
}

// Where a stored model's encoder is on this machine.
std::string NameHere(const Identity& identity) {
  const std::filesystem::path shelf = FolderSetting({"NEURAL_ENCODERS"});
  const std::filesystem::path last_name = std::filesystem::path(identity.source).filename();
  std::error_code ignored;
  if (!shelf.empty() && is_directory(shelf / last_name, ignored)) return shelf / last_name;
  if (!identity.commit.empty()) return identity.source + "@" + identity.commit;
  if (std::filesystem::is_directory(identity.source, ignored)) return identity.source;
  throw Error(fmt::format("The model's encoder was the folder {}, which is not there.",
                          Printable(identity.source)),
              fmt::format("Put it back, or set NEURAL_ENCODERS to the folder that holds {}.",
                          Quoted(last_name.string())));
}

std::shared_ptr<const Backbone> OpenExactly(const Identity& wanted, const Progress& progress) {
  const std::string name = NameHere(wanted);
  auto [found, backbone] = OpenByName(name, progress);
  found.source = wanted.source;
  found.commit = wanted.commit;
  if (found == wanted) return backbone;
  const std::string difference =
      found.checksum != wanted.checksum
          ? fmt::format("its checksum begins {:.12}, not {:.12}", found.checksum, wanted.checksum)
          : "it prepares its inputs in another way";
  throw Error(fmt::format("{} is not the encoder that the model was trained with: {}.",
                          Printable(name), difference),
              "Restore that encoder, or train again with this one.");
}

}  // namespace

Json IdentityJson(const Identity& identity) {
  return {{"source", identity.source},     {"commit", identity.commit},
          {"checksum", identity.checksum}, {"preparation", identity.preparation},
          {"width", identity.width},       {"picture_side", identity.picture_side}};
}

Identity ReadIdentity(const Json& stored) {
  Identity identity = {stored.at("source"),         stored.at("commit"),
                       stored.at("checksum"),       stored.at("preparation"),
                       AsCount(stored.at("width")), AsCount(stored.at("picture_side"))};
  const bool is_named = identity.commit.empty() ? identity.source.starts_with('/')
                                                : IsRepositoryName(identity.source) &&
                                                      IsHex(identity.commit, kSha1Digits);
  if (!is_named || !IsHex(identity.checksum, kSha256Digits) || identity.width == 0 ||
      identity.width > kWidestEmbedding || identity.picture_side > kWidestEmbedding) {
    throw Damaged("it does not say which encoder the model needs");
  }
  return identity;
}

Pretrained::Pretrained(const std::string& name, const Progress& progress) {
  OpenEncoder open = OpenByName(name, progress);
  identity_ = std::move(open.identity);
  backbone_ = std::move(open.backbone);
}

Pretrained::Pretrained(Identity identity) : identity_(std::move(identity)) {}

std::shared_ptr<const Backbone> Pretrained::Opened(const Progress& progress) const {
  const std::scoped_lock lock(mutex_);
  if (!backbone_) backbone_ = OpenExactly(identity_, progress);
  return backbone_;
}

void Pretrained::Embed(const Input& input, MatrixView<float> out, ThreadPool* pool,
                       const Progress& progress) const {
  if (out.rows() == 0) return;
  const std::shared_ptr<const Backbone> backbone = Opened(progress);
  std::unique_lock lock(mutex_);
  const std::shared_ptr<EmbeddingCache> cache = cache_.lock();
  lock.unlock();
  EmbedRows(*backbone, input, out, {.cache = cache.get(), .pool = pool, .progress = progress});
}

std::vector<uint32_t> Pretrained::TokensOf(std::string_view text) const {
  return Opened({})->TokensOf(text);
}

std::shared_ptr<void> Pretrained::UseCache(const Progress& progress) const {
  const std::scoped_lock lock(mutex_);
  if (auto cache = cache_.lock()) return cache;
  // Instruction sets differ in the last bits, and a home folder may be shared among machines.
  const std::string all = fmt::format("{} {} {} {}", identity_.checksum, identity_.preparation,
                                      kernels::TargetName(), kArithmetic);
  auto cache = std::make_shared<EmbeddingCache>(
      EmbeddingCache::DefaultFolder(), Digest().Add(all).Hex().substr(0, 24), identity_.width);
  if (!cache->failure().empty()) progress.Note(CacheFailureNote(*cache));
  cache_ = cache;
  return cache;
}

}  // namespace neural::encoders
