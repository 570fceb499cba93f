/* global addToLibrary, Module */

addToLibrary({
  spl_ask_profile: (...question) => Module["samplepointAskProfile"](...question),
});
