// Short-lived objects, methods, accessors and floats.
class Vector {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }

  get length() {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }

  plus(other) {
    return new Vector(this.x + other.x, this.y + other.y);
  }

  times(factor) {
    return new Vector(this.x * factor, this.y * factor);
  }
}

function orbit(steps) {
  let position = new Vector(1, 0);
  let velocity = new Vector(0, 1);
  for (let step = 0; step < steps; step++) {
    velocity = velocity.plus(position.times(-0.001 / position.length ** 3));
    position = position.plus(velocity.times(0.001));
  }
  return position;
}

console.log("objects", orbit(400000).x.toFixed(6));
