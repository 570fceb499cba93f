/** `actual` without the fields that `model` lacks, since a later reader may add some. */
export function trimmedTo(model, actual) {
  if (Array.isArray(model) && Array.isArray(actual)) {
    return actual.map((item, index) => trimmedTo(model[index], item));
  }
  if (model instanceof Object && actual instanceof Object) {
    return Object.fromEntries(
      Object.keys(model).map((key) => [key, trimmedTo(model[key], actual[key])]),
    );
  }
  return actual;
}
