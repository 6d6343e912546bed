#pragma once

namespace neural::data {

// Which values of a picture of more than 8 bits become 0 and 255. Scans and masks often use a small
// part of their range, and cutting off the low bits would leave them blank.
struct PixelRange {
  float black = 0;
  float white = 1;
};

}  // namespace neural::data
