#error "The project's include folders have reached samplepoint's own files"
