format: 1
contract: library
version: 1.0.0
purpose: Read and add documents, with one tool for each kind of binding.

allow:
  list_documents: { effect: read, version: 1 }
  read_document: { effect: read, version: 1 }
  create_document: { effect: write, version: 1 }
  count_words: { effect: read, version: 1 }
  copy_document: { effect: write, version: 1 }
  sort_lines: { effect: read, version: 1 }
  define_term: { effect: read, version: 1 }

say:
  EMPTY: The glossary does not have that term.
  TIMEOUT: The library did not answer in time.
  FORBIDDEN: I am not allowed to do that in the library.
  NOT_FOUND: That document does not exist.
  DOWNSTREAM: The library is failing. Try again later.
  CONFLICT: That document clashes with an earlier one.
