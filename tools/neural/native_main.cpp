// The command without Python. It reads no Parquet, Feather or Excel.

#include "program.h"

int main(int argc, char** argv) {
  return neural::cli::RunProgram(argc, argv,
                                 [](const std::exception& failure) { return failure.what(); });
}
