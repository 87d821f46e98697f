#include "web/assets.h"

// The assembler reads each file, which is far quicker than compiling it as an array.
#define DEME_EMBED(function, file)                                           \
  asm(".pushsection .rodata\n"                                               \
      "deme_web_" #function                                                  \
      ":\n"                                                                  \
      ".incbin \"" DEME_BUNDLE_DIR "/" file                                  \
      "\"\n"                                                                 \
      ".byte 0\n"                                                            \
      ".popsection");                                                        \
  extern "C" [[gnu::visibility("hidden")]] const char deme_web_##function[]; \
  std::string_view deme::web::function() { return deme_web_##function; }

DEME_EMBED(DashboardPage, "index.html")
DEME_EMBED(Script, "app.js")
DEME_EMBED(Style, "app.css")
DEME_EMBED(ReportPage, "report.html")
