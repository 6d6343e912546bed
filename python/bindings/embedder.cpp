// A pretrained encoder by itself.

#include "encoders/pretrained.h"
#include "model/encoders/square_picture.h"
#include "support.h"

namespace neural::python {
namespace {

using encoders::Pretrained;
using BytePictures = nb::ndarray<const uint8_t, nb::ndim<4>, nb::c_contig, nb::device::cpu>;

NewArray<float> Embeddings(const Pretrained& encoder, size_t rows, const Pretrained::Input& input,
                           size_t threads) {
  return ToArray(RunWithoutGil([&] {
    const size_t width = encoder.identity().width;
    std::vector<float> values(rows * width);
    ThreadPool pool(threads);
    Words notes;
    encoder.Embed(input, {values.data(), rows, width}, &pool, InterruptibleProgress(notes));
    return values;
  }));
}

NewArray<float> EmbedTexts(const Pretrained& encoder, const Words& texts, size_t threads) {
  return Embeddings(encoder, texts.size(), [&texts](size_t row) { return texts[row]; }, threads);
}

NewArray<float> EmbedPictures(const Pretrained& encoder, const BytePictures& pictures,
                              size_t threads) {
  const data::ImageShape shape = {pictures.shape(1), pictures.shape(2), pictures.shape(3)};
  data::CheckEncoderTakes(shape);
  const auto picture = [&](size_t row) {
    const uint8_t* first = pictures.data() + row * shape.values();
    return data::SquarePicture({shape, {first, first + shape.values()}},
                               encoder.identity().picture_side);
  };
  return Embeddings(encoder, pictures.shape(0), picture, threads);
}

void OpenPretrained(Pretrained* place, const std::string& name) {
  Words notes;
  new (place) Pretrained(name, InterruptibleProgress(notes));
}

}  // namespace

void BindEmbedder(nb::module_& module) {
  nb::class_<Pretrained>(module, "Pretrained")
      .def("__init__", OpenPretrained, WithoutGil())
      .def_prop_ro("width", [](const Pretrained& self) { return self.identity().width; })
      .def_prop_ro("checksum", [](const Pretrained& self) { return self.identity().checksum; })
      .def_prop_ro("reads_text",
                   [](const Pretrained& self) { return self.identity().picture_side == 0; })
      .def("tokens",
           [](const Pretrained& self, const std::string& text) { return self.TokensOf(text); })
      .def("embed_texts", EmbedTexts)
      .def("embed_pictures", EmbedPictures);
}

}  // namespace neural::python
