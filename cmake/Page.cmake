# kerf_embed_page(FOLDER OUTPUT): joins the report's HTML, CSS and JavaScript, as a list of bytes.
function(kerf_embed_page folder output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
               "${folder}/page.html" "${folder}/page.css" "${folder}/page.js")
  file(READ "${folder}/page.html" page)
  file(READ "${folder}/page.css" style)
  file(READ "${folder}/page.js" script)
  string(CONFIGURE "${page}" page @ONLY)
  string(HEX "${page}" bytes)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
  file(CONFIGURE OUTPUT "${output}" CONTENT "${bytes}\n" @ONLY)
endfunction()
