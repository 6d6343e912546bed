# The version of each library that the build fetches when the machine has none, and how to build it.
# scripts/debian-sources.sh gets the same versions from Debian.
set(github https://github.com)

neural_pin(boost_math HEADERS URL ${github}/boostorg/math/archive/refs/tags/boost-1.83.0.tar.gz
  SHA256 53e5f7539a66899fe0fca3080405cbd5f7959da5394ec13664746741aece1705)
neural_pin(cli11 HEADERS URL ${github}/CLIUtils/CLI11/archive/v2.1.2.tar.gz
  SHA256 26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb)
neural_pin(fast_float HEADERS URL ${github}/fastfloat/fast_float/archive/v3.9.0.tar.gz
  SHA256 a10443e13748291709b422b2da49fc6753a1a43bf24205d4600595dfe3d811bb)
neural_pin(httplib HEADER httplib.h URL ${github}/yhirose/cpp-httplib/archive/refs/tags/v0.43.2.tar.gz
  SHA256 c2aba52598df7b2169a0510497fdd95c843421040b0997db82fefa22f9d50a5b)
neural_pin(json HEADERS URL ${github}/nlohmann/json/archive/v3.11.2.tar.gz
  SHA256 d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
neural_pin(protozero HEADERS URL ${github}/mapbox/protozero/archive/v1.8.1.tar.gz
  SHA256 6c7a896f1dc08435e8cd4f3780ff688cd0bfce6890599b755f6f3cb36398dc25)
neural_pin(chart_js SCRIPT dist/chart.min.js
  URL ${github}/chartjs/Chart.js/releases/download/v3.9.1/chart.js-3.9.1.tgz
  SHA256 111e0751796f087a51e94dfed910ccfb1278fd30e584a6e48514dba9ae7e72c6)

neural_pin(fmt URL ${github}/fmtlib/fmt/archive/9.1.0.tar.gz
  SHA256 5dea48d1fcddc3ec571ce2058e13910a0d4a6bab4cc09a809d8b1dd1c88ae6f2
  WITHOUT FMT_DOC FMT_TEST)
neural_pin(hwy RECIPE ${CMAKE_CURRENT_LIST_DIR}/hwy.cmake
  URL ${github}/google/highway/archive/refs/tags/1.0.3.tar.gz
  SHA256 566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
neural_pin(simdjson URL ${github}/simdjson/simdjson/archive/v3.0.1.tar.gz
  SHA256 156b1bc5eb0561b2bd166b46d191fd3d95a3e709cc63761477d3b7aec2b6e9ed)
neural_pin(utf8proc URL ${github}/JuliaStrings/utf8proc/archive/v2.8.0.tar.gz
  SHA256 a0a60a79fe6f6d54e7d411facbfcc867a6e198608f2cd992490e46f04b1bcecc)
neural_pin(zlib RECIPE ${CMAKE_CURRENT_LIST_DIR}/zlib.cmake
  URL ${github}/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  SHA256 9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23)
neural_pin(zstd FOLDER build/cmake
  URL ${github}/facebook/zstd/releases/download/v1.5.7/zstd-1.5.7.tar.gz
  SHA256 eb33e51f49a15e023950cd7825ca74a4a2b43db8354825ac24fc1b7ee09e6fa3
  WITHOUT ZSTD_BUILD_COMPRESSION ZSTD_BUILD_DICTBUILDER ZSTD_BUILD_PROGRAMS ZSTD_BUILD_SHARED
    ZSTD_BUILD_TESTS ZSTD_LEGACY_SUPPORT)
neural_pin(zip URL https://libzip.org/download/libzip-1.7.3.tar.xz
  SHA256 a60473ffdb7b4260c08bfa19c2ccea0438edac11193c3afbbb1f17fbcf6c6132
  WITHOUT BUILD_DOC BUILD_EXAMPLES BUILD_REGRESS BUILD_TOOLS ENABLE_BZIP2 ENABLE_COMMONCRYPTO
    ENABLE_GNUTLS ENABLE_LZMA ENABLE_MBEDTLS ENABLE_OPENSSL)
neural_pin(jpeg URL ${github}/libjpeg-turbo/libjpeg-turbo/archive/2.1.5.tar.gz
  SHA256 254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c
  WITHOUT ENABLE_SHARED WITH_TURBOJPEG)
neural_pin(tiff URL https://gitlab.com/libtiff/libtiff/-/archive/v4.7.0/libtiff-v4.7.0.tar.bz2
  SHA256 2b8b5c4e79cb2a4651796602e45d6179b7f18bc283feab417b8e881ef7e81862
  WITHOUT cxx jbig jpeg12 lerc libdeflate lzma tiff-contrib tiff-docs tiff-opengl tiff-tests
    tiff-tools webp zstd)
neural_pin(webp
  URL https://storage.googleapis.com/downloads.webmproject.org/releases/webp/libwebp-1.5.0.tar.gz
  SHA256 7d6fab70cf844bf6769077bd5d7a74893f8ffd4dfb42861745750c63c2a5c92c
  WITHOUT WEBP_BUILD_ANIM_UTILS WEBP_BUILD_CWEBP WEBP_BUILD_DWEBP WEBP_BUILD_EXTRAS
    WEBP_BUILD_GIF2WEBP WEBP_BUILD_IMG2WEBP WEBP_BUILD_LIBWEBPMUX WEBP_BUILD_VWEBP
    WEBP_BUILD_WEBPINFO WEBP_BUILD_WEBPMUX)
neural_pin(png URL ${github}/pnggroup/libpng/archive/refs/tags/v1.6.48.tar.gz
  SHA256 b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0
  WITHOUT PNG_FRAMEWORK PNG_SHARED PNG_TESTS PNG_TOOLS)
neural_pin(exif RECIPE ${CMAKE_CURRENT_LIST_DIR}/exif.cmake
  URL ${github}/libexif/libexif/archive/libexif-0_6_24-release.tar.gz
  SHA256 d3fb7c47829ec4d2def39aa38f4c35a0891763448a05dbf216a329a12bf198f9)
neural_pin(openssl RECIPE ${CMAKE_CURRENT_LIST_DIR}/openssl.cmake
  URL ${github}/openssl/openssl/releases/download/openssl-3.0.20/openssl-3.0.20.tar.gz
  SHA256 c80a01dfc70ece4dc21168932c37739042d404d46ccc81a5986dd75314ecda6f)
neural_pin(curl URL https://curl.se/download/curl-8.14.1.tar.gz
  SHA256 6766ada7101d292b42b8b15681120acd68effa4a9660935853cf6d61f0d984d4
  WITHOUT BUILD_CURL_EXE BUILD_EXAMPLES BUILD_LIBCURL_DOCS BUILD_MISC_DOCS CURL_BROTLI
    CURL_USE_LIBPSL CURL_USE_LIBSSH2 CURL_USE_PKGCONFIG CURL_ZLIB CURL_ZSTD ENABLE_CURL_MANUAL
    USE_LIBIDN2 USE_NGHTTP2
  WITH HTTP_ONLY)
neural_pin(sentencepiece URL ${github}/google/sentencepiece/archive/v0.2.0.tar.gz
  SHA256 9970f0a0afee1648890293321665e5b2efa04eaec9f1671fcf8048f456f5bb86
  WITHOUT SPM_ENABLE_SHARED SPM_ENABLE_TCMALLOC
  CXX_FLAGS "-include cstdint"  # Its header forgets that, which g++ 15 does not forgive.
)
neural_pin(gtest URL ${github}/google/googletest/archive/release-1.12.1.tar.gz
  SHA256 81964fe578e9bd7c94dfdb09c8e4d6e6759e19967e397dbea48d1c10e45d0df2)
