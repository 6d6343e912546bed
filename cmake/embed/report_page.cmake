# Joins the report's HTML, styles and scripts with Chart.js into one page, held in a C++ source.
cmake_policy(VERSION 3.25)

# The files that match the patterns, joined in the patterns' order.
function(join_files result)
  foreach(pattern ${ARGN})
    file(GLOB paths ${pattern})
    foreach(path ${paths})
      file(READ ${path} text)
      string(APPEND joined "\n${text}")
    endforeach()
  endforeach()
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

# How a Content-Security-Policy names the one text that it allows: its SHA-256, in base64.
function(policy_hash result text)
  set(alphabet ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA256 hex "${text}")
  foreach(start RANGE 0 63 3)  # Three hexadecimal digits make two of base64.
    string(SUBSTRING ${hex}00 ${start} 3 digits)
    foreach(shift 6 0)
      math(EXPR index "(0x${digits} >> ${shift}) & 63")
      string(SUBSTRING ${alphabet} ${index} 1 letter)
      string(APPEND encoded ${letter})
    endforeach()
  endforeach()
  string(SUBSTRING ${encoded} 0 43 encoded)
  set(${result} "'sha256-${encoded}='" PARENT_SCOPE)
endfunction()

join_files(STYLE ${PAGE}/style/base.css ${PAGE}/style/parts/*.css ${PAGE}/style/media.css)
join_files(SCRIPT ${PAGE}/script/*.js ${PAGE}/sections/*.js ${PAGE}/pages/*.js ${PAGE}/main.js)
join_files(CHART ${CHART_JS})
join_files(CHART_LICENCE ${PAGE}/chart-licence.txt)
foreach(name STYLE SCRIPT CHART)
  policy_hash(${name}_HASH "${${name}}")
endforeach()

set(DATA ")page\";\nconst std::string_view kPageAfterData = R\"page(")
file(READ ${PAGE}/page.html html)
string(CONFIGURE "${html}" html @ONLY)
file(WRITE ${OUTPUT} "// Made by cmake/embed/report_page.cmake.
#include \"report/page/page.h\"
namespace neural::report {
const std::string_view kPageBeforeData = R\"page(${html})page\";
}
")
