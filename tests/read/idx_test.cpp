#include "neural/io/idx.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "core/os/atomic_file.h"
#include "read/pictures/idx_file.h"
#include "read/pictures/idx_test_set.h"
#include "support/error_message.h"

namespace neural::io {
namespace {

using namespace std::string_literals;
using testing::FailsSaying;

std::string IdxBytes(const std::vector<uint32_t>& shape, const std::string& values, char type = 8) {
  std::string bytes = {0, 0, type, static_cast<char>(shape.size())};
  for (const uint32_t size : shape) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(size >> shift);
  }
  return bytes + values;
}

const std::string kTwoIdxImages = IdxBytes({2, 2, 3}, "abcdefuvwxyz");
const std::string kTwoIdxLabels = IdxBytes({2}, "\4\1");

data::Dataset ReadIdxBytesPair(const std::string& images, const std::string& labels) {
  return ReadIdxPair(ByteSource::OfBytes(images, "images"), ByteSource::OfBytes(labels, "labels"));
}

::testing::AssertionResult IdxIsRefused(std::string_view words, const std::string& images,
                                        const std::string& labels = kTwoIdxLabels) {
  return FailsSaying(words, [&] { ReadIdxBytesPair(images, labels); });
}

TEST(Idx, ReadsImagesOfAnySizeWithTheirLabels) {
  const data::Dataset images = ReadIdxBytesPair(kTwoIdxImages, kTwoIdxLabels);
  EXPECT_EQ(images.image_shape(), (data::ImageShape{2, 3}));
  EXPECT_TRUE(std::ranges::equal(images.Pixels(1), "uvwxyz"s));
  EXPECT_TRUE(std::ranges::equal(images.labels(), std::vector{4, 1}));
  EXPECT_EQ(images.classes(), 5U);
}

TEST(Idx, ReadsOtherShapesAndWiderLabels) {
  EXPECT_EQ(ReadIdxBytesPair(IdxBytes({2, 2}, "abcd"), kTwoIdxLabels).image_shape(),
            (data::ImageShape{1, 2}));
  EXPECT_EQ(ReadIdxBytesPair(IdxBytes({2, 2, 1, 1}, "abcd"), kTwoIdxLabels).image_shape(),
            (data::ImageShape{2, 1}));
  EXPECT_EQ(ReadIdxBytesPair(kTwoIdxImages, IdxBytes({2}, "\xFF\1")).classes(), 256U);
  EXPECT_EQ(ReadIdxBytesPair(kTwoIdxImages, IdxBytes({2, 1}, "\1\2\0\0"s, 0x0B)).classes(), 259U);
}

TEST(Idx, RefusesAFileCutAnywhere) {
  for (size_t size = 0; size < kTwoIdxImages.size(); ++size) {
    EXPECT_TRUE(IdxIsRefused("cut off", kTwoIdxImages.substr(0, size))) << size;
  }
  for (size_t size = 0; size < kTwoIdxLabels.size(); ++size) {
    EXPECT_TRUE(IdxIsRefused("labels: ", kTwoIdxImages, kTwoIdxLabels.substr(0, size))) << size;
  }
}

// Like a gzip stream, it does not tell its size.
class UnsizedIdxStream : public ByteStream {
 public:
  explicit UnsizedIdxStream(std::string_view bytes) : bytes_(bytes) {}
  size_t ReadSome(std::span<char> out) override {
    const size_t count = bytes_.copy(out.data(), out.size());
    bytes_.remove_prefix(count);
    return count;
  }
  double share() const override { return -1; }

 private:
  std::string_view bytes_;
};

TEST(Idx, TakesMemoryOnlyForBytesThatArrive) {
  const auto read_unsized = [](const std::string& images) {
    return ReadIdxPair({std::make_unique<UnsizedIdxStream>(images), "images", Memory::kGrows},
                       ByteSource::OfBytes(kTwoIdxLabels));
  };
  const std::string boastful = IdxBytes({4'000'000'000, 4000, 4000}, "abc");
  EXPECT_TRUE(IdxIsRefused("holds only 3", boastful));
  EXPECT_TRUE(FailsSaying("holds only 3", [&] { read_unsized(boastful); }));
  EXPECT_TRUE(IdxIsRefused("limit", IdxBytes({UINT32_MAX, UINT32_MAX, UINT32_MAX}, "")));
  const std::string large = IdxBytes({2, 1001, 1501}, std::string(2 * 1001 * 1501 - 1, 'a') + 'z');
  EXPECT_EQ(read_unsized(large).Pixels(1).back(), 'z');
}

TEST(Idx, NamesWhatIsWrongWithAFile) {
  EXPECT_TRUE(IdxIsRefused("not an IDX file", "<html>Not found</html>"));
  EXPECT_TRUE(IdxIsRefused("goes on after", kTwoIdxImages + "!"));
  EXPECT_TRUE(IdxIsRefused("swapped", kTwoIdxLabels));
  EXPECT_TRUE(IdxIsRefused("swapped", kTwoIdxImages, kTwoIdxImages));
  EXPECT_TRUE(IdxIsRefused("float32", IdxBytes({2, 1, 1}, "12345678", 0x0D)));
  EXPECT_TRUE(IdxIsRefused("no pixels", IdxBytes({0, 2, 2}, "")));
  EXPECT_TRUE(IdxIsRefused("2 images, but labels has 1", kTwoIdxImages, IdxBytes({1}, "\1")));
  EXPECT_TRUE(IdxIsRefused("image 2 has the label -1", kTwoIdxImages, IdxBytes({2}, "\1\xFF", 9)));
}

TEST(Idx, ReadsAFolderAndChecksItsSetsAgainstEachOther) {
  const std::string folder = ::testing::TempDir() + "neural_idx_" + std::to_string(getpid());
  const auto read = [&] { return ReadIdxFolder(folder); };
  const auto write = [&](const char* name, const std::string& bytes) {
    WriteFileAtomically(folder + "/" + name, bytes);
  };
  EXPECT_TRUE(FailsSaying("Cannot open the folder", read));
  std::filesystem::create_directory(folder);
  write("train-images.idx3-ubyte", kTwoIdxImages);
  EXPECT_TRUE(FailsSaying("no file train-labels-idx1-ubyte", read));
  write("train-labels-idx1-ubyte", kTwoIdxLabels);
  EXPECT_FALSE(read().test);
  write("t10k-labels-idx1-ubyte", IdxBytes({1}, "\5"));
  EXPECT_TRUE(FailsSaying("no file t10k-images-idx3-ubyte", read));
  write("t10k-images-idx3-ubyte", IdxBytes({1, 3, 2}, "abcdef"));
  EXPECT_TRUE(FailsSaying("training labels run from 0 to 4", read));
  write("t10k-labels-idx1-ubyte", IdxBytes({1}, "\2"));
  EXPECT_TRUE(FailsSaying("are 3 x 2", read));
  write("t10k-images-idx3-ubyte", IdxBytes({1, 2, 3}, "abcdef"));
  EXPECT_EQ(read().test->classes(), 5U);
  EXPECT_EQ(ReadIdxTestSet(folder).rows(), 1U);
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace neural::io
