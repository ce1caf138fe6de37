// Axes of shares. `at` places a share from 0 to 1 along one, and `ticks` are its round values.

const ROUND = [1, 2, 5];
const MARGIN = 0.04;

const roundFrom = (least) =>
  Array.from(
    { length: 36 },
    (_, n) => ROUND[n % 3] * 10 ** (Math.floor(Math.log10(least)) + Math.floor(n / 3)),
  );

function extent(values) {
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  return most / least > 1.01 ? [least, most] : [0, most];
}

const placing = (least, most, scale) => (share) =>
  MARGIN + ((1 - 2 * MARGIN) * (scale(share) - scale(least))) / (scale(most) - scale(least));

export function evenAxis(values, mostTicks) {
  const [least, most] = extent(values);
  const shortest = (most - least) / (mostTicks - 1);
  const step = roundFrom(shortest).find((each) => each >= shortest);
  const [first, last] = [Math.floor(least / step + 1e-9), Math.ceil(most / step - 1e-9)];
  const ticks = Array.from({ length: last - first + 1 }, (_, n) => (first + n) * step);
  return { at: placing(ticks[0], ticks.at(-1), Number), ticks };
}

// Most rules sit just above the least support, and a log scale spreads them out.
export function spreadingAxis(values, mostTicks) {
  const [least, most] = extent(values);
  if (!least || most / least < 5) return evenAxis(values, mostTicks);
  const round = roundFrom(least).filter((each) => each >= least * 0.95 && each <= most * 1.05);
  const ticks = round.length > mostTicks + 1 ? round.filter((_, n) => n % 3 === 0) : round;
  return { at: placing(least, most, Math.log), ticks };
}
