/* global addToLibrary, Module */

addToLibrary({
  spl_ask_pgo_profile: (...question) => Module["samplepointAskProfile"](...question),
});
