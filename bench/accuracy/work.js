// Kinds of work. Each takes a size and returns `run`, which does that much and has the same name as
// its kind, and perhaps `prepare`, which comes before it. With `isAsync`, `run` gives a promise.
/* global slow_js */

const work = (globalThis.work = {});

/** For a kind that needs nothing but its size. */
function simple(run) {
  const isAsync = run.constructor.name === "AsyncFunction";
  work[run.name] = (size) => ({ run: run.bind(null, size), isAsync });
}

/** For a kind that works on an input, which is made once. */
function withInput(makeInput, run) {
  work[run.name] = (size) => ({ run: run.bind(null, makeInput(size)) });
}

/** For a kind that uses its input up. */
function withFreshInput(makeInput, run) {
  work[run.name] = (size) => {
    let input;
    return { prepare: () => (input = makeInput(size)), run: () => run(input) };
  };
}

function scrambled(size) {
  return Array.from({ length: size }, (_, index) => (index * 7919) % 10007);
}

function linkedList(size) {
  let head = null;
  for (let index = 0; index < size; index++) {
    head = { next: head };
  }
  return head;
}

// ---- Plain JavaScript ----

function countTo(size) {
  let sum = 0;
  for (let index = 0; index < size; index++) {
    sum += index % 7;
  }
  return sum;
}

simple(function plain(size) {
  countTo(size);
});

simple(function other_plain(size) {
  countTo(size);
});

function* counter(size) {
  for (;;) {
    yield countTo(size);
  }
}

withInput(counter, function in_coroutine(generator) {
  generator.next();
});

simple(function switches(size) {
  const generator = counter(0);
  for (let index = 0; index < size; index++) {
    generator.next();
  }
});

simple(async function in_async(size) {
  await null;
  countTo(size);
});

simple(async function promise_jobs(size) {
  for (let index = 0; index < size; index++) {
    await index;
  }
});

function fail() {
  throw new Error("expected");
}

simple(function errors(size) {
  for (let index = 0; index < size; index++) {
    try {
      fail();
    } catch {
      // The throwing is the work.
    }
  }
});

simple(function through_proxy(size) {
  const target = {
    get answer() {
      return 42;
    },
  };
  const proxy = new Proxy(target, { get: Reflect.get.bind(Reflect) });
  let sum = 0;
  for (let index = 0; index < size; index++) {
    sum += proxy.answer;
  }
  return sum;
});

// ---- Builtins, the collector and the host ----

withInput(
  (size) => "word ".repeat(size),
  function long_c_call(text) {
    text.toUpperCase();
  },
);

simple(function short_c_calls(size) {
  for (let index = 0; index < size; index++) {
    Math.floor(index / 3);
    "abc".charCodeAt(1);
  }
});

// A script cannot ask for a collection, but gets one at its next object once the heap has grown by
// half. So `prepare` leaves a garbage cycle that is larger than the live objects.
work.collector = (size) => {
  const live = linkedList(size);
  function prepare() {
    const cycle = {};
    cycle.self = cycle;
    cycle.ballast = new ArrayBuffer(100 * size + 1e6);
  }
  function collector() {
    return { live };
  }
  return { prepare, run: collector };
};

simple(function js_call(size) {
  slow_js(size / 1000);
});

simple(function quick_finds(size) {
  for (let index = 0; index < size; index++) {
    "a needle".indexOf("needle");
  }
});

withInput(
  (size) => "hay ".repeat(size),
  function slow_find(haystack) {
    haystack.indexOf("needle");
  },
);

withInput(
  (size) => "aaaaaaaa-".repeat(size),
  function backtracking(text) {
    /(a+)+b/.exec(text);
  },
);

simple(function quick_matches(size) {
  for (let index = 0; index < size; index++) {
    "width: 12px".replace(/(\d+)px/, "$1em");
  }
});

withInput(
  (size) => "[a-f\\d]+x?".repeat(size),
  function regexp_compiling(pattern) {
    new RegExp(pattern);
  },
);

withFreshInput(scrambled, function sorting(numbers) {
  numbers.sort((left, right) => left - right);
});

withFreshInput(
  (size) => Float64Array.from(scrambled(size)),
  function typed_sorting(numbers) {
    numbers.sort();
  },
);

withInput(
  (size) => scrambled(size).map((number) => ({ id: number, ratio: number / 7 })),
  function json(rows) {
    JSON.stringify(rows);
  },
);

withInput(
  (size) => new Array(size).fill(1),
  function slow_shift(queue) {
    queue.push(queue.shift());
  },
);

withInput(
  (size) => 3n ** BigInt(size),
  function big_digits(number) {
    number.toString();
  },
);

withInput(
  (size) => `(function (x) { ${"x = x * 3 + 1;".repeat(size)} })`,
  function parsing(source) {
    (0, eval)(source);
  },
);

// ---- Single instructions ----

// A sum of long strings is a rope, which using it as a key then has to copy and hash.
withInput(
  (size) => "x".repeat(size),
  function concatenation(text) {
    return text + text in work;
  },
);

withInput(
  (size) => ["x".repeat(size), "x".repeat(size)],
  function equality(texts) {
    return texts[0] === texts[1];
  },
);

withInput(
  (size) => 3n ** BigInt(size),
  function big_product(number) {
    return number * number;
  },
);

withFreshInput(scrambled, function object_growth(numbers) {
  numbers[2 * numbers.length + 1] = "an array with a hole becomes a hash table";
});

work.prototype_chain = (size) => {
  let object = { inherited: 1 };
  for (let link = 0; link < 500; link++) {
    object = Object.create(object);
  }
  function prototype_chain() {
    let sum = 0;
    for (let index = 0; index < size; index++) {
      sum += object.inherited;
    }
    return sum;
  }
  return { run: prototype_chain };
};

withInput(scrambled, function spreading(numbers) {
  return [...numbers].length;
});

withFreshInput(
  (size) => ({ list: linkedList(size) }),
  function cascade(holder) {
    holder.list = null;
  },
);

// ---- Every form of loop ----

withInput(scrambled, function for_of(numbers) {
  let last;
  for (last of numbers);
  return last;
});

withInput(scrambled, function for_in(numbers) {
  let last;
  for (last in numbers);
  return last;
});

simple(function while_loop(size) {
  while (size > 0) {
    size--;
  }
});

simple(function do_while(size) {
  do {
    size--;
  } while (size > 0);
});

simple(function labelled_continue(size) {
  outer: while (size-- > 0) {
    for (;;) {
      continue outer;
    }
  }
});

simple(function through_finally(size) {
  while (size > 0) {
    try {
      size--;
    } finally {
      size--;
    }
  }
});

simple(function recursion(size) {
  const half = size >> 1;
  return size <= 1 ? 1 : recursion(half) + recursion(size - half);
});

// ---- Long loop bodies ----

function longLoop(name, statements, lastStatement) {
  const body = "x = (x * 3 + i) % 1009;".repeat(statements) + lastStatement;
  const source = `
    function empty() {}
    return function ${name}(size) {
      for (let x = 1, i = 0; i < size; i++) { ${body} }
    };`;
  simple(new Function(source)());
}

longLoop("calls_empty", 160, "empty();"); // so long that the call truly takes under 1%
longLoop("rare_hooks", 1000, "");
longLoop("frequent_hooks", 1, "");
