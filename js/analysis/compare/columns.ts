// A trace without columns has one row for all the functions of a name on a line. To set that beside
// just one of them would show a change where there is none, so the other trace's are joined too.

import { nameWithColumn } from "../../base/frame-names.js";
import { getOrInsert } from "../../base/maps.js";
import type { Frame, Profile } from "../../trace/model/profile.js";

/** The two profiles, with functions told apart only as finely as both can. */
export function atCommonDetail(a: Profile, b: Profile): [Profile, Profile] {
  const hasColumns = ({ frames }: Profile): boolean =>
    frames.some(({ definedColumn }) => definedColumn > 0);
  return hasColumns(a) === hasColumns(b) ? [a, b] : [withoutColumns(a), withoutColumns(b)];
}

export function joinedName(frame: Frame): string {
  return nameWithColumn({ ...frame, definedColumn: 0 });
}

function withoutColumns(profile: Profile): Profile {
  const byName = new Map<string, Frame>();
  const joined = new Map<Frame, Frame>();
  const join = (frame: Frame): Frame =>
    getOrInsert(joined, frame, () => {
      const name = joinedName(frame);
      return getOrInsert(byName, name, () => ({ ...frame, name, definedColumn: 0 }));
    });
  return {
    ...profile,
    frames: [...new Set(profile.frames.map(join))],
    stacks: profile.stacks.map((stack) => ({
      ms: stack.ms,
      variance: stack.variance,
      get locations() {
        return stack.locations.map((location) => ({ ...location, frame: join(location.frame) }));
      },
    })),
  };
}
