#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "encoders/embed_rows.h"
#include "encoders/files/digest.h"
#include "neural/core/tensor.h"

namespace neural::encoders {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;

// A text's embedding is its length and its first byte.
class CountingBackbone final : public Backbone {
 public:
  size_t width() const override { return 2; }
  size_t picture_side() const override { return 0; }
  std::string preparation() const override { return ""; }
  size_t Embed(std::span<const std::string_view> inputs, MatrixView<float> out,
               ThreadPool* /*pool*/) const override {
    for (size_t i = 0; i < inputs.size(); ++i) {
      out(i, 0) = static_cast<float>(inputs[i].size());
      out(i, 1) = inputs[i].front();
    }
    embedded += inputs.size();
    return 1000 * inputs.size();
  }

  mutable size_t embedded = 0;
};

class Embedding : public ::testing::Test {
 protected:
  void SetUp() override { fs::remove_all(folder); }
  void TearDown() override { fs::remove_all(folder); }

  // Of 100 rows with 40 different texts. Returns how many the network was given.
  static size_t Embed(EmbeddingCache* cache, const Progress& progress = {}) {
    const CountingBackbone backbone;
    Tensor out({100, 2});
    EmbedRows(backbone, [](size_t row) { return std::string(1 + row % 40, 'a'); }, out.view(),
              {cache, nullptr, progress});
    for (size_t row = 0; row < 100; ++row)
      EXPECT_THAT(out.view().Row(row), ElementsAre(1 + row % 40, 'a'));
    return backbone.embedded;
  }

  size_t EmbedWithCache(const std::string& name, uintmax_t most_bytes = 1'000'000) const {
    EmbeddingCache cache(folder, name, 2, most_bytes);
    return Embed(&cache);
  }

  fs::path folder = fs::path(::testing::TempDir()) /
                    ::testing::UnitTest::GetInstance()->current_test_info()->name();
};

TEST_F(Embedding, TakesEqualInputsOnce) { EXPECT_EQ(Embed(nullptr), 40U); }

TEST_F(Embedding, IsKeptForTheSameEncoderAndItsOwnerAlone) {
  EXPECT_EQ(EmbedWithCache("one"), 40U);
  EXPECT_EQ(EmbedWithCache("one"), 0U);
  EXPECT_EQ(EmbedWithCache("other"), 40U);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(Embedding, LosesNothingToAnInterruption) {
  size_t done = 0;
  const Progress interrupts = {[&done](std::string_view, double share) {
    done = static_cast<size_t>(100 * share + 0.001);
    if (share > 0.2) throw std::runtime_error("Ctrl-C");
  }};
  {
    EmbeddingCache cache(folder, "one", 2);
    EXPECT_THROW(Embed(&cache, interrupts), std::runtime_error);
  }
  EXPECT_LT(done, 40U);
  EXPECT_EQ(EmbedWithCache("one"), 40 - done);
}

TEST_F(Embedding, IsMadeAgainWhereTheCacheIsDamaged) {
  EmbedWithCache("one");
  const fs::path file = *fs::directory_iterator(folder);
  std::fstream(file).seekp(-12, std::ios::end).put('x');
  EXPECT_EQ(EmbedWithCache("one"), 1U);
  fs::resize_file(file, fs::file_size(file) / 2);
  EXPECT_EQ(EmbedWithCache("one"), 39U);
}

TEST_F(Embedding, DropsWhatWasUsedLongestAgo) {
  EmbedWithCache("old");
  const fs::path old = *fs::directory_iterator(folder);
  fs::last_write_time(old, fs::last_write_time(old) - std::chrono::hours(1));
  EmbedWithCache("new");
  EXPECT_EQ(EmbedWithCache("new", fs::file_size(old) * 3 / 2), 0U);
  EXPECT_FALSE(fs::exists(old));
}

TEST_F(Embedding, UsesMemoryWhereTheFolderCannotBeMade) {
  std::ofstream(folder) << "a file";
  EmbeddingCache cache(folder / "inside", "one", 2);
  EXPECT_THAT(cache.failure(), ::testing::HasSubstr("Not a directory"));
  EXPECT_EQ(Embed(&cache), 40U);
  EXPECT_EQ(Embed(&cache), 0U);
}

TEST(Digest, GivesTheStandardsExamples) {
  EXPECT_EQ(Digest().Add("a").Add("bc").Hex(),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(Digest(Digest::Kind::kSha1).Add("abc").Hex(),
            "a9993e364706816aba3e25717850c26c9cd0d89d");
}

}  // namespace
}  // namespace neural::encoders
