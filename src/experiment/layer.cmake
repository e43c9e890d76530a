include(src/experiment/sweep/source_digest.cmake OPTIONAL)
