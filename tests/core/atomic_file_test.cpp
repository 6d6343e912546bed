#include "core/os/atomic_file.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "support/error_message.h"

namespace neural {
namespace {

namespace fs = std::filesystem;

class AtomicFileTest : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }

  std::string Content() const {
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
  }

  const fs::path folder = fs::temp_directory_path() / ("atomic-" + std::to_string(getpid()));
  const fs::path path = folder / "file";
};

TEST_F(AtomicFileTest, KeepsTheOldContentUntilCommittedAndLeavesNoLitter) {
  WriteFileAtomically(path, "old");
  {
    AtomicFile abandoned(path);
    abandoned.Write(std::string(1'000'000, 'x'));
    abandoned.Finish();
    EXPECT_EQ(Content(), "old");
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
  WriteFileAtomically(path, "new");
  EXPECT_EQ(Content(), "new");
}

TEST_F(AtomicFileTest, TakesMegabytesWhileEarlierOnesGoToTheDisk) {
  std::string expected;
  for (const bool commits : {true, false}) {
    AtomicFile file(path);
    for (size_t part = 0; part < 100; ++part) {
      const std::string bytes(part * 1000, static_cast<char>('a' + part % 26));
      file.Write(bytes);
      if (commits) expected += bytes;
    }
    if (commits) file.Commit();
  }
  EXPECT_TRUE(Content() == expected);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(AtomicFileTest, KeepsLinksAndPermissions) {
  WriteFileAtomically(path, "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, folder / "link");
  WriteFileAtomically(folder / "link", "new");
  EXPECT_EQ(Content(), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(AtomicFileTest, NamesThePathAndTheCause) {
  EXPECT_TRUE(testing::FailsSaying("absent/file: cannot write: No such file",
                                   [&] { WriteFileAtomically(folder / "absent/file", "x"); }));
  EXPECT_TRUE(testing::FailsSaying("No space", [] { WriteFileAtomically("/dev/full", "x"); }));
}

}  // namespace
}  // namespace neural
